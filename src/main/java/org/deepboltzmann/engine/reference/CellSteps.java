package org.deepboltzmann.engine.reference;

import static org.deepboltzmann.engine.reference.PlainMatrix.cells;

import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Sum;

/** The operations that have no product, as their records define them. */
final class CellSteps {
  private CellSteps() {}

  static void activate(Activation step) {
    for (int row = 0; row < step.into().rows(); row++) {
      for (int unit = 0; unit < step.into().columns(); unit++) {
        double input = cells(step.inputs())[row][unit];
        double value =
            step.errors() == null
                ? value(step.curve(), input)
                : slope(step.curve(), input) * cells(step.errors())[row][unit];
        double kept = step.mask() == null ? 1 : cells(step.mask())[row][unit];
        cells(step.into())[row][unit] = (float) (step.scale() * kept * value);
      }
    }
  }

  static void add(Sum sum) {
    for (int row = 0; row < sum.into().rows(); row++) {
      float[] direction = cells(sum.direction())[row];
      double squares = 0;
      for (double value : direction) {
        squares += value * value;
      }
      double factor = sum.scale() / (sum.normalised() ? Math.sqrt(squares) + Sum.SHORTEST : 1);
      for (int unit = 0; unit < direction.length; unit++) {
        cells(sum.into())[row][unit] =
            (float) (cells(sum.start())[row][unit] + factor * direction[unit]);
      }
    }
  }

  private static double value(Activation.Curve curve, double input) {
    return switch (curve) {
      case LOGISTIC -> 1 / (1 + Math.exp(-input)) - 0.5;
      case RECTIFIER -> Math.max(input, 0);
    };
  }

  private static double slope(Activation.Curve curve, double input) {
    double value = value(curve, input);
    return switch (curve) {
      case LOGISTIC -> 0.25 - value * value;
      case RECTIFIER -> Math.signum(value);
    };
  }
}
