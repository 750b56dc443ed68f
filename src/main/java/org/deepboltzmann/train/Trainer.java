package org.deepboltzmann.train;

import static org.deepboltzmann.internal.io.Refusal.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.columns.Matching;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.sequence.Alphabet;
import org.deepboltzmann.internal.sequence.Relatives;
import org.deepboltzmann.internal.tensors.Digest;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Target;
import org.deepboltzmann.model.Targets;
import org.deepboltzmann.store.ModelFile;
import org.jspecify.annotations.Nullable;

/**
 * Pretrains and fine-tunes a model. Each setter checks its value, changes this trainer and returns
 * it. What is not set comes from the {@link Recipe} and the data's shape.
 *
 * <p>The batch size applies to both stages; chains, sweeps, rate and decay to fine-tuning.
 */
public final class Trainer {
  /** The model after pretraining, in a training folder. */
  public static final String PRETRAINED_NAME = "pretrained.safetensors";

  /** The learning curves, in a training folder. */
  public static final String METRICS_NAME = "metrics.csv";

  /** What a trainer writes in its folder, in the order in which a replaced run's are removed. */
  public static final List<String> FILES =
      List.of(ModelFile.MODEL_NAME, PRETRAINED_NAME, METRICS_NAME, ModelFile.CHECKPOINT_NAME);

  private static final int MAX_UNITS = 1_000_000;
  private static final int MAX_ROWS_AT_ONCE = 1_000_000;
  private static final int MAX_CELLS = 500_000_000;

  private final Choices choices = new Choices();
  private final @Nullable Dbm initial;
  private @Nullable Rows validation;
  private double @Nullable [] weights;
  private double @Nullable [] validationWeights;

  /** Finds the target among the data's columns. */
  private @Nullable ToIntFunction<Encoding> target;

  private @Nullable Targets labels;
  private boolean weighsSequences = true;
  private @Nullable Path folder;
  private Existing existing = Existing.REFUSE;
  private Listener listener = Listener.SILENT;

  /** What to do about a run that is already in the folder. */
  public enum Existing {
    REFUSE,
    /** Carry it on, if its data and settings are the same. With no checkpoint, start afresh. */
    RESUME,
    REPLACE
  }

  private Trainer(List<Integer> hidden, @Nullable Dbm initial) {
    within("The number of hidden layers", hidden.size(), 1, Dbm.MAX_DEPTH);
    hidden.forEach(size -> within("A layer's size", size, 1, MAX_UNITS));
    this.choices.hidden = hidden;
    this.initial = initial;
  }

  /** A new model with hidden layers of these sizes, from the lowest up. One size gives an RBM. */
  public static Trainer layers(int... sizes) {
    return new Trainer(Arrays.stream(sizes).boxed().toList(), null);
  }

  /** Fine-tunes a model further, with no pretraining. A data set is put into its terms. */
  public static Trainer from(Dbm model) {
    return new Trainer(model.sizes().subList(1, model.depth() + 1), model);
  }

  /**
   * Whether the folder holds a checkpoint of a run that has no binned column, so that to resume it
   * the data must be read without bins.
   */
  public static boolean resumesUnbinned(Path folder) {
    return Checkpoint.isUnbinned(folder.resolve(ModelFile.CHECKPOINT_NAME));
  }

  /** Each layer's share of the work in pretraining, such as {@code 1/3,2/3}. */
  public Trainer shares(String fractions) {
    Shares parsed = Shares.parse(fractions);
    choices.shares = initial == null ? parsed : null;
    return this;
  }

  public Trainer recipe(Recipe recipe) {
    choices.recipe = recipe;
    return this;
  }

  public Trainer seed(long seed) {
    choices.seed = seed;
    return this;
  }

  /** Epochs for each layer's RBM. */
  public Trainer pretrainEpochs(int count) {
    choices.pretrainEpochs = within("Pretraining epochs", count, 0, Integer.MAX_VALUE);
    return this;
  }

  /** Multiplies the recipe's learning rate for each layer's RBM. */
  public Trainer pretrainRateScale(double factor) {
    boolean usable = factor > 0 && Double.isFinite(factor);
    Refusal.unless(usable, "The scale of pretraining's rates must be above 0, not %s.", factor);
    choices.rateScale = factor;
    return this;
  }

  /**
   * Epochs of fine-tuning. If this is not set, the default and damped recipes hold some rows out
   * and keep the model that does best on them.
   */
  public Trainer epochs(int count) {
    choices.epochs = within("Epochs", count, 0, Integer.MAX_VALUE);
    return this;
  }

