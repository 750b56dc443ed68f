package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.util.MathArrays;
import org.deepboltzmann.model.Rows;

/**
 * How strongly the columns vary together. The likelihood's curvature grows with it, so it bounds
 * the learning rate that is stable: it is about 5 for MNIST's pixels, and far more for photographs.
 */
final class Spread {
  private static final int MAX_ROWS = 500;
  private static final int MAX_CELLS = 4_000_000;
  private static final int ITERATIONS = 20;

  private Spread() {}

  /** The variance along the first principal component of evenly spaced rows, by power iteration. */
  static double of(Rows data) {
    double[][] rows = centred(data);
    double[] direction = new double[rows[0].length];
    Arrays.setAll(direction, unit -> StrictMath.sin(unit * (unit + 1.0) + 1));
    double variance = MathArrays.safeNorm(direction);
    for (int iteration = 0; iteration < ITERATIONS && variance > 0; iteration++) {
      double[] next = new double[direction.length];
      for (double[] row : rows) {
        double along = 0;
        for (int unit = 0; unit < row.length; unit++) {
          along += row[unit] * direction[unit];
        }
        along /= variance * rows.length;
        for (int unit = 0; unit < row.length; unit++) {
          next[unit] += along * row[unit];
        }
      }
      direction = next;
      variance = MathArrays.safeNorm(next);
    }
    return variance;
  }

  /** The mean of the cells that are present, in the same rows. */
  static double density(Rows data) {
    DoubleStream cells = Arrays.stream(sample(data)).flatMapToDouble(Arrays::stream);
    return cells.filter(Double::isFinite).average().orElse(0);
  }

  /** The share of their cells that are present. Gaps shrink {@link #of} by about its square. */
  static double present(Rows data) {
    DoubleStream cells = Arrays.stream(sample(data)).flatMapToDouble(Arrays::stream);
    return cells.map(cell -> Double.isNaN(cell) ? 0 : 1).average().orElse(1);
  }

  private static double[][] sample(Rows data) {
    int width = data.units().count();
    int count = Math.min(data.count(), Math.min(MAX_ROWS, MAX_CELLS / width + 10));
    int[] chosen = WeightedRows.numbers(data, count);
    double[][] rows = new double[count][width];
    float[] values = new float[width];
    for (int row = 0; row < count; row++) {
      data.read(chosen[row], values, 0);
      Arrays.setAll(rows[row], unit -> values[unit]);
    }
    return rows;
  }

  /** A missing cell counts as its column's mean. */
  private static double[][] centred(Rows data) {
    double[][] rows = sample(data);
    for (int unit = 0; unit < rows[0].length; unit++) {
      int column = unit;
      DoubleStream cells = Arrays.stream(rows).mapToDouble(row -> row[column]);
      double mean = cells.filter(Double::isFinite).average().orElse(0);
      for (double[] row : rows) {
        row[unit] = Double.isNaN(row[unit]) ? 0 : row[unit] - mean;
      }
    }
    return rows;
  }
}
