package org.deepboltzmann.train;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.sequence.Alphabet;
import org.deepboltzmann.internal.sequence.Locus;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.deepboltzmann.train.Stage.Negative;
import org.deepboltzmann.train.Stage.Optimiser;
import org.deepboltzmann.train.Stage.Origin;
import org.deepboltzmann.train.Stage.Rule;

/** The recipes: fills in what the user left open, from the data's shape and spread. */
final class Planner {
  private static final int BATCH = 100;
  private static final int MIN_ROWS_TO_HOLD_OUT = 50;
  private static final int MAX_HELD_OUT = 500;
  private static final int MOST_LABELLED_COLUMNS = 256;
  private static final int MOST_SITES_OF_A_REGION = 4096;
  private static final long MAX_MEMO_BYTES = 256L << 20;

  /** Pretraining's steps where it is outside the smooth basis, and longer would fit noise. */
  private static final int BRIEF = 100;

  private final Choices choices;
  private final Shares shares;
  private final Rows data;
  private final Units units;
  private final boolean matlab;
  private final boolean damped;

  /** Whether the recipe is one of the published two. */
  private final boolean paper;

  private final Shape shape;
  private final int heldOut;
  private final boolean keepBest;
  private final int rows;
  private final int batch;

  private final double spread;

  /** If so, an epoch misses some rows and repeats others, so none has a posterior to keep. */
  private final boolean weighted;

  /** Chance correlations shrink with the square root of the rows that count. */
  private final double alignmentDecay;

  /** Whether the columns are a genome's sites, with too few rows to spare any. */
  private final boolean sites;

  /** The default recipe's cases. */
  private enum Shape {
    /** Few columns: chains can cross between modes, so fine-tuning does most of the work. */
    NARROW_TABLE,
    /** Many columns and few rows: chains cannot, so pretraining does. */
    WIDE_TABLE,
    /** Many of both, as in MNIST. */
    LARGE,
    /** Aligned sequences: most labels are rare, so their weights need far more decay. */
    ALIGNMENT,
    /** Bins or labels: few columns however many units, often with strict rules between them. */
    LABELLED
  }

  Planner(Choices choices, Encoding encoding, Rows data, boolean hasValidation) {
    int depth = choices.hidden.size();
    this.choices = choices;
    this.shares = requireNonNullElse(choices.shares, Shares.standard(depth));
    if (shares.depth() != depth) {
      throw Refusal.of(
          "There are %s shares for %s layers: give one for each.", shares.depth(), depth);
    }
    this.units = data.units();
    this.matlab = choices.recipe == Recipe.MATLAB;
    this.damped = choices.recipe == Recipe.DAMPED;
    this.paper = choices.recipe == Recipe.PAPER || matlab;
    this.shape = shape(encoding, data.count());
    this.sites = shape != Shape.LARGE && !Locus.all(encoding).isEmpty();
    boolean watch = !paper && choices.epochs == null;
    boolean split =
        watch
            && !hasValidation
            && data.count() >= MIN_ROWS_TO_HOLD_OUT
            && shape != Shape.LABELLED
            && !sites;
    this.heldOut = split ? Math.min(MAX_HELD_OUT, data.count() / 10) : 0;
    this.keepBest = watch && (split || hasValidation);
    this.rows = data.count() - heldOut;
    this.batch = Math.min(rows, requireNonNullElse(choices.batchSize, BATCH));
    this.spread = Spread.of(data);
    this.data = data;
    this.alignmentDecay = 0.2 / Math.sqrt(WeightedRows.worth(data));
    this.weighted = data instanceof WeightedRows;
  }

  private static Shape shape(Encoding encoding, int rows) {
    if (Alphabet.of(encoding).isPresent()) {
      return Shape.ALIGNMENT;
    }
    List<Column> columns = encoding.modelled();
    Units units = encoding.units();
    long labelled = columns.stream().mapToLong(Column::unitCount).filter(n -> n > 1).sum();
    if (columns.stream().anyMatch(column -> column.bins() != null)
        || (2 * labelled > units.count()
            && columns.size() <= MOST_LABELLED_COLUMNS
            && !units.has(Units.Kind.GAUSSIAN)
            && Locus.all(encoding).isEmpty())) {
      return Shape.LABELLED;
    }
    return units.count() < 256
        ? Shape.NARROW_TABLE
        : rows < 10_000 ? Shape.WIDE_TABLE : Shape.LARGE;
  }

  Plan plan(boolean pretrain) {
    List<Integer> layers = IntStream.rangeClosed(1, pretrain ? shares.depth() : 0).boxed().toList();
    boolean large = shape == Shape.LARGE;
    Stage fineTuning =
        chosen(paper ? paperFineTuning() : large ? largeFineTuning(pretrain) : tableFineTuning());
    if (damped && (pretrain || fineTuning.epochs() > 0)) {
      DampedLimits.requireKind(large, data);
      if (choices.learningRate == null && fineTuning.epochs() > 0) {
        DampedLimits.requireStable(fineTuning, settled(pretrain), spread, data);
      }
    }
    return new Plan(
        choices.hidden,
        shares.fractions(),
        choices.seed,
        layers.stream().map(l -> paper ? paperRbm(l) : l == 1 ? firstRbm() : upperRbm(l)).toList(),
        layers.stream().map(l -> paper && l == 1 ? 0.001 : 0.01).toList(),
        layers.stream().map(this::initialBias).toList(),
        !paper,
        fineTuning,
        heldOut,
        keepBest,
        // Haplotypes are too many modes to weigh, and wrong weights would skew allele frequencies.
        !paper && !sites);
  }