  public Trainer batchSize(int rows) {
    choices.batchSize = within("The batch size", rows, 1, MAX_ROWS_AT_ONCE);
    return this;
  }

  public Trainer chains(int count) {
    choices.chains = within("Chains", count, 1, MAX_ROWS_AT_ONCE);
    return this;
  }

  public Trainer gibbsSteps(int sweeps) {
    choices.gibbsSteps = within("Gibbs steps", sweeps, 1, Site.MAX_SWEEPS);
    return this;
  }

  public Trainer meanFieldSteps(int sweeps) {
    choices.meanFieldSteps = within("Mean-field steps", sweeps, 1, Site.MAX_SWEEPS);
    return this;
  }

  public Trainer learningRate(double rate) {
    boolean usable = rate > 0 && Double.isFinite(rate);
    Refusal.unless(usable, "The learning rate must be above 0, not %s.", rate);
    choices.learningRate = rate;
    return this;
  }

  public Trainer weightDecay(double decay) {
    boolean usable = decay >= 0 && Double.isFinite(decay);
    Refusal.unless(usable, "The weight decay must be 0 or more, not %s.", decay);
    choices.weightDecay = decay;
    return this;
  }

  /** Rows to watch in place of some held out of the data, in the same encoding. */
  public Trainer validation(Rows rows) {
    validation = rows;
    validationWeights = null;
    return this;
  }

  /** The same, with a weight for each row. */
  public Trainer validation(Rows rows, double[] weights) {
    validationWeights = WeightedRows.checked(weights);
    validation = rows;
    return this;
  }

  /**
   * How much each row counts: 0 or more, on any scale. If this is not set, an aligned sequence
   * counts as 1 over the number within 80% identity of it, and other rows count alike.
   */
  public Trainer weights(double[] values) {
    weights = WeightedRows.checked(values);
    weighsSequences = false;
    return this;
  }

  /** Counts all rows alike, even aligned sequences. */
  public Trainer unweighted() {
    weights = null;
    weighsSequences = false;
    return this;
  }

  /**
   * Fits a predictor of this column after the model. With {@link #from} and 0 {@link #epochs}, the
   * model itself stays as it is. Rows whose target is missing still train the model.
   *
   * @param column its name, or its position from 1
   */
  public Trainer target(String column) {
    return target(encoding -> Supervision.place(encoding, column));
  }

  /** The same, by the column's index among the encoding's, from 0. */
  public Trainer targetAt(int place) {
    return target(encoding -> Supervision.checked(encoding, place, "column " + (place + 1)));
  }

  private Trainer target(ToIntFunction<Encoding> place) {
    target = place;
    labels = null;
    return this;
  }

  /** The same for a target that is kept apart from the data, with a value for each row. */
  public Trainer labels(Targets values) {
    labels = values;
    target = null;
    return this;
  }

  /** The most epochs that each of the predictor's networks takes. */
  public Trainer predictorEpochs(int count) {
    choices.predictorEpochs = within("The predictor's epochs", count, 0, Integer.MAX_VALUE);
    return this;
  }

  /** Keeps checkpoints and results in a folder. Without one, nothing is written. */
  public Trainer folder(Path path, Existing ifUsed) {
    folder = path;
    existing = ifUsed;
    return this;
  }

  public Trainer listener(Listener value) {
    listener = value;
    return this;
  }

  public Dbm fit(Dataset given, Engine engine) {
    Dataset data = initial == null ? given : given.in(initial.encoding());
    return run(data.encoding(), data.rows(), engine).model();
  }

  /** Trains, and gives the pretrained model and the learning curves as well. */
  public Training run(Encoding encoding, Rows rows, Engine engine) {
    Encoding model = initial == null ? encoding : initial.encoding();
    if (Matching.sameTerms(encoding, model) || model.equals(Encoding.of(encoding.units()))) {
      return train(encoding, rows, engine);
    }
    Rows converted = rows.in(model);
    Refusal.unless(
        !converted.equals(rows),
        "These rows have other scales or labels than the model: read them with its encoding.");
    return train(model, converted, engine);
  }

