package org.deepboltzmann.eval;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.internal.infer.Annealer;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.modes.ModeSearch;
import org.deepboltzmann.internal.modes.Modes;
import org.deepboltzmann.internal.modes.Weighing;
import org.deepboltzmann.internal.modes.Weights;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Mode;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * Measures the log-probability of rows under a model.
 *
 * @param temperatures AIS's steps from independent units to the model
 * @param chains AIS's chains in each direction, in all: they are divided among the modes
 * @param reverse whether to anneal backwards as well, which is what shows a wrong estimate
 * @param exact whether to enumerate instead, which only a small model allows
 * @param thrifty whether to take a cheaper way to as good a log Z: the exact sum for a very small
 *     model, or a tenth of the temperatures if the error is then negligible in both directions
 */
public record Evaluator(
    int temperatures,
    int chains,
    boolean reverse,
    boolean exact,
    long seed,
    Listener listener,
    boolean thrifty) {
  /** Beyond this, neighbouring temperatures are the same float. */
  private static final int MAX_TEMPERATURES = 10_000_000;

  private static final int MAX_CHAINS = 1_000_000;

  /** The temperatures of a first look at a small model's modes. */
  private static final int BRIEF = 200;

  /** How near to the exact log Z, in nats, its modes' masses must add up. */
  private static final double AGREEMENT = 0.3;

  public Evaluator {
    Refusal.within("Temperatures", temperatures, 1, MAX_TEMPERATURES);
    Refusal.within("Chains", chains, 2, MAX_CHAINS);
  }

  /** One that takes all of its temperatures. */
  public Evaluator(
      int temperatures, int chains, boolean reverse, boolean exact, long seed, Listener listener) {
    this(temperatures, chains, reverse, exact, seed, listener, false);
  }

  /** The paper's 100 chains and, where they are needed, its 20,000 temperatures, both ways. */
  public static Evaluator defaults() {
    return new Evaluator(20_000, 100, true, false, 1, Listener.SILENT, true);
  }

  /** Whether {@link #exact} takes only seconds, for this model and so many rows. */
  public static boolean enumeratesQuickly(Dbm model, int rows) {
    return Enumeration.isQuick(model, rows);
  }

  /** Anneals over exactly so many, whatever the model. */
  public Evaluator temperatures(int count) {
    return new Evaluator(count, chains, reverse, exact, seed, listener);
  }

  public Evaluator chains(int count) {
    return new Evaluator(temperatures, count, reverse, exact, seed, listener, thrifty);
  }

  public Evaluator reverse(boolean on) {
    return new Evaluator(temperatures, chains, on, exact, seed, listener, thrifty);
  }

  public Evaluator exact(boolean on) {
    return new Evaluator(temperatures, chains, reverse, on, seed, listener, thrifty);
  }

  public Evaluator seed(long value) {
    return new Evaluator(temperatures, chains, reverse, exact, value, listener, thrifty);
  }

  public Evaluator listener(Listener value) {
    return new Evaluator(temperatures, chains, reverse, exact, seed, value, thrifty);
  }

  /**
   * Finds log Z, and scores the rows. Warnings are in the result, and do not go to the listener.
   */
  public Likelihood evaluate(Dbm model, Rows given, Engine engine) {
    return evaluate(model, given, engine, Annealer.on(engine));
  }

  /**
   * The same, with each annealing run's chains handed to a function, which may {@link Chains#split}
   * them among machines, and returns the parts' outcomes in order. The engine finds the modes and
   * scores the rows.
   */
  public Likelihood evaluate(
      Dbm model, Rows given, Engine engine, Function<Chains, List<Chains.Outcome>> elsewhere) {
    return evaluate(model, given, engine, Chains.annealer(elsewhere));
  }

  private Likelihood evaluate(Dbm model, Rows given, Engine engine, Annealer annealer) {
    Rows rows = given.in(model.encoding());
    if (exact) {
      Enumeration all = new Enumeration(model, 0, listener);
      Bound bound = score(model, rows, null, engine);
      return likelihood(model, rows, bound, Partition.exact(all.logSum()), List.of(), engine);
    }
    requireUsable(model, rows, engine);
    if (thrifty && Enumeration.isBrief(model)) {
      return ofSmallModel(model, rows, engine, annealer);
    }
    Survey survey = survey(model, rows, engine, annealer);
    if (survey.weights().temperatures() < temperatures) {
      listener.note(
          Partition.format(
              "%,d temperatures were enough for this model.", survey.weights().temperatures()));
    }
    return likelihood(
        model, rows, survey.bound(), Partition.annealed(survey.weights()), survey.modes(), engine);
  }

  /** The rows' scores, and what annealing makes of the modes. */
  private record Survey(Bound bound, Weights weights) {
    List<Mode> modes() {
      return weights.modes(bound.shares);
    }

    boolean agreesWith(double logZ) {
      return weights.warnings().isEmpty() && Math.abs(weights.logZ() - logZ) <= AGREEMENT;
    }
  }

  private Survey survey(Dbm model, Rows rows, Engine engine, Annealer annealer) {
    Modes modes = new ModeSearch(model, temperatures, seed, listener).find(rows, engine);
    Bound bound = score(model, rows, modes, engine);
    Weighing weighing = new Weighing(model, modes, temperatures, chains, seed, listener);
    return new Survey(
        bound,
        thrifty
            ? weighing.weighThriftily(bound.shares, reverse, annealer)
            : weighing.weigh(bound.shares, reverse, annealer));
  }

  /** With log Z known, annealing only weighs the modes, and a brief run shows if it missed one. */
  private Likelihood ofSmallModel(Dbm model, Rows rows, Engine engine, Annealer annealer) {
    double logZ = new Enumeration(model, 0, listener).logSum();
    Survey survey =
        temperatures(Math.min(temperatures, BRIEF)).survey(model, rows, engine, annealer);
    if (!survey.agreesWith(logZ)) {
      survey = survey(model, rows, engine, annealer);
    }
    listener.note(
        "This model is small, so log Z is an exact sum. Annealing only weighs its modes.");
    List<String> warnings =
        survey.agreesWith(logZ)
            ? List.of()
            : List.of("log Z is exact, but the modes' weights are in doubt: use more chains.");
    Weights weights = survey.weights();
    Partition partition =
        new Partition(
            logZ,
            OptionalDouble.of(logZ),
            logZ,
            weights.reverse(),
            weights.effectiveChains(),
            warnings);
    return likelihood(model, rows, survey.bound(), partition, survey.modes(), engine);
  }

  /** The same for a data set, which is put into the model's terms, and may have no gap. */
  public Likelihood evaluate(Dbm model, Dataset given, Engine engine) {
    Dataset data = given.in(model.encoding());
    data.requireComplete();
    return evaluate(model, data.rows(), engine);
  }

  /** Scores more rows, with the log Z that an earlier evaluation of the same model found. */
  public Likelihood evaluate(Dbm model, Rows given, Partition known, Engine engine) {
    Rows rows = given.in(model.encoding());
    return likelihood(model, rows, score(model, rows, null, engine), known, List.of(), engine);
  }

  /**
   * Each row's log-probability plus the unknown log Z, which needs no annealing. Their differences
   * are those of {@link Likelihood#perRow}, so they rank the rows.
   */
  public double[] unnormalised(Dbm model, Rows rows, Engine engine) {
    Rows ours = rows.in(model.encoding());
    return withinBins(shifted(model, score(model, ours, null, engine), 0), ours);
  }

  /**
   * The rows with any probabilities in them drawn by each row's own cells, where scoring would draw
   * them by its position. A row's score is then the same in any company.
   */
  public Rows drawnRowByRow(Dbm model, Rows given) {
    Rows rows = given.in(model.encoding());
    return rows.precision() == Rows.Precision.BIT ? rows : new DrawnRows(rows, seed);
  }

  private void requireUsable(Dbm model, Rows rows, Engine engine) {
    if (rows.hasMissing()) {
      throw Refusal.of(
          "Rows with missing cells have no log-probability here: fill them with %s first.",
          Setting.IMPUTE);
    }
    Network.requireMemory(
        model, Math.max(chains, Posterior.BLOCK), engine, "Evaluating this model");
  }

  private Bound score(Dbm model, Rows rows, @Nullable Modes modes, Engine engine) {
    requireUsable(model, rows, engine);
    ToDoubleFunction<double[]> sum =
        exact ? new Enumeration(model, 1, listener)::logSumGiven : null;
    return new Bound(model, rows, sum, modes, this, engine);
  }

  private static double[] shifted(Dbm model, Bound bound, double logZ) {
    double shift = model.encoding().logJacobian() - logZ;
    double[] perRow = Arrays.stream(bound.perRow).map(value -> value + shift).toArray();
    if (!Arrays.stream(perRow).allMatch(Double::isFinite)) {
      throw new RunFailedException(
          "A row's score overflowed: its values or the weights are too large.");
    }
    return perRow;
  }

  /** The scores of the rows' numbers, from those of their bins. */
  private static double[] withinBins(double[] perRow, Rows rows) {
    return IntStream.range(0, perRow.length)
        .mapToDouble(row -> perRow[row] + rows.logDensityInBins(row))
        .toArray();
  }

  private Likelihood likelihood(
      Dbm model, Rows rows, Bound bound, Partition partition, List<Mode> modes, Engine engine) {
    double[] perRow = shifted(model, bound, partition.logZ());
    OptionalDouble gain =
        model.depth() == 1
            ? OptionalDouble.empty()
            : OptionalDouble.of(exact ? 0 : Tightening.gain(model, rows, this, engine));
    List<String> warnings = new ArrayList<>(partition.warnings());
    if (!model.units(0).has(Units.Kind.GAUSSIAN)) {
      warnings.addAll(Impossibilities.warnings(perRow, bound, partition));
    }
    Likelihood.Kind kind =
        exact && partition.effectiveChains() == 0
            ? Likelihood.Kind.EXACT
            : exact || model.depth() == 1 ? Likelihood.Kind.ESTIMATE : Likelihood.Kind.LOWER_BOUND;
    return new Likelihood(kind, partition, withinBins(perRow, rows), gain, modes, warnings);
  }
}
