package org.deepboltzmann.train;

/**
 * How the learning rate and the momentum change over a stage.
 *
 * @param warmUpSteps the rate rises linearly over so many steps
 * @param heldShare after this share of the steps it falls linearly to zero; 1 for never
 * @param divisor it is divided by this at every step, down to a tenth of where it began
 * @param gentleSteps momentum is 0.5 for so many steps, and 0.9 after
 */
record Pace(double rate, int warmUpSteps, double heldShare, double divisor, long gentleSteps) {
  /** Warmed up, held, then falling to zero. */
  static Pace trapezoid(double rate, int warmUpSteps, double heldShare) {
    return new Pace(rate, warmUpSteps, heldShare, 1, 600);
  }

  Pace withRate(double value) {
    return new Pace(value, warmUpSteps, heldShare, divisor, gentleSteps);
  }

  double rateAt(int step, int total) {
    double rising = Math.min(1, (step + 1.0) / Math.max(1, warmUpSteps));
    double falling = heldShare >= 1 ? 1 : Math.min(1, (total - step) / ((1 - heldShare) * total));
    return rate * rising * falling * Math.max(0.1, StrictMath.pow(divisor, -step));
  }

  double momentumAt(int step) {
    return step < gentleSteps ? 0.5 : 0.9;
  }
}