  private Rows weigh(Encoding encoding, Rows rows, double @Nullable [] given, String what) {
    if (given != null || !weighsSequences || Alphabet.of(encoding).isEmpty()) {
      return given == null ? rows : WeightedRows.of(rows, given);
    }
    double[] shares = Relatives.weights(rows, listener);
    String text =
        "Weighting each %s by 1 over the number within 80%% identity of it: %d count as %.0f;"
            + " %s counts them alike.";
    double total = Arrays.stream(shares).sum();
    listener.note(
        Message.of(text, what, rows.count(), total, Setting.UNWEIGHTED).spell(listener::spell));
    return WeightedRows.of(rows, shares);
  }

  private Training train(Encoding encoding, Rows all, Engine engine) {
    Rows watched = this.validation == null ? null : this.validation.in(encoding);
    requireUsable(encoding, all, watched);
    Rows rows = weigh(encoding, all, weights, "sequence");
    Rows validation =
        watched == null ? null : weigh(encoding, watched, validationWeights, "validation sequence");
    Map<String, String> settings = choices.byName();
    settings.put("data", Digest.of(rows));
    settings.put("weights", WeightedRows.digest(rows));
    settings.put("valid-weights", WeightedRows.digest(validation));
    settings.put("columns", Digest.of(encoding));
    if (encoding.columns().stream().anyMatch(column -> column.bins() != null)) {
      settings.put(Checkpoint.BINS, Digest.ofBins(encoding));
    }
    settings.put("valid", validation == null ? "not set" : Digest.of(validation));
    settings.put("init", initial == null ? "not set" : Digest.of(initial));
    Supervision supervision = supervision(encoding, rows, validation);
    if (supervision != null) {
      settings.put(Checkpoint.TARGET, supervision.digest());
      rows = supervision.forModel();
      if (initial != null && target != null && supervision.validation == null) {
        listener.note(
            "If the starting model learned from these rows, it knows their targets, and the"
                + " held-out score may be too good: score other rows to be sure.");
      }
    } else if (initial != null && initial.predictor().isPresent()) {
      Refusal.warn(
          listener,
          "The new model will have no predictor: %s or %s fits one.",
          Setting.TARGET,
          Setting.LABELS);
    }
    Plan plan = new Planner(choices, encoding, rows, validation != null).plan(initial == null);
    try (RunFolder files = folder == null ? null : new RunFolder(folder)) {
      Optional<RunState> saved = Optional.empty();
      if (files != null && existing == Existing.RESUME) {
        saved = files.resume(settings, encoding);
      } else if (files != null && existing == Existing.REFUSE) {
        files.requireUnused();
      }
      if (saved.isEmpty() && plan.heldOutRows() > 0) {
        String text = "Holding out %d rows to choose when to stop; %s uses all.";
        listener.note(Message.of(text, plan.heldOutRows(), Setting.EPOCHS).spell(listener::spell));
      }
      RunState progress = saved.orElseGet(() -> new RunState(plan, settings));
      return new Run(progress, encoding, rows, validation, files, listener)
          .complete(initial, supervision, engine);
    }
  }

  /** Takes the rows as they are weighted, and so without those of weight 0. */
  private @Nullable Supervision supervision(Encoding encoding, Rows rows, @Nullable Rows watched) {
    if (target != null) {
      int place = target.applyAsInt(encoding);
      Targets values = Targets.inColumn(encoding, place, rows);
      return new Supervision(encoding, place, values, rows, watched, choices);
    }
    if (labels == null) {
      return null;
    }
    Targets values = weights == null ? labels : labels.select(WeightedRows.counting(weights));
    return new Supervision(encoding, Target.APART, values, rows, watched, choices);
  }

  private void requireUsable(Encoding encoding, Rows rows, @Nullable Rows validation) {
    Refusal.unless(
        rows.count() > 0 && (validation == null || validation.count() > 0),
        "The data has no rows.");
    if (labels != null && labels.count() != rows.count()) {
      throw Refusal.of(
          "There are %d labels for %d rows: give one for each.", labels.count(), rows.count());
    }
    if (!rows.units().equals(encoding.units())
        || (validation != null && !validation.units().equals(rows.units()))
        || (initial != null && !initial.units(0).equals(rows.units()))) {
      throw new BadInputException(
          "The data, the validation rows and the starting model must have the same columns: read"
              + " them with one encoding.");
    }
    long below = encoding.units().count();
    for (int size : choices.hidden) {
      if (below * size > MAX_CELLS) {
        throw Refusal.of(
            "%s×%s weights are over the limit of %s: use fewer units.", below, size, MAX_CELLS);
      }
      below = size;
    }
  }
}
