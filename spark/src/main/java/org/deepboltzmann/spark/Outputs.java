package org.deepboltzmann.spark;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Encoding;

/** From params to the {@link Output} that they name. */
final class Outputs {
  static final List<String> NAMES =
      List.of("features", "score", "filled", "prediction", "probability");

  private Outputs() {}

  static void setDefaults(DbmParams<?> params) {
    params.setDefault(params.output(), "features");
    params.setDefault(params.seed(), 1L);
    params.setDefault(params.missing(), new String[0]);
  }

  static Output of(DbmModel params, StructType schema) {
    long seed = (Long) params.getOrDefault(params.seed());
    Encoding encoding = params.dbm().encoding();
    return switch (params.getOrDefault(params.output())) {
      case "score" -> new ScoreOutput(logZ(params), seed);
      case "filled" -> {
        int all = encoding.columns().size();
        List<Integer> places = Arrays.stream(Inputs.byPosition(encoding, all)).boxed().toList();
        yield new FilledOutput(params.inputs(schema, encoding), places, all, seed);
      }
      case "prediction" -> PredictionOutput.of(params.dbm());
      case "probability" -> PredictionOutput.probabilities(params.dbm());
      default -> new FeatureOutput(layer(params, params.dbm().depth()));
    };
  }

  /** What a pipeline's later stages will see, as far as can be told with no model. */
  static StructType schemaBeforeFitting(
      DbmEstimator params, StructType schema, Inputs inputs, int depth) {
    Output output =
        switch (params.getOrDefault(params.output())) {
          case "score" -> new ScoreOutput(0, 0);
          case "filled" -> new FilledOutput(inputs, List.of(), 0, 0);
          case "prediction" -> {
            DataType label = labelType(params, schema);
            yield new PredictionOutput(label instanceof NumericType ? DataTypes.DoubleType : label);
          }
          case "probability" -> {
            labelType(params, schema);
            yield PredictionOutput.PROBABILITIES;
          }
          default -> new FeatureOutput(layer(params, depth));
        };
    return schema(params, schema, output.type());
  }

  private static DataType labelType(DbmEstimator params, StructType schema) {
    Refusal.unless(params.isSet(params.labelCol()), "There is no target to predict: set labelCol.");
    return schema.apply(params.getOrDefault(params.labelCol())).dataType();
  }

  static String name(DbmParams<?> params) {
    return params.getOrDefault(
        params.isSet(params.outputCol()) ? params.outputCol() : params.output());
  }

  static StructType schema(DbmParams<?> params, StructType schema, DataType added) {
    String name = name(params);
    Refusal.unless(
        Arrays.stream(schema.fieldNames()).noneMatch(name::equalsIgnoreCase),
        "The DataFrame already has a column %s: set outputCol to another name.",
        Refusal.quote(name));
    return schema.add(name, added);
  }

  private static int layer(DbmParams<?> params, int depth) {
    return params.isSet(params.layer())
        ? Refusal.within("The param layer", (Integer) params.getOrDefault(params.layer()), 1, depth)
        : depth;
  }

  private static double logZ(DbmModel params) {
    double logZ = params.isSet(params.logZ()) ? (Double) params.getOrDefault(params.logZ()) : 0;
    Refusal.unless(Double.isFinite(logZ), "The param logZ must be finite, not %s.", logZ);
    return logZ;
  }
}
