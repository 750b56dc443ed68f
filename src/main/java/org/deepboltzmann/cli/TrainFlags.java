package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.data.TargetReader;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.store.ModelFile;
import org.deepboltzmann.train.Trainer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What is trained, and how: the flags that {@code train} takes, and a sweep's candidate too. */
final class TrainFlags {
  @Option(
      names = "--layers",
      split = ",",
      paramLabel = "N",
      description = "Hidden layers' sizes, such as 500,1000. One size gives an RBM.")
  List<Integer> layers = new ArrayList<>();

  @Option(
      names = "--shares",
      paramLabel = "LIST",
      description = "Each layer's share of the work in pretraining, such as 1/3,2/3.")
  @Nullable String shares;

  @Mixin ScheduleFlags schedule = new ScheduleFlags();

  @Option(
      names = "--pretrain-rate-scale",
      paramLabel = "X",
      description = "A factor on each of pretraining's rates.")
  @Nullable Double pretrainRateScale;

  @Option(names = "--batch-size", paramLabel = "N", description = "Rows in a step.")
  @Nullable Integer batchSize;

  @Option(names = "--chains", paramLabel = "N", description = "Persistent chains.")
  @Nullable Integer chains;

  @Option(names = "--gibbs-steps", paramLabel = "N", description = "Their sweeps in a step.")
  @Nullable Integer gibbsSteps;

  @Option(
      names = "--mean-field-steps",
      paramLabel = "N",
      description = "Mean-field sweeps in a step.")
  @Nullable Integer meanFieldSteps;

  @Option(names = "--learning-rate", paramLabel = "X", description = "Fine-tuning's rate.")
  @Nullable Double learningRate;

  @Option(names = "--weight-decay", paramLabel = "X", description = "Fine-tuning's decay.")
  @Nullable Double weightDecay;

  @Option(
      names = "--weights",
      paramLabel = "FROM",
      description = "Row weights: a column, a file, or none. Alignments are weighted by default.")
  @Nullable String weights;

  @Option(
      names = "--target",
      paramLabel = "COLUMN",
      description = "Also fit a predictor of this label or number.")
  @Nullable String target;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description = "The same for a target that is in a file of its own, a row each.")
  @Nullable String labels;

  @Option(
      names = "--predictor-epochs",
      paramLabel = "N",
      description = "The most epochs for each of the predictor's networks.")
  @Nullable Integer predictorEpochs;

  @Option(
      names = "--init",
      paramLabel = "MODEL",
      description = "Fine-tune this model, with no pretraining.")
  @Nullable Path init;

  @Mixin DataFlags reading = new DataFlags();

  /** One run's trainer, and what it needs besides the data. */
  final class Setup {
    private final @Nullable Dbm initial;
    private final Trainer trainer;
    private final WeightsFlag weighting;
    private final @Nullable Source apart;
    private final Listener listener;

    private Setup(Outputs outputs, Listener listener) throws IOException {
      initial = init == null ? null : ModelFile.read(outputs.model(init));
      trainer = configure(initial == null ? fresh() : continuing(initial, listener));
      weighting = new WeightsFlag(weights, outputs);
      apart = labels == null ? null : outputs.data(labels);
      this.listener = listener;
      Refusal.unless(
          target == null || labels == null,
          "--target and --labels each name the target: give one.");
      Refusal.unless(
          predictorEpochs == null || target != null || labels != null,
          "--predictor-epochs needs --target or --labels.");
    }

    Dataset read(List<Source> sources, boolean binned, Listener listener) {
      return weighting.read(
          reading.options().withBinned(binned),
          options ->
              initial == null
                  ? Dataset.read(sources, options, listener)
                  : Dataset.read(sources, initial.encoding(), options, listener));
    }

    /** The trainer, with whatever the flags say about these rows. It has no seed or folder yet. */
    Trainer trainer(Dataset data) {
      return trainer(data, IntStream.range(0, data.rows().count()).toArray());
    }

    /** The same, for training on only some of them, in order: a sweep holds the others out. */
    Trainer trainer(Dataset data, int[] rows) {
      weighting.train(trainer, data, rows);
      TargetReader reader = new TargetReader(data, reading.options(), listener);
      String column = target;
      if (apart != null) {
        trainer.labels(reader.inFile(apart).select(rows));
      } else if (column != null) {
        reader
            .inLeftOutColumn(column)
            .ifPresentOrElse(
                values -> trainer.labels(values.select(rows)),
                () -> trainer.targetAt(reader.place(column)));
      }
      return trainer;
    }

    void watch(Dataset valid) {
      weighting.watch(trainer, valid);
    }
  }

  /** Checks the settings and declares the files that they name, before any data is read. */
  Setup setUp(Outputs outputs, Listener listener) throws IOException {
    return new Setup(outputs, listener);
  }

  private Trainer fresh() {
    if (layers.isEmpty()) {
      throw new BadInputException("Give the hidden layers' sizes, as in --layers 100,50.");
    }
    return Trainer.layers(layers.stream().mapToInt(size -> size).toArray());
  }

  private Trainer continuing(Dbm initial, Listener listener) {
    List<Integer> hidden = initial.sizes().subList(1, initial.depth() + 1);
    if (!layers.isEmpty() && !layers.equals(hidden)) {
      throw new BadInputException(
          init + " has hidden layers " + hidden + ", not " + layers + ": leave --layers out.");
    }
    if (shares != null || (schedule.pretrainEpochs != null && schedule.pretrainEpochs > 0)) {
      listener.warning("--init skips pretraining, so --shares and --pretrain-epochs do nothing.");
    }
    if (pretrainRateScale != null) {
      listener.warning("--init skips pretraining, so --pretrain-rate-scale does nothing.");
    }
    return Trainer.from(initial);
  }

  private Trainer configure(Trainer trainer) {
    ifSet(shares, trainer::shares);
    ifSet(schedule.pretrainEpochs, trainer::pretrainEpochs);
    ifSet(pretrainRateScale, trainer::pretrainRateScale);
    ifSet(schedule.epochs, trainer::epochs);
    ifSet(predictorEpochs, trainer::predictorEpochs);
    ifSet(batchSize, trainer::batchSize);
    ifSet(chains, trainer::chains);
    ifSet(gibbsSteps, trainer::gibbsSteps);
    ifSet(meanFieldSteps, trainer::meanFieldSteps);
    ifSet(learningRate, trainer::learningRate);
    ifSet(weightDecay, trainer::weightDecay);
    return trainer.recipe(schedule.recipe);
  }

  private static <T> void ifSet(@Nullable T value, Consumer<T> setter) {
    if (value != null) {
      setter.accept(value);
    }
  }
}
