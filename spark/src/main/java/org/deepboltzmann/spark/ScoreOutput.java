package org.deepboltzmann.spark;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;

/** A row's log-probability, or null if it has a gap or a label that the model has not seen. */
record ScoreOutput(double logZ, long seed) implements Output {
  @Override
  public DataType type() {
    return DataTypes.DoubleType;
  }

  @Override
  public List<?> compute(Dbm model, Dataset block, Engine engine, Listener listener) {
    Rows rows = block.rows();
    float[] units = new float[model.size(0)];
    int[] whole =
        IntStream.range(0, rows.count())
            .filter(row -> !rows.hasMissing() || isWhole(rows, row, units))
            .toArray();
    Double[] scores = new Double[rows.count()];
    if (whole.length > 0) {
      Evaluator evaluator = Evaluator.defaults().seed(seed).listener(listener);
      Rows drawn = evaluator.drawnRowByRow(model, rows.select(whole));
      double[] unnormalised = evaluator.unnormalised(model, drawn, engine);
      for (int i = 0; i < whole.length; i++) {
        scores[whole[i]] = unnormalised[i] - logZ;
      }
    }
    return Arrays.asList(scores);
  }

  private static boolean isWhole(Rows rows, int row, float[] units) {
    rows.read(row, units, 0);
    for (float unit : units) {
      if (Float.isNaN(unit)) {
        return false;
      }
    }
    return true;
  }
}
