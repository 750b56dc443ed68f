package org.deepboltzmann.train;

import org.deepboltzmann.engine.Matrix;

/** Column statistics of a batch, computed on the host. */
final class Columns {
  private Columns() {}

  static double[] means(Matrix batch) {
    float[] values = batch.read();
    double[] means = new double[batch.columns()];
    for (int cell = 0; cell < values.length; cell++) {
      means[cell % means.length] += values[cell];
    }
    for (int column = 0; column < means.length; column++) {
      means[column] /= batch.rows();
    }
    return means;
  }
}
