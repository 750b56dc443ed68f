package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;

/**
 * The principal axes of a matrix's rows: the directions in which they vary most.
 *
 * @param mean of the rows
 * @param axes orthonormal, but for those beyond the rows' rank, which are zero
 * @param variances along each axis, largest first
 */
@SuppressWarnings("ArrayRecordComponent")
record Subspace(float[] mean, double[][] axes, double[] variances) {
  private static final int ITERATIONS = 4;

  /** A variance this far below the first is the rounding of single-precision products. */
  private static final double ROUNDING = 1e-5;

  /** By subspace iteration from fixed noise, with the large products in the engine. */
  static Subspace of(Matrix rows, int count, Engine engine) {
    int width = rows.columns();
    float[] mean = new float[width];
    double[] means = Parameters.columnMeans(rows, null);
    double[][] noise = new double[count][width];
    for (int unit = 0; unit < width; unit++) {
      mean[unit] = (float) means[unit];
      for (int axis = 0; axis < count; axis++) {
        noise[axis][unit] = Philox.normal(0, unit, axis, 0, 0);
      }
    }
    Subspace found = new Subspace(mean, noise, new double[count]);
    try (Scope scope = new Scope(engine)) {
      Matrix centred = scope.matrix(rows.rows(), width);
      Matrix axes = scope.matrix(count, width);
      Matrix along = scope.matrix(count, rows.rows());
      Input less = Input.of(rows.rows(), width).withPartial(rows).withBias(scope.matrix(1, mean));
      engine.run(Schedule.plain(0, 0, 1), () -> engine.input(less.scaled(1, -1), centred));
      Input back = Input.of(count, width).withBelow(along, centred).scaled(1.0 / rows.rows(), 0);
      for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        axes.write(found.times(variance -> 1));
        engine.run(
            Schedule.plain(0, 0, 1),
            () -> {
              engine.input(Input.of(count, rows.rows()).withAbove(axes, centred), along);
              engine.input(back, axes);
            });
        found = orthonormal(mean, axes.read(), count);
      }
    }
    return found;
  }

  /** The axes, row-major, each times a function of its variance. */
  float[] times(DoubleUnaryOperator factor) {
    double[] factors = Arrays.stream(variances).map(factor).toArray();
    float[] cells = new float[axes.length * mean.length];
    for (int cell = 0; cell < cells.length; cell++) {
      int axis = cell / mean.length;
      cells[cell] = (float) (factors[axis] * axes[axis][cell % mean.length]);
    }
    return cells;
  }

  /** From Y = V·C, with V orthonormal: if Y·Yᵀ = R·Λ²·Rᵀ, the axes are Λ⁻¹·Rᵀ·Y. */
  private static Subspace orthonormal(float[] mean, float[] stretched, int count) {
    int width = mean.length;
    double[][] gram = new double[count][count];
    for (int a = 0; a < count; a++) {
      for (int b = 0; b <= a; b++) {
        double sum = 0;
        for (int unit = 0; unit < width; unit++) {
          sum += (double) stretched[a * width + unit] * stretched[b * width + unit];
        }
        // A run that has diverged is reported where it is next measured.
        gram[a][b] = Double.isFinite(sum) ? sum : 0;
        gram[b][a] = gram[a][b];
      }
    }
    var turn = new SingularValueDecomposition(new Array2DRowRealMatrix(gram, false));
    double[][] axes = new double[count][width];
    double[] variances = new double[count];
    for (int axis = 0; axis < count; axis++) {
      double variance = Math.sqrt(turn.getSingularValues()[axis]);
      if (variance <= ROUNDING * variances[0]) {
        break;
      }
      variances[axis] = variance;
      double[] mix = turn.getU().getColumn(axis);
      for (int a = 0; a < count; a++) {
        double factor = mix[a] / variance;
        for (int unit = 0; unit < width; unit++) {
          axes[axis][unit] += factor * stretched[a * width + unit];
        }
      }
    }
    return new Subspace(mean, axes, variances);
  }
}
