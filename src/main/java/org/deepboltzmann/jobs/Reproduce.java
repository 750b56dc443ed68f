package org.deepboltzmann.jobs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.eval.BeliefNetwork;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.eval.Partition;
import org.deepboltzmann.infer.Features;
import org.deepboltzmann.internal.infer.Spacing;
import org.deepboltzmann.internal.io.FolderLock;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.paper.KeptFeatures;
import org.deepboltzmann.internal.paper.PaperData;
import org.deepboltzmann.internal.tensors.Digest;
import org.deepboltzmann.jobs.Reproduction.Bounds;
import org.deepboltzmann.jobs.Reproduction.Result;
import org.deepboltzmann.jobs.Reproduction.Settings;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.store.ModelFile;
import org.deepboltzmann.train.Recipe;
import org.deepboltzmann.train.Trainer;
import org.deepboltzmann.train.Training;
import org.jspecify.annotations.Nullable;

/**
 * Trains and scores the rows of one of the paper's tables. Each model has its own training folder,
 * and the results are saved after each row, so a repeated call carries on where the last stopped.
 */
public final class Reproduce {
  /** The results' name in the output folder. */
  public static final String RESULTS_NAME = "results.json";

  private static final int TRAINING_ROWS_TO_SCORE = 10_000;
  private static final int NORB_FEATURES = 4000;

  private final Settings settings;
  private final Map<String, Double> rateScales;
  private final Path out;
  private final Engine engine;
  private final Listener listener;
  private final Evaluator evaluator;

  Reproduce(
      Settings settings,
      Map<String, Double> rateScales,
      Path out,
      Engine engine,
      Listener listener) {
    this.settings = settings;
    this.rateScales = rateScales;
    this.out = out;
    this.engine = engine;
    this.listener = listener;
    Evaluator seeded = Evaluator.defaults().seed(settings.seed());
    this.evaluator = seeded.temperatures(settings.temperatures()).listener(listener);
  }

  /**
   * Completes the named rows, or all if none is named, and returns every row that the folder holds.
   *
   * @param data a folder that holds the data's files, or folders that do
   */
  public static Reproduction run(
      Settings settings, List<String> rows, Path data, Path out, Engine engine, Listener listener) {
    return run(settings, rows, Map.of(), data, out, engine, listener);
  }

  /**
   * The same, with a factor on pretraining's rates for some rows, as a {@link RateSearch} gives.
   */
  public static Reproduction run(
      Settings settings,
      List<String> rows,
      Map<String, Double> rateScales,
      Path data,
      Path out,
      Engine engine,
      Listener listener) {
    List<PaperTable.Row> wanted = settings.table().rows(rows);
    Reproduce job = new Reproduce(settings, rateScales, out, engine, listener);
    PaperData files =
        settings.table() == PaperTable.MNIST ? PaperData.mnist(data) : PaperData.norb(data);
    return job.complete(wanted, files);
  }

  @SuppressWarnings("try")
  Reproduction complete(List<PaperTable.Row> wanted, PaperData files) {
    try (FolderLock lock = FolderLock.acquire(out)) {
      return addMissing(wanted, files);
    }
  }

  private Reproduction addMissing(List<PaperTable.Row> wanted, PaperData files) {
    Path file = out.resolve(RESULTS_NAME);
    Reproduction done = Reproduction.resume(file, settings, files.digest(), files.notes());
    List<PaperTable.Row> left = new ArrayList<>(wanted);
    for (Result result : done.results()) {
      Double scale = rateScales.get(result.paper().name());
      if (left.remove(result.paper()) && !Objects.equals(scale, result.rateScale())) {
        throw Refusal.of(
            "%s has row %s with other pretraining rates: choose another folder.",
            file, result.paper().name());
      }
    }
    boolean pixels = settings.table() == PaperTable.NORB && !left.isEmpty();
    PaperData data = pixels ? norbFeatures(files) : files;
    String features = pixels ? Digest.of(data.train()) : null;
    if (features != null && !done.results().isEmpty() && !features.equals(features(done))) {
      throw Refusal.of(
          "%s has rows of another Gaussian RBM's features: choose another folder.", file);
    }
    for (PaperTable.Row row : left) {
      listener.note("Row " + row.name() + ", with layers " + row.layers() + ".");
      boolean directed = row.name().equals(PaperTable.BELIEF_NETWORK);
      Result result = directed ? beliefNetwork(row, data) : machine(row, data);
      done = done.with(result, data.notes(), features);
      done.write(file);
    }
    return done;
  }