  /** Over many visible units, hidden ones that start half on stay so, and say little each. */
  private double initialBias(int layer) {
    boolean gaussian = units.segments().stream().allMatch(s -> s.kind() == Units.Kind.GAUSSIAN);
    boolean sparse = damped || (!paper && shape == Shape.LARGE && gaussian);
    return layer == 1 && sparse ? -4 : keptAlive(layer) ? -2 : 0;
  }

  /** Upper units at work loosen the mean-field bound, so only a narrow layer is kept alive. */
  private boolean keptAlive(int layer) {
    return damped && layer > 1 && choices.hidden.get(layer - 1) < choices.hidden.get(layer - 2);
  }

  private Stage paperRbm(int layer) {
    double rate = scaled(layer == 1 && units.has(Units.Kind.GAUSSIAN) ? 0.002 : 0.1, layer);
    Optimiser optimiser = new Optimiser(Rule.MOMENTUM, false, 0.001, 0);
    Pace pace = new Pace(rate, 0, 1, 1, 5L * stepsPerEpoch());
    if (matlab && layer > 1) {
      Negative rising = new Negative(Origin.SAMPLED_RECONSTRUCTION, 0, 10, 0, true);
      return pretraining(200, rising, optimiser, pace);
    }
    Origin origin = matlab ? Origin.SAMPLED_RECONSTRUCTION : Origin.MEAN_RECONSTRUCTION;
    return pretraining(100, Negative.contrastive(origin, 1), optimiser, pace);
  }

  private Stage paperFineTuning() {
    Optimiser optimiser = new Optimiser(Rule.MOMENTUM, false, 0.0002, 0, false, 0, matlab);
    Pace pace = new Pace(0.001, 0, 1, 1.000015, 5L * stepsPerEpoch());
    return new Stage(300, batch, Negative.persistent(100, 5), 10, false, optimiser, pace);
  }

  private Stage firstRbm() {
    double gentleness = Math.min(units.has(Units.Kind.GAUSSIAN) ? 0.02 : 1, 24 / spread);
    boolean wide = shape == Shape.WIDE_TABLE;
    boolean aligned = shape == Shape.ALIGNMENT;
    int steps =
        switch (shape) {
          case WIDE_TABLE -> 10_000;
          case LARGE -> 6000;
          case ALIGNMENT -> 4000;
          case NARROW_TABLE -> 1000;
          case LABELLED -> BRIEF;
        };
    return pretraining(
        pretrainingEpochs(steps),
        Negative.contrastive(Origin.SAMPLED_RECONSTRUCTION, wide ? 5 : 1),
        new Optimiser(Rule.MOMENTUM, true, aligned ? alignmentDecay : wide ? 0.0001 : 0.001, 0),
        Pace.trapezoid(scaled(0.1 * gentleness, 1), 0, 0.5));
  }

  private Stage upperRbm(int layer) {
    boolean large = shape == Shape.LARGE;
    return pretraining(
        pretrainingEpochs(large ? 6000 : shape == Shape.LABELLED ? BRIEF : 1000),
        Negative.persistent(100, 3),
        new Optimiser(Rule.MOMENTUM, !large || keptAlive(layer), 0.0001, 0),
        Pace.trapezoid(scaled(0.005, layer), 0, 0.5));
  }

  private Stage largeFineTuning(boolean pretrain) {
    long upper = choices.hidden.stream().skip(1).mapToLong(size -> size).sum();
    boolean warm = upper > 0 && !weighted && Short.BYTES * upper * rows <= MAX_MEMO_BYTES;
    double most = units.has(Units.Kind.GAUSSIAN) ? 0.005 : settled(pretrain) ? 0.2 : 0.05;
    int epochs = requireNonNullElse(choices.epochs, epochsFor(60_000));
    long steps = (long) epochs * stepsPerEpoch();
    double rate = !damped ? Math.min(most, 1.2 / spread) : steps > 15_000 ? 0.5 : 1;
    // A long run sharpens the model until briefly run chains miss a mode, which then grows heavy.
    int sweeps = damped || steps > 30_000 ? 15 : 5;
    return new Stage(
        epochs,
        batch,
        Negative.persistent(100, sweeps),
        warm ? 3 : 10,
        warm,
        new Optimiser(Rule.PLAIN, true, damped ? 3e-5 : 5e-5, 0.1, false, damped ? 0.3 : 0, false),
        Pace.trapezoid(rate, 100, 1 / 3.0));
  }

