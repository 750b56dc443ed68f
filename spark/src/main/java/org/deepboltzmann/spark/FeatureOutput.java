package org.deepboltzmann.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.types.DataType;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.infer.Features;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;

/** A hidden layer's probabilities, as a vector that later stages of a pipeline can take. */
record FeatureOutput(int layer) implements Output {
  @Override
  public DataType type() {
    return SQLDataTypes.VectorType();
  }

  @Override
  public List<Vector> compute(Dbm model, Dataset block, Engine engine, Listener listener) {
    List<Vector> features = new ArrayList<>();
    int size = model.size(layer);
    Features.stream(
        model,
        block.rows(),
        layer,
        engine,
        listener,
        values -> {
          for (int start = 0; start < values.length; start += size) {
            features.add(vector(values, start, size));
          }
        });
    return features;
  }

  static Vector vector(float[] values, int start, int size) {
    return Vectors.dense(
        IntStream.range(start, start + size).mapToDouble(i -> values[i]).toArray());
  }
}
