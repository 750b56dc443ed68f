package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.Annealer;
import org.deepboltzmann.internal.infer.LogWeights;
import org.deepboltzmann.internal.infer.MeanFieldBound;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.internal.modes.ModeSearch;
import org.deepboltzmann.internal.modes.Modes;
import org.deepboltzmann.internal.modes.Weighing;
import org.deepboltzmann.internal.modes.Weights;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Mode;
import org.deepboltzmann.model.Rows;

/**
 * The last stage of training. Chains that cannot cross between modes never show the gradient how
 * the modes are weighted. So each round weighs them, shifts the biases towards the rows' shares,
 * and keeps the shift only if the rows' measured log-probability rises.
 */
final class Balancing {
  private static final int MOST_ROUNDS = 8;
  private static final int MOST_HALVINGS = 3;
  private static final int CHAINS = 96;

  /** A brief search keeps apart modes between which chains cross, but too seldom to be fair. */
  private static final int SEARCH = 2000;

  /** Nats a row. A mode of 5% is then within about a fifth of its share. */
  private static final double WORTH_A_ROUND = 0.001;

  /** Doubt about log Z up to this does no harm, since a shift can then lose no more. */
  private static final double HARMLESS = 0.05;

  /** Between these doubts, the rows' shares come to tell the weights better than measuring does. */
  private static final double FOLLOWED = 0.1;

  private static final double IGNORED = 0.4;

  /** Where the rounds stand. With the run's best model, it is all that a checkpoint needs. */
  static final class State {
    int rounds;

    /** The round that made the best model, whose seed measures it; 0 for fine-tuning's. */
    int keptRound;

    List<Mode> modes = List.of();
    List<String> warnings = List.of();
  }

  /** A model as one round found it. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Survey(Dbm model, Modes modes, double[] shares, Weights weights, double[] bounds) {
    /** The two directions err on opposite sides. */
    double logZ() {
      return (weights.logZ() + weights.reverse().orElseThrow()) / 2;
    }

    double score() {
      return Arrays.stream(bounds).average().orElseThrow() - logZ();
    }

