package org.deepboltzmann.engine.spi;

/**
 * Where in an algorithm a random draw is made: the last word of its Philox counter. No two draws
 * under one seed share a step and a site.
 *
 * @param stage 0 to 63: the RBM being pretrained, or another part of the same job
 * @param layer 0 to 63
 * @param sweep 0 to 65,535, within the step
 */
public record Site(Purpose purpose, int stage, int layer, int sweep) {
  /** The most sweeps that one step can make. */
  public static final int MAX_SWEEPS = 65_535;

  /** What a draw is for. The order is part of every seeded result: add only at the end. */
  public enum Purpose {
    WEIGHTS,
    SHUFFLE,
    DATA,
    CHAIN_START,
    TRAINING,
    EVALUATION_DATA,
    ANNEALING,
    SAMPLING,
    IMPUTATION,
    VALIDATION,
    BELIEF_NETWORK,
    BURN_IN,
    MODES,
    PREDICTION
  }

  public Site {
    if (stage >>> 6 != 0 || layer >>> 6 != 0 || sweep >>> 16 != 0) {
      throw new IllegalArgumentException(
          "Stage " + stage + ", layer " + layer + " or sweep " + sweep + " is out of range.");
    }
  }

  public static Site of(Purpose purpose, int stage) {
    return new Site(purpose, stage, 0, 0);
  }

  public Site at(int newLayer, int newSweep) {
    return new Site(purpose, stage, newLayer, newSweep);
  }

  /** The counter word. */
  @SuppressWarnings("EnumOrdinal")
  public int code() {
    return purpose.ordinal() << 28 | stage << 22 | layer << 16 | sweep;
  }
}