  /** A full rate needs the sparse upper layers that pretraining leaves: it saturates dense ones. */
  private boolean settled(boolean pretrain) {
    return pretrain && firstRbm().steps(rows) >= 2000;
  }

  private Stage alignmentFineTuning() {
    return new Stage(
        epochsFor(1500),
        batch,
        new Negative(Origin.PERSISTENT_CHAINS, 100, 5, 100),
        10,
        false,
        new Optimiser(Rule.ADAM, true, alignmentDecay, 0.1),
        Pace.trapezoid(Math.min(0.005, 4.0 / units.count()), 100, 1 / 3.0));
  }

  /** Nothing is held out, so the steps and the decay follow the number of rows. */
  private Stage labelledFineTuning() {
    int opening = 2 * Math.max(750, Math.min(1900, rows));
    int steps = opening + 1200;
    return new Stage(
        epochsFor(steps),
        batch,
        new Negative(Origin.PERSISTENT_CHAINS, 300, 10, 50),
        2,
        false,
        new Optimiser(Rule.ADAM, true, Math.max(4e-5, 0.06 / rows), 0.5, true, 0, false),
        Pace.trapezoid(0.01, 100, 1 / 3.0),
        new Opening(opening / (double) steps, 2, 20, 400, 0.03));
  }

  /**
   * Persistent chains seldom cross between haplotypes, and at a high rate the chance proportions in
   * which they started would swing the modes' weights. So linkage is learned in an opening.
   */
  private Stage linkedFineTuning() {
    return new Stage(
        epochsFor(5000),
        batch,
        new Negative(Origin.PERSISTENT_CHAINS, 300, 10, 50),
        10,
        false,
        new Optimiser(Rule.ADAM, true, 0.00002, 0.1),
        Pace.trapezoid(Math.min(0.01, 0.4 / units.count()), 100, 1 / 3.0),
        new Opening(0.7, 5, 20, 200, 0.2));
  }

  private Stage tableFineTuning() {
    if (sites && shape == Shape.NARROW_TABLE) {
      return linkedFineTuning();
    }
    if (shape == Shape.ALIGNMENT) {
      return alignmentFineTuning();
    }
    if (shape == Shape.LABELLED) {
      return labelledFineTuning();
    }
    boolean wide = shape == Shape.WIDE_TABLE;
    // The chance in so few rows outweighs the chains', and the chains are most of the work.
    int chains = !wide && rows < BATCH ? 25 : 100;
    // Allele frequencies drift in chains that outlive training's. A region can afford longer ones.
    boolean region = sites && units.count() < MOST_SITES_OF_A_REGION;
    double rate =
        region ? Math.min(0.002, 1.2 / units.count()) : Math.min(0.005, 0.4 / units.count());
    return new Stage(
        epochsFor(wide ? 3000 : 6000),
        batch,
        new Negative(
            Origin.PERSISTENT_CHAINS, chains, region ? 15 : wide ? 5 : 40, wide ? 100 : 200),
        10,
        false,
        new Optimiser(Rule.ADAM, true, wide ? 0.0001 : 0.0002, 0.1),
        Pace.trapezoid(rate, 100, 1 / 3.0));
  }

  private Stage pretraining(int epochs, Negative negative, Optimiser optimiser, Pace pace) {
    int count = countable(requireNonNullElse(choices.pretrainEpochs, epochs));
    return new Stage(count, batch, negative, 0, false, optimiser, pace);
  }

  /** The fine-tuning stage with the user's choices in place of the recipe's. */
  private Stage chosen(Stage stage) {
    Optimiser optimiser = stage.optimiser();
    return new Stage(
        countable(requireNonNullElse(choices.epochs, stage.epochs())),
        batch,
        new Negative(
            Origin.PERSISTENT_CHAINS,
            requireNonNullElse(choices.chains, stage.negative().chains()),
            requireNonNullElse(choices.gibbsSteps, stage.negative().sweeps()),
            stage.negative().lifetime()),
        requireNonNullElse(choices.meanFieldSteps, stage.meanFieldSteps()),
        stage.warmStart(),
        optimiser.withDecay(requireNonNullElse(choices.weightDecay, optimiser.decay())),
        stage.pace().withRate(requireNonNullElse(choices.learningRate, stage.pace().rate())),
        stage.opening());
  }

  /** The gradient leaves out an RBM's factors, so the rate makes up for them. */
  private double scaled(double rate, int layer) {
    return choices.rateScale * rate / (shares.up(layer) * shares.down(layer));
  }

  private int stepsPerEpoch() {
    return (rows - 1) / batch + 1;
  }

  private int epochsFor(int steps) {
    return Math.max(1, steps / stepsPerEpoch());
  }

  /** Nothing watches pretraining for overfitting, so a small table gets fewer steps. */
  private int pretrainingEpochs(int steps) {
    return Math.min(200, epochsFor(steps));
  }

  private int countable(int epochs) {
    if ((long) epochs * stepsPerEpoch() > Integer.MAX_VALUE) {
      throw Refusal.of("%s epochs are over 2³¹ steps: use fewer epochs or a larger batch.", epochs);
    }
    return epochs;
  }
}