    double doubt() {
      return weights.relativeError() + weights.gap() / 2;
    }
  }

  private final RunState run;
  private final State state;
  private final Rows rows;
  private final Workload workload;
  private final int temperatures;
  private final Engine engine;
  private final Listener listener;

  /**
   * Prepares to carry on from the run's state.
   *
   * @param rows a fair sample of the training rows
   * @param work the sweeps of single chains that training took, of which this may add a third
   * @param workload the whole run's, for reporting progress
   */
  Balancing(
      RunState run, Rows rows, double work, Workload workload, Engine engine, Listener listener) {
    this.run = run;
    this.state = Objects.requireNonNull(run.balancing);
    this.rows = rows;
    this.workload = workload;
    // A small model can afford a careful measurement, however brief its training.
    double least =
        Math.min(1000, Math.max(200, 2e7 / rows.units().count() / run.plan.hidden().get(0)));
    this.temperatures = (int) Math.max(least, Math.min(3000, work / 7000));
    this.engine = engine;
    this.listener = listener;
  }

  /** Leaves the balanced model as the run's best, with kept chains that agree with it. */
  void complete(Dbm start, KeptChains kept, Runnable save) {
    Groups groups = new Groups(rows, listener);
    Modes found = find(start, state.keptRound);
    if (found.count() == 1 && groups.count() == 1) {
      state.modes = List.of(new Mode(1, 1));
      return;
    }
    report(state.rounds);
    Survey best = survey(start, found, state.keptRound);
    while (state.rounds < MOST_ROUNDS && state.rounds - state.keptRound < MOST_HALVINGS) {
      BiasShift shift =
          new BiasShift(
              best.model(), best.modes().centres(), best.shares(), best.weights().logMasses());
      double fraction = Math.scalb(1.0, state.keptRound - state.rounds);
      if (shift.expectedGain() < Math.max(WORTH_A_ROUND, best.doubt() - HARMLESS)) {
        break;
      }
      Dbm moved = shift.applied(fraction);
      Survey next = survey(moved, find(moved, state.rounds + 1), state.rounds + 1);
      state.rounds++;
      if (next.score() - best.score()
          > Math.max(0, Math.hypot(best.doubt(), next.doubt()) - HARMLESS)) {
        best = next;
        run.best = next.model();
        state.keptRound = state.rounds;
      }
      save.run();
      report(state.rounds);
    }
    report(MOST_ROUNDS);
    finish(best, groups, kept);
  }

  private void report(int rounds) {
    workload.report(listener, "Balancing modes", workload.balancing(), rounds, MOST_ROUNDS);
  }

  private void finish(Survey best, Groups groups, KeptChains kept) {
    Weights weights = steadied(best);
    state.modes = weights.modes(best.shares());
    boolean trusted = best.weights().gap() < 1;
    double[] scores = Arrays.stream(best.bounds()).map(bound -> bound - best.logZ()).toArray();
    state.warnings = trusted ? groups.unfitted(scores) : List.of();
    boolean precise = best.doubt() < IGNORED;
    if (best.modes().count() > 1 && precise) {
      double faith = Math.min(1, (IGNORED - best.doubt()) / (IGNORED - FOLLOWED));
      double[] parts = LogWeights.shares(weights.logMasses());
      Arrays.setAll(parts, c -> faith * parts[c] + (1 - faith) * best.shares()[c]);
      run.best = kept.byWeight(best.model(), best.modes(), parts);
    }
    if (state.modes.size() > 1) {
      listener.note(
          "The model has "
              + state.modes.size()
              + " modes. "
              + (precise
                  ? Weights.describe(state.modes)
                  : "Their weights could not be measured well, so its samples follow its training"
                      + " chains."));
    }
  }

  /**
   * One stray chain can treble a mode's weight, and the samples would follow. So an imprecise
   * weighing is made twice more, and each mode takes the middle figure.
   */
  private Weights steadied(Survey survey) {
    Weights first = survey.weights();
    if (first.relativeError() <= HARMLESS
        || survey.doubt() >= IGNORED
        || survey.modes().count() == 1) {
      return first;
    }
    double[] second = logMasses(survey, MOST_ROUNDS + 1);
    double[] third = logMasses(survey, MOST_ROUNDS + 2);
    double[] middle = first.logMasses().clone();
    for (int c = 0; c < middle.length; c++) {
      double[] three = {middle[c], second[c], third[c]};
      Arrays.sort(three);
      middle[c] = Double.isFinite(three[1]) ? three[1] : middle[c];
    }
    return new Weights(
        middle,
        first.relativeError(),
        first.effectiveChains(),
        first.reverse(),
        temperatures,
        first.warnings());
  }

  private double[] logMasses(Survey survey, int round) {
    return new Weighing(
            survey.model(),
            survey.modes(),
            temperatures,
            CHAINS,
            seed(round),
            Pacer.quiet(listener))
        .weighOnce(survey.shares(), false, Annealer.on(engine))
        .logMasses();
  }

  private long seed(int round) {
    return run.plan.seed() + 0x9E3779B97F4A7C15L * (round + 1);
  }

  private Modes find(Dbm model, int round) {
    return new ModeSearch(model, Math.min(temperatures, SEARCH), seed(round), Pacer.quiet(listener))
        .find(rows, engine);
  }

  private Survey survey(Dbm model, Modes modes, int round) {
    Listener quiet = Pacer.quiet(listener);
    double[] shares = new double[modes.count()];
    double[] bounds = new double[rows.count()];
    try (Scope scope = new Scope(engine)) {
      Network network = Network.load(model, scope);
      Posterior posterior =
          new Posterior(network, rows, Site.of(Site.Purpose.VALIDATION, 1), scope);
      MeanFieldBound bound = new MeanFieldBound(model, network, posterior.meanField(), scope);
      posterior.forEachBlock(
          run.plan.seed(),
          "",
          quiet,
          (first, count) -> {
            System.arraycopy(bound.whole(count), 0, bounds, first, count);
            modes.tally(posterior, count, shares);
          });
    }
    Arrays.setAll(shares, c -> shares[c] / bounds.length);
    Weights weights =
        new Weighing(model, modes, temperatures, CHAINS, seed(round), quiet)
            .weighOnce(shares, true, Annealer.on(engine));
    return new Survey(model, modes, shares, weights, bounds);
  }
}
