package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Predictor;
import org.deepboltzmann.report.RunReport;
import org.deepboltzmann.store.ModelFile;
import org.deepboltzmann.train.Trainer;
import org.deepboltzmann.train.Trainer.Existing;
import org.deepboltzmann.train.Training;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Pretrain, then fine-tune.",
    footer = "%nWhat is not set comes from the recipe and the data's shape.")
final class TrainCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "DATA", description = "Data files, which are joined.")
  List<String> files = new ArrayList<>();

  @Option(names = "--out", required = true, paramLabel = "DIR", description = "The run's folder.")
  Path out = Path.of("");

  @Mixin TrainFlags flags = new TrainFlags();

  @Option(
      names = "--valid",
      paramLabel = "DATA",
      description = "Rows to watch, instead of holding some out.")
  @Nullable String valid;

  @Option(names = "--resume", description = "Carry on from the folder's checkpoint.")
  boolean resume;

  @Mixin EngineFlags engines = new EngineFlags();
  @Mixin SeedFlag seed = new SeedFlag();
  @Mixin Outputs outputs = new Outputs();

  @Override
  void run() throws IOException {
    if (resume && outputs.force) {
      throw new BadInputException("--resume keeps a run and --force replaces it: give one.");
    }
    List<Source> sources = files.stream().map(outputs::data).toList();
    Source watched = valid == null ? null : outputs.data(valid);
    TrainFlags.Setup setup = flags.setUp(outputs, console);
    outputs.checkRun(out, resume);
    try (Engine engine = engines.open(flags.schedule.tf32, console)) {
      Dataset data = setup.read(sources, !resume || !Trainer.resumesUnbinned(out), console);
      Trainer trainer = setup.trainer(data);
      if (watched != null) {
        setup.watch(flags.reading.read(watched, data.encoding(), console));
      }
      Existing existing = resume ? Existing.RESUME : outputs.existing();
      trainer.seed(seed.value).folder(out, existing).listener(console);
      print(train(trainer, data, engine), engine);
    }
  }

  private Training train(Trainer trainer, Dataset data, Engine engine) {
    try {
      Training training = trainer.run(data.encoding(), data.rows(), engine);
      training.warnings().forEach(console::warning);
      if (!training.alreadyFinished() || !RunReport.isCurrent(out)) {
        new RunReport(training, engine, console)
            .write("Training on " + data.name(), data.rows(), out);
      }
      return training;
    } catch (CancellationException e) {
      throw new Failures.Resumable("repeat the command with --resume", e);
    }
  }

  private void print(Training training, Engine engine) {
    Path model = out.resolve(ModelFile.MODEL_NAME);
    boolean drawn = RunReport.isCurrent(out);
    result
        .put("model", model.toString())
        .put("report", drawn ? out.resolve(RunReport.PAGE_NAME).toString() : null)
        .putPOJO("layers", training.model().sizes())
        .put("already_finished", training.alreadyFinished())
        .put("backend", engine.name());
    EvalCommand.put(training.modes(), result);
    if (training.alreadyFinished()) {
      console.print("The run in %s had already finished.", out);
    }
    Optional<Predictor> predictor = training.model().predictor();
    predictor.ifPresent(some -> result.put("target", some.target().column().name()));
    predictor
        .map(Predictor::heldOut)
        .ifPresent(
            score -> {
              console.print("Predictions for held-out rows:");
              ScoreDisplay.show(score, result.putObject("held_out"), console);
              console.print("");
            });
    console.print("Model:  %s", model);
    if (drawn) {
      console.print("Report: %s", out.resolve(RunReport.PAGE_NAME));
    }
  }
}
