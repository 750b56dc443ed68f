package org.deepboltzmann.eval;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.MeanFieldBound;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.internal.infer.Repeats;
import org.deepboltzmann.internal.modes.Modes;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * For each row, {@code log p*(v, μ) + H(μ)} at converged mean field: a lower bound on log p*(v),
 * which is exact with one hidden layer.
 */
final class Bound {
  /** Probabilities in the data are drawn once, from the seed. */
  static final Site DRAW = Site.of(Site.Purpose.EVALUATION_DATA, 0);

  private final Dbm model;
  final double[] perRow;

  /** A hash of each row as it was drawn, to tell distinct rows apart. */
  final long[] fingerprints;

  /** The share of the rows in each mode, if modes were given. */
  final double[] shares;

  /** The log-probability, summed over discrete rows, that they were drawn as they were. */
  double logChance;

  /** Infers every row. If {@code exact} is given, it scores each row in place of the bound. */
  Bound(
      Dbm model,
      Rows rows,
      @Nullable ToDoubleFunction<double[]> exact,
      @Nullable Modes modes,
      Evaluator settings,
      Engine engine) {
    this.model = model;
    this.perRow = new double[rows.count()];
    this.fingerprints = new long[rows.count()];
    this.shares = new double[modes == null ? 0 : modes.count()];
    try (Scope scope = new Scope(engine)) {
      Network network = Network.load(model, scope);
      Posterior posterior = new Posterior(network, rows, DRAW, scope).rowByRow();
      MeanFieldBound bound = new MeanFieldBound(model, network, posterior.meanField(), scope);
      posterior.forEachBlock(
          settings.seed(),
          "Scoring rows",
          settings.listener(),
          (first, count) -> {
            float[] visible = posterior.read(0, count);
            double[] scores = exact == null ? bound.whole(count) : bound.visible(count);
            for (int row = 0; row < count; row++) {
              perRow[first + row] =
                  scores[row]
                      + (exact == null ? 0 : exact.applyAsDouble(row(visible, row, model.size(0))));
              fingerprints[first + row] =
                  Repeats.fingerprint(visible, row * model.size(0), model.size(0));
            }
            addChance(rows, first, visible);
            if (modes != null) {
              modes.tally(posterior, count, shares);
            }
          });
    }
    Arrays.setAll(shares, c -> shares[c] / perRow.length);
  }

  /** −Σ v²/2 over the Gaussian units. */
  static double quadratic(Units units, double[] values) {
    double sum = 0;
    for (Units.Segment segment : units.segments()) {
      if (segment.kind() == Units.Kind.GAUSSIAN) {
        for (int unit = segment.start(); unit < segment.end(); unit++) {
          sum -= values[unit] * values[unit] / 2;
        }
      }
    }
    return sum;
  }

  /** One row of a row-major block. */
  static double[] row(float[] block, int row, int size) {
    double[] values = new double[size];
    for (int unit = 0; unit < size; unit++) {
      values[unit] = block[row * size + unit];
    }
    return values;
  }

  private void addChance(Rows rows, int first, float[] block) {
    if (rows.precision() == Rows.Precision.BIT || rows.units().has(Units.Kind.GAUSSIAN)) {
      return;
    }
    float[] given = new float[model.size(0)];
    for (int row = 0; row < block.length / given.length; row++) {
      rows.read(first + row, given, 0);
      for (int unit = 0; unit < given.length; unit++) {
        // A draw compares with a uniform of 24 bits, which rounds its chance up.
        double p = Math.ceil(given[unit] * 0x1p24) * 0x1p-24;
        if (p > 0 && p < 1) {
          logChance += Math.log(block[row * given.length + unit] == 0 ? 1 - p : p);
        }
      }
    }
  }
}
