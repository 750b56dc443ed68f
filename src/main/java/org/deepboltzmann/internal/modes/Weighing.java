package org.deepboltzmann.internal.modes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.deepboltzmann.internal.infer.Ais;
import org.deepboltzmann.internal.infer.Annealer;
import org.deepboltzmann.internal.infer.LogWeights;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Message;

/**
 * Estimates log Z mode by mode. Each mode has a base of independent units at its own mean, from
 * which chains reach it without having to cross. One more base, at the usual mean, is plain AIS. A
 * single mode has only its own base. A short first run decides where the chains are needed.
 *
 * @param chains in all, over the bases
 */
public record Weighing(
    Dbm model, Modes modes, int temperatures, int chains, long seed, Listener listener) {
  private static final double MAX_GAP = 1;
  private static final double MIN_EFFECTIVE_SHARE = 0.1;
  private static final double MAX_REVERSE_SPREAD = 3;

  /** A mode matters if either direction gives it this share of the weight. */
  private static final double MATTERS = 0.05;

  private static final double PLAIN_SHARE = 0.12;
  private static final int FEWEST_CHAINS = 2;
  private static final int MAIN_RUN = 0;
  private static final int FIRST_RUN = 2;
  private static final int TRIAL_RUN = 3;
  private static final int REPEATS = 4;

  /** A standard error of log Z that is worth two more runs, in a model of up to so many weights. */
  private static final double IMPRECISE = 0.1;

  private static final int REPEATABLE_WEIGHTS = 100_000;

  /** A standard error of log Z, in nats, that leaves no use for more temperatures. */
  private static final double PRECISE = 0.025;

  /**
   * Anneals forwards and, if asked, backwards from each mode to its own base.
   *
   * @param shares of the rows in each mode, since a light mode that holds rows is worth knowing
   */
  public Weights weigh(double[] shares, boolean reverse, Annealer annealer) {
    double[] rough = rough(annealer);
    return inFull(allot(LogWeights.shares(rough), shares), rough, reverse, annealer);
  }

  /** The same from a single forward run, however imprecise. */
  public Weights weighOnce(double[] shares, boolean reverse, Annealer annealer) {
    double[] rough = rough(annealer);
    int[] bases = allot(LogWeights.shares(rough), shares);
    Masses masses = forward(bases, temperatures, MAIN_RUN, listener, annealer);
    return conclude(bases, masses, rough, MAIN_RUN, reverse, annealer);
  }

  /**
   * The same, unless a trial with a tenth of the temperatures is already precise, and is borne out
   * backwards. Then that is the result, as it is for most small models.
   */
  public Weights weighThriftily(double[] shares, boolean reverse, Annealer annealer) {
    double[] rough = rough(annealer);
    int[] bases = allot(LogWeights.shares(rough), shares);
    int steps = Math.max(1, temperatures / 10);
    Masses trial = forward(bases, steps, TRIAL_RUN, Pacer.quiet(listener), annealer);
    if (trial.relativeError() <= PRECISE) {
      Weighing brief = new Weighing(model, modes, steps, chains, seed, Pacer.quiet(listener));
      Weights weights = brief.conclude(bases, trial, rough, TRIAL_RUN, true, annealer);
      if (weights.warnings().isEmpty() && weights.gap() <= 3 * PRECISE) {
        return reverse ? weights : brief.conclude(bases, trial, rough, TRIAL_RUN, false, annealer);
      }
    }
    return inFull(bases, rough, reverse, annealer);
  }

  /** One chain that strays into a mode can double its mass, but seldom in two runs of three. */
  private Weights inFull(int[] bases, double[] rough, boolean reverse, Annealer annealer) {
    Masses masses = forward(bases, temperatures, MAIN_RUN, listener, annealer);
    long weights =
        IntStream.range(0, model.depth())
            .mapToLong(l -> (long) model.size(l) * model.size(l + 1))
            .sum();
    if (modes.count() > 1 && masses.relativeError() > IMPRECISE && weights <= REPEATABLE_WEIGHTS) {
      List<Masses> runs = new ArrayList<>(List.of(masses));
      runs.add(forward(bases, temperatures, REPEATS, listener, annealer));
      runs.add(forward(bases, temperatures, REPEATS + 1, listener, annealer));
      runs.sort(Comparator.comparingDouble(Masses::logTotal));
      masses = runs.get(1);
    }
    return conclude(bases, masses, rough, MAIN_RUN, reverse, annealer);
  }

  private Weights conclude(
      int[] bases, Masses masses, double[] rough, int stage, boolean reverse, Annealer annealer) {
    int count = modes.count();
    double[] logMasses = new double[count];
    Arrays.setAll(logMasses, c -> masses.arrivals(c) > 0 ? masses.logMass(c) : rough[c]);
    double[] backward = logMasses.clone();
    double[] spreads = new double[count];
    if (reverse) {
      anneal(bases, masses, backward, spreads, stage, annealer);
      // Of a mode that all chains left on the way, only the backward run can say how light it is.
      Arrays.setAll(logMasses, c -> Double.isInfinite(logMasses[c]) ? backward[c] : logMasses[c]);
    }
    Weights weights =
        new Weights(
            logMasses,
            masses.relativeError(),
            masses.effectiveChains(),
            reverse ? OptionalDouble.of(LogWeights.logSumExp(backward)) : OptionalDouble.empty(),
            temperatures,
            new ArrayList<>());
    warn(weights, masses, LogWeights.shares(backward), spreads);
    return weights;
  }

  private double[] rough(Annealer annealer) {
    if (modes.count() == 1) {
      return new double[1];
    }
    int[] bases =
        IntStream.range(0, FEWEST_CHAINS * modes.count()).map(i -> i / FEWEST_CHAINS).toArray();
    int steps = Math.min(temperatures, Math.max(100, temperatures / 20));
    Masses masses = forward(bases, steps, FIRST_RUN, Pacer.quiet(listener), annealer);
    return IntStream.range(0, modes.count()).mapToDouble(masses::logMass).toArray();
  }

  /** Each chain's base: a mode's number or, for the plain base, one more than the last. */
  private int[] allot(double[] weights, double[] shares) {
    int count = modes.count();
    if (count == 1) {
      return new int[chains];
    }
    int plain = (int) (PLAIN_SHARE * chains) < FEWEST_CHAINS ? 0 : (int) (PLAIN_SHARE * chains);
    // A short run makes the modes seem more unequal than they are.
    double[] need = new double[count];
    Arrays.setAll(need, c -> Math.cbrt(weights[c]) + Math.sqrt(shares[c]) / 2);
    int[] weighed =
        IntStream.range(0, count)
            .boxed()
            .sorted(Comparator.comparingDouble(c -> -need[c]))
            .limit(Math.max(1, (chains - plain) / FEWEST_CHAINS))
            .mapToInt(c -> c)
            .filter(c -> need[c] > 0.005)
            .toArray();
    int[] sizes = new int[count + 1];
    sizes[count] = plain;
    Arrays.stream(weighed).forEach(c -> sizes[c] = FEWEST_CHAINS);
    for (int left = chains - Arrays.stream(sizes).sum(); left > 0; left--) {
      sizes[
          Arrays.stream(weighed)
              .reduce((a, b) -> need[b] / sizes[b] > need[a] / sizes[a] ? b : a)
              .orElse(count)]++;
    }
    return IntStream.rangeClosed(0, count)
        .flatMap(k -> IntStream.range(0, sizes[k]).map(i -> k))
        .toArray();
  }

  private List<float[]> origins() {
    List<float[]> origins = new ArrayList<>();
    if (modes.count() == 1) {
      // The rows at hand may be few, or unlike the model.
      return List.of(Ais.base(model, modes.centres().get(0), 0.9, 0.02));
    }
    for (float[] centre : modes.centres()) {
      origins.add(Ais.base(model, centre, 0.98, 0.01));
    }
    origins.add(Ais.base(model, modes.usual(), 0.9, 0.02));
    return origins;
  }

  private Ais ais(int[] bases, List<float[]> origins, int steps, int stage, Listener told) {
    return new Ais(
        model,
        Arrays.stream(bases).mapToObj(origins::get).toArray(float[][]::new),
        steps,
        seed,
        stage,
        told);
  }

  private Masses forward(int[] bases, int steps, int stage, Listener told, Annealer annealer) {
    List<float[]> origins = origins();
    double[] logZ0 = origins.stream().mapToDouble(base -> Ais.logZ0(model, base, 0)).toArray();
    Ais.Forward run = annealer.forward(ais(bases, origins, steps, stage, told));
    double[] estimates = new double[bases.length];
    Arrays.setAll(estimates, chain -> logZ0[bases[chain]] + run.logWeights()[chain]);
    return new Masses(
        bases, Arrays.stream(run.ends()).mapToInt(modes::of).toArray(), estimates, modes.count());
  }

  /**
   * Backwards. From a mode, the mean weight estimates its base's Z over the mode's mass, times the
   * chance that a chain from that base ends in the mode.
   */
  private void anneal(
      int[] forward,
      Masses masses,
      double[] logMasses,
      double[] spreads,
      int stage,
      Annealer annealer) {
    int[] bases = Arrays.stream(forward).filter(base -> base < modes.count()).toArray();
    float[][] starts = new float[bases.length][];
    for (int chain = 0; chain < starts.length; chain++) {
      List<float[]> draws = modes.draws().get(bases[chain]);
      starts[chain] = draws.get(chain % draws.size());
    }
    List<float[]> origins = origins();
    double[] logWeights =
        annealer.reverse(ais(bases, origins, temperatures, stage, listener), starts);
    for (int c : Arrays.stream(bases).distinct().toArray()) {
      double[] own = Clusters.members(bases, c).mapToDouble(i -> logWeights[i]).toArray();
      double logZ0 = Ais.logZ0(model, origins.get(c), 0);
      logMasses[c] = logZ0 + Math.log(masses.arrivalRate(c, c)) - LogWeights.logMean(own);
      spreads[c] = Math.sqrt(StatUtils.variance(own));
    }
  }

  private void warn(Weights weights, Masses masses, double[] backward, double[] spreads) {
    double[] forward = LogWeights.shares(weights.logMasses());
    int arrived = 0;
    double spread = 0;
    double unreached = 0;
    for (int c = 0; c < forward.length; c++) {
      boolean matters = Math.max(forward[c], backward[c]) >= MATTERS;
      arrived += matters ? masses.arrivals(c) : 0;
      spread = Math.max(spread, matters ? spreads[c] : 0);
      unreached += masses.arrivals(c) == 0 ? forward[c] : 0;
    }
    // One chain's weight alone gives 1, so that few chains in all are never enough.
    if (!(weights.effectiveChains() >= Math.max(3, MIN_EFFECTIVE_SHARE * arrived))) {
      add(
          weights,
          "Only %.1f of %d chains carry the weight, so log Z is probably too low and the"
              + " log-probability too high: use more chains and temperatures.",
          weights.effectiveChains(),
          chains);
    }
    if (unreached > 2 * MATTERS) {
      add(
          weights,
          "No chain reached modes that may hold %.0f%% of the weight, so the result cannot be"
              + " trusted: use more chains.",
          100 * unreached);
    }
    if (weights.gap() > MAX_GAP) {
      add(
          weights,
          "Annealing forwards gives log Z = %.2f and backwards %.2f, so the result cannot be"
              + " trusted: use more temperatures.",
          weights.logZ(),
          weights.reverse().orElseThrow());
    }
    if (spread > MAX_REVERSE_SPREAD) {
      add(
          weights,
          "Backward chains from one mode disagree among themselves by %.1f nats, as they do when it"
              + " is really several, so the result cannot be trusted.",
          spread);
    }
  }

  private static void add(Weights weights, String format, Object... values) {
    weights.warnings().add(Message.of(format, values).toString());
  }
}
