package org.deepboltzmann.train;

import org.deepboltzmann.engine.spi.Parameter;
import org.deepboltzmann.engine.spi.Tick;

/**
 * The settings for pretraining one RBM, or for fine-tuning the whole model.
 *
 * @param batchSize at most the number of rows
 * @param warmStart whether mean field starts from each row's posterior of the epoch before
 */
record Stage(
    int epochs,
    int batchSize,
    Negative negative,
    int meanFieldSteps,
    boolean warmStart,
    Optimiser optimiser,
    Pace pace,
    Opening opening) {
  private static final double ADAM_MOMENTUM = 0.9;

  Stage(
      int epochs,
      int batchSize,
      Negative negative,
      int meanFieldSteps,
      boolean warmStart,
      Optimiser optimiser,
      Pace pace) {
    this(epochs, batchSize, negative, meanFieldSteps, warmStart, optimiser, pace, Opening.NONE);
  }

  /** Where the model phase's statistics come from. */
  enum Origin {
    /** Contrastive divergence, with the reconstruction's probabilities. */
    MEAN_RECONSTRUCTION,
    /** Contrastive divergence, with sampled reconstructions. */
    SAMPLED_RECONSTRUCTION,
    PERSISTENT_CHAINS
  }

  /**
   * The model phase. Contrastive divergence has one chain for each row of the batch.
   *
   * @param lifetime in fine-tuning, the steps after which chains start again at the data; 0 for
   *     never
   * @param rising whether the sweeps rise evenly from 1 over the epochs, and divide the rate
   */
  record Negative(Origin source, int chains, int sweeps, int lifetime, boolean rising) {
    Negative(Origin source, int chains, int sweeps, int lifetime) {
      this(source, chains, sweeps, lifetime, false);
    }

    static Negative persistent(int chains, int sweeps) {
      return new Negative(Origin.PERSISTENT_CHAINS, chains, sweeps, 0);
    }

    static Negative contrastive(Origin source, int sweeps) {
      return new Negative(source, 0, sweeps, 0);
    }
  }

  /** How a gradient becomes a step. */
  enum Rule {
    PLAIN,
    MOMENTUM,
    ADAM
  }

  /**
   * The optimiser.
   *
   * @param averagedShare the result averages the parameters over about this last share of the steps
   *     so far; 0 for no averaging
   * @param smooth whether it works in the {@link SmoothBasis}
   * @param damping the level of each layer's {@link Damping}; 0 for none
   * @param sparse whether it has the {@link Sparsity} penalty
   */
  record Optimiser(
      Rule rule,
      boolean centred,
      double decay,
      double averagedShare,
      boolean smooth,
      double damping,
      boolean sparse) {
    Optimiser(Rule rule, boolean centred, double decay, double averagedShare) {
      this(rule, centred, decay, averagedShare, false, 0, false);
    }

    Optimiser withDecay(double value) {
      return new Optimiser(rule, centred, value, averagedShare, smooth, damping, sparse);
    }
  }

  int stepsPerEpoch(int rows) {
    return (rows - 1) / batchSize + 1;
  }

  int steps(int rows) {
    return Math.multiplyExact(epochs, stepsPerEpoch(rows));
  }

  /** The model phase's sweeps in this step. */
  int sweepsAt(int step, int total) {
    long epoch = (long) step * epochs / total;
    return negative.rising() ? (int) (1 + epoch * negative.sweeps() / epochs) : negative.sweeps();
  }

  /** What so many steps cost, in sweeps of a single chain. A gradient is worth about two. */
  double sweeps(int steps) {
    long chains = negative.chains() > 0 ? negative.chains() : batchSize;
    double contrastive = opening.share() * (1 - 1.0 / opening.period());
    double sweeps = negative.rising() ? (1 + negative.sweeps()) / 2.0 : negative.sweeps();
    double modelPhase =
        contrastive * batchSize * opening.sweeps() + (1 - contrastive) * chains * sweeps;
    return steps * (modelPhase + batchSize * (meanFieldSteps / 2 + 2L));
  }

  /** The opening and the rest each go through the whole pace. */
  double rateAt(int step, int total) {
    int opened = opening.steps(total);
    double rate =
        step < opened
            ? pace.rateAt(step, opened)
            : opening.laterRate() * pace.rateAt(step - opened, total - opened);
    return negative.rising() ? rate / sweepsAt(step, total) : rate;
  }

  /** A damped rate is too high for an epoch's short last batch, which gets only its share. */
  Tick tick(int step, int total, int rows) {
    double rate = rateAt(step, total) * (optimiser.damping() > 0 ? rows / (double) batchSize : 1);
    int opened = opening.steps(total);
    double averaging = 1 / (1 + optimiser.averagedShare() * (step < opened ? step : step - opened));
    if (optimiser.rule() != Rule.ADAM) {
      return Tick.learning(rate, pace.momentumAt(step), averaging);
    }
    return adam(rate, step, averaging);
  }

  /** With Adam's bias correction in the rate. */
  static Tick adam(double rate, int step, double averaging) {
    double variance = 1 - StrictMath.pow(1 - (double) Parameter.VARIANCE_RATE, step + 1.0);
    double velocity = 1 - StrictMath.pow(ADAM_MOMENTUM, step + 1.0);
    return Tick.learning(rate * Math.sqrt(variance) / velocity, ADAM_MOMENTUM, averaging);
  }
}
