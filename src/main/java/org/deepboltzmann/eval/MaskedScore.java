package org.deepboltzmann.eval;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Philox;
import org.deepboltzmann.engine.Program;
import org.deepboltzmann.engine.Schedule;
import org.deepboltzmann.engine.Scope;
import org.deepboltzmann.engine.Site;
import org.deepboltzmann.infer.MeanField;
import org.deepboltzmann.infer.Network;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/**
 * A measure of fit that needs no log Z: a fixed fifth of some rows' cells is hidden, and scored by
 * the probability that mean field gives it from the rest. Choosing among models by a short AIS run
 * would instead pick the one on which AIS fails.
 */
public final class MaskedScore {
  private static final double HIDDEN_SHARE = 0.2;
  private static final int SWEEPS = 12;

  /** A floor under each probability, since mean field is overconfident. */
  private static final double LEAST = 1e-4;

  private static final int SITE = Site.of(Site.Purpose.VALIDATION, 0).code();

  private final Units units;
  private final float[] truth;
  private final float[] masked;
  private final MeanField meanField;
  private final Program infer;
  private final Schedule schedule;

  /** Scores the network as it stands at each call of {@link #measure}. */
  public MaskedScore(Network network, Rows rows, long seed, Scope scope) {
    this.units = rows.units();
    this.truth = new float[Math.multiplyExact(rows.count(), units.count())];
    for (int row = 0; row < rows.count(); row++) {
      rows.read(row, truth, row * units.count());
    }
    this.masked = mask(truth, units, seed);
    MeanField field =
        new MeanField(
            network, scope.own(scope.engine().table(Rows.of(units, masked))), rows.count(), scope);
    this.meanField = field;
    this.schedule = Schedule.batch(seed, 0, IntStream.range(0, rows.count()).toArray());
    this.infer =
        scope.program(
            () -> {
              field.observe(null);
              field.passUpward();
              field.sweep(SWEEPS);
            });
  }

  /** The mean log-probability of a hidden cell, in nats. Higher is better. */
  public double measure() {
    infer.run(schedule);
    float[] means = meanField.means().get(0).read();
    double sum = 0;
    double cells = 0;
    for (int start = 0; start < truth.length; start += units.count()) {
      for (Units.Segment segment : units.segments()) {
        for (int cell = start + segment.start(); cell < start + segment.end(); cell++) {
          if (Float.isNaN(masked[cell]) && !Float.isNaN(truth[cell])) {
            sum += logProbability(segment.kind(), truth[cell], means[cell]);
            cells += segment.kind() == Units.Kind.SOFTMAX ? truth[cell] : 1;
          }
        }
      }
    }
    return sum / Math.max(1, cells);
  }

  private static double logProbability(Units.Kind kind, double value, double mean) {
    double on = value == 0 ? 0 : value * Math.log(Math.max(mean, LEAST));
    return switch (kind) {
      case SOFTMAX -> on;
      case BINARY -> on + (value == 1 ? 0 : (1 - value) * Math.log(Math.max(1 - mean, LEAST)));
      case GAUSSIAN -> -((value - mean) * (value - mean) + Math.log(2 * Math.PI)) / 2;
    };
  }

  private static float[] mask(float[] truth, Units units, long seed) {
    float[] masked = truth.clone();
    for (int row = 0; row < truth.length / units.count(); row++) {
      int start = row * units.count();
      for (Units.Segment segment : units.segments()) {
        int width = segment.kind() == Units.Kind.SOFTMAX ? segment.end() - segment.start() : 1;
        for (int unit = segment.start(); unit < segment.end(); unit += width) {
          if (Philox.uniform(seed, unit, row, 0, SITE) < HIDDEN_SHARE) {
            Arrays.fill(masked, start + unit, start + unit + width, Float.NaN);
          }
        }
      }
    }
    return masked;
  }
}