  /** Results that do not record them leave it to the settings of their first row's model. */
  private @Nullable String features(Reproduction done) {
    Path first = out.resolve(done.results().get(0).paper().name()).resolve(ModelFile.MODEL_NAME);
    return done.features() != null
        ? done.features()
        : ModelFile.read(first).provenance().get("data");
  }

  private Result machine(PaperTable.Row row, PaperData data) {
    Trainer trainer = Trainer.layers(row.layers().stream().mapToInt(size -> size).toArray());
    Double scale = rateScales.get(row.name());
    trainer.pretrainRateScale(Objects.requireNonNullElse(scale, 1.0));
    Training training =
        train(trainer.shares(row.shares()), row.name(), data.encoding(), data.train());
    Bounds pretrained = bounds(training.pretrained(), data);
    Bounds fineTuned = settings.epochs() == 0 ? pretrained : bounds(training.model(), data);
    return new Result(row, pretrained, fineTuned, training.seconds(), engine.detail(), scale);
  }

  /** Each RBM is trained by itself, by the recipe that a whole DBM gets. */
  private Result beliefNetwork(PaperTable.Row row, PaperData data) {
    Training bottom =
        train(Trainer.layers(row.layers().get(0)), "dbn-1", data.encoding(), data.train());
    Rows features =
        KeptFeatures.of(bottom.model(), data.train(), out.resolve("dbn-1"), engine, listener);
    Training top =
        train(
            Trainer.layers(row.layers().get(1)), "dbn-2", Encoding.of(features.units()), features);
    BeliefNetwork network = new BeliefNetwork(bottom.model(), top.model());
    Rows some = Spacing.atMost(TRAINING_ROWS_TO_SCORE, data.train());
    Partition partition = network.partition(some, evaluator, engine);
    Bounds bounds =
        Bounds.of(
            network.bound(some, partition, evaluator, engine),
            network.bound(data.test(), partition, evaluator, engine));
    return new Result(row, null, bounds, bottom.seconds() + top.seconds(), engine.detail());
  }

  /** The Gaussian RBM is the same under every recipe: CD-1 for the run's epochs, or for 30. */
  private PaperData norbFeatures(PaperData pixels) {
    listener.note("The Gaussian RBM, whose features are the table's data.");
    Path folder = out.resolve("gaussian-rbm");
    Trainer trainer = Trainer.layers(NORB_FEATURES).recipe(Recipe.DEFAULT).seed(settings.seed());
    trainer.pretrainEpochs(settings.epochs() > 0 ? settings.epochs() : 30).epochs(0);
    trainer.folder(folder, Trainer.Existing.RESUME).listener(listener);
    Dbm rbm = trainer.run(pixels.encoding(), pixels.train(), engine).model();
    return pixels.withFeatures(
        KeptFeatures.of(rbm, pixels.train(), folder, engine, listener),
        Features.asRows(rbm, pixels.test(), engine, listener));
  }

  private Training train(Trainer trainer, String folder, Encoding encoding, Rows rows) {
    if (settings.pretrainEpochs() != null) {
      trainer.pretrainEpochs(settings.pretrainEpochs());
    }
    trainer.recipe(settings.recipe()).epochs(settings.epochs()).seed(settings.seed());
    trainer.folder(out.resolve(folder), Trainer.Existing.RESUME).listener(listener);
    return trainer.run(encoding, rows, engine);
  }

  private Bounds bounds(Dbm model, PaperData data) {
    Likelihood train =
        evaluator.evaluate(model, Spacing.atMost(TRAINING_ROWS_TO_SCORE, data.train()), engine);
    return Bounds.of(train, evaluator.evaluate(model, data.test(), train.partition(), engine));
  }
}
