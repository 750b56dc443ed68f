package org.deepboltzmann.internal.conformance;

import java.util.List;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Activation.Curve;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Sum;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.internal.conformance.Suite.Case;
import org.deepboltzmann.model.Units;

/** Conformance cases for backpropagation's steps between its products. */
final class CellCases {
  private static final double TOLERANCE = 2e-5;

  private CellCases() {}

  static List<Case> all() {
    return List.of(
        new Case("activate, logistic", TOLERANCE, trial -> activate(trial, Curve.LOGISTIC)),
        new Case("activate, rectifier", TOLERANCE, trial -> activate(trial, Curve.RECTIFIER)),
        new Case("add", TOLERANCE, trial -> add(trial, 43, 131)),
        new Case("add, one cell", TOLERANCE, trial -> add(trial, 1, 1)));
  }

  /** Up and down, with dropout and without, on inputs of which some are 0 and some extreme. */
  private static void activate(Trial trial, Curve curve) {
    int rows = 43;
    int units = 67;
    double[] sizes = {0, 1e-20, 1, 3, 200};
    Matrix inputs =
        trial.matrix(
            rows, units, () -> sizes[trial.random().nextInt(5)] * trial.random().nextGaussian());
    Matrix mask = trial.bits(rows, units, 0.7);
    Matrix errors = trial.normal(rows, units, 2);
    Matrix into = trial.normal(rows, units, 1);
    for (Activation step :
        List.of(
            new Activation(curve, inputs, null, 1, null, into),
            new Activation(curve, inputs, mask, 1.25f, null, into),
            new Activation(curve, inputs, null, 1, errors, into),
            new Activation(curve, inputs, mask, 1.25f, errors, into))) {
      trial.engine().run(Schedule.plain(0, 0, 1), () -> trial.engine().activate(step));
      trial.record(into);
    }
  }

  /** The last direction is a layer's means, whose padding need not be 0. */
  private static void add(Trial trial, int rows, int units) {
    Engine engine = trial.engine();
    Matrix start = trial.normal(rows, units, 1);
    Matrix means = trial.scope().matrix(rows, units);
    Update update = Update.of(Input.of(rows, units).withPartial(start), Units.binary(units));
    engine.run(Schedule.plain(0, 0, 1), () -> engine.update(update.withMeans(means)));
    Matrix into = trial.normal(rows, units, 1);
    for (Matrix direction :
        List.of(trial.normal(rows, units, 0), trial.normal(rows, units, 1e-9), means)) {
      for (boolean normalised : new boolean[] {false, true}) {
        Sum sum = new Sum(start, -1.5f, direction, normalised, into);
        engine.run(Schedule.plain(0, 0, 1), () -> engine.add(sum));
        trial.record(into);
      }
    }
  }
}
