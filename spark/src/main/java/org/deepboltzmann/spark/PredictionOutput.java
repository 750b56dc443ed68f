package org.deepboltzmann.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.infer.Predictions;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Target;

/** The target's likeliest label or its mean; or, if the type is a vector, each label's chance. */
record PredictionOutput(DataType type) implements Output {
  static final PredictionOutput PROBABILITIES = new PredictionOutput(SQLDataTypes.VectorType());

  /** Numbers are doubles, which Spark's evaluators ask for, unless they have too many digits. */
  static PredictionOutput of(Dbm model) {
    var column = target(model).column();
    DataType type = Casts.type(column);
    boolean fits = column.labels().stream().allMatch(label -> label.length() <= 15);
    return new PredictionOutput(
        type.equals(DataTypes.LongType) && fits ? DataTypes.DoubleType : type);
  }

  static PredictionOutput probabilities(Dbm model) {
    Refusal.unless(
        target(model).isLabel(),
        "%s is a number, so it has no probabilities: fit with it in categoricalCols.",
        Refusal.quote(target(model).column().name()));
    return PROBABILITIES;
  }

  static Target target(Dbm model) {
    return model
        .predictor()
        .orElseThrow(
            () -> Refusal.of("This model has no target to predict: fit one with labelCol."))
        .target();
  }

  /** The rows need no target. */
  @Override
  public Encoding terms(Dbm model) {
    return target(model).inputs(model.encoding());
  }

  @Override
  public DataType computedType() {
    return equals(PROBABILITIES) ? type : DataTypes.StringType;
  }

  @Override
  public List<?> compute(Dbm model, Dataset block, Engine engine, Listener listener) {
    Target target = target(model);
    Codec codec = Codecs.of(target.column());
    UnaryOperator<String> respelling = Casts.respelling(target.column(), type);
    boolean probabilities = equals(PROBABILITIES);
    List<Object> values = new ArrayList<>();
    Predictions.stream(
        model,
        block.rows(),
        engine,
        listener,
        some -> {
          for (int row = 0; row < some.count(); row++) {
            if (probabilities) {
              values.add(Vectors.dense(some.outputs(row)));
            } else {
              values.add(
                  respelling.apply(
                      target.isLabel() ? some.label(row) : codec.spell(some.number(row))));
            }
          }
        });
    return values;
  }

  @Override
  public Column finish(Column computed) {
    return computed.cast(type);
  }
}
