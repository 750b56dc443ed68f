package org.deepboltzmann.cli;

import static org.deepboltzmann.cli.SeedSummary.nats;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.jobs.PaperTable;
import org.deepboltzmann.jobs.RateSearch;
import org.deepboltzmann.jobs.Reproduce;
import org.deepboltzmann.jobs.Reproduction;
import org.deepboltzmann.jobs.Reproduction.Bounds;
import org.deepboltzmann.jobs.Reproduction.Result;
import org.deepboltzmann.jobs.Reproduction.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "The paper's Table 1 or Table 2.",
    footer =
        "%nThe default is the paper's "
            + Settings.EPOCHS
            + " epochs, a job for a GPU. A repeated command carries on where it stopped.")
final class ReproduceCommand extends Subcommand {
  private static final int MOST_SEEDS = 100;
  private static final List<String> HEADER =
      List.of(
          "Row", "Shares", "Stage", "Train", "Paper", "Test", "Paper", "Test interval", "AIS gap");

  @Parameters(paramLabel = "TABLE", description = "mnist or norb.")
  PaperTable paperTable = PaperTable.MNIST;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The folder of the data's files, or the one above it.")
  Path data = Path.of("");

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "For " + Reproduce.RESULTS_NAME + " and each model's training folder.")
  Path out = Path.of("");

  @Option(
      names = "--rows",
      split = ",",
      paramLabel = "ROW",
      description = "Some of 2009-2, 2012-2, 2009-3, 2012-3 and, for mnist, dbn (default: all).")
  List<String> rows = new ArrayList<>();

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "Give means and ranges over so many seeds, from --seed up.")
  @Nullable Integer seeds;

  @Option(
      names = "--search",
      split = ",",
      paramLabel = "X",
      description = "Factors on pretraining's rates. Each row takes its best on held-out images.")
  List<Double> search = new ArrayList<>();

  @Mixin ScheduleFlags schedule = new ScheduleFlags();

  @Option(names = "--temperatures", paramLabel = "N", description = "AIS's steps" + DEFAULT)
  int temperatures = Evaluator.defaults().temperatures();

  @Mixin EngineFlags engines = new EngineFlags();
  @Mixin SeedFlag seed = new SeedFlag();

  @Override
  void run() throws IOException {
    Settings settings = settings(seed.value);
    if (seeds != null) {
      Refusal.within("--seeds", seeds, 1, MOST_SEEDS);
      Refusal.unless(
          paperTable == PaperTable.MNIST,
          "--seeds is for mnist: under norb, each seed's bounds are of other features.");
    }
    Outputs.checkFolder(out);
    try (Engine engine = engines.open(schedule.tf32, console)) {
      Map<String, Double> scales = search.isEmpty() ? Map.of() : searchRates(settings, engine);
      if (seeds == null) {
        print(Reproduce.run(settings, rows, scales, data, out, engine, console));
      } else {
        printSeeds(runSeeds(seeds, scales, engine));
      }
    } catch (CancellationException e) {
      throw new Failures.Resumable("repeat the command", e);
    }
  }

  private Settings settings(long seedValue) {
    int epochs = Objects.requireNonNullElse(schedule.epochs, Settings.EPOCHS);
    return new Settings(
        paperTable, schedule.recipe, schedule.pretrainEpochs, epochs, temperatures, seedValue);
  }

  private Map<String, Double> searchRates(Settings settings, Engine engine) {
    RateSearch found =
        RateSearch.run(settings, rows, search, data, out.resolve("search"), engine, console);
    SearchSummary summary = new SearchSummary(found);
    summary.addTo(result.putArray("search"));
    console.table(summary.table());
    console.print("");
    return found.best();
  }

  private List<Reproduction> runSeeds(int count, Map<String, Double> scales, Engine engine) {
    List<Reproduction> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long next = seed.value + i;
      console.note("Seed " + next + ".");
      all.add(
          Reproduce.run(
              settings(next), rows, scales, data, out.resolve("seed-" + next), engine, console));
    }
    return all;
  }

  private void printSeeds(List<Reproduction> all) {
    SeedSummary summary = new SeedSummary(all);
    summary.warnings().forEach(console::warning);
    summary.addTo(result.putArray("summary"));
    result.putPOJO("seeds", all.stream().map(Reproduction::asJson).toList());
    console.table(summary.table());
    console.print("");
    console.print("Lower bounds on the test set, in nats. A seed in doubt has an AIS warning.");
    all.get(0).notes().forEach(note -> console.print("%s", note));
    console.print("Each seed's figures: %s in its folder under %s", Reproduce.RESULTS_NAME, out);
  }

  void print(Reproduction reproduction) {
    List<List<String>> table = new ArrayList<>(List.of(HEADER));
    for (Result ours : reproduction.results()) {
      PaperTable.Row paper = ours.paper();
      Bounds pretrained = ours.pretrained();
      if (pretrained != null) {
        table.add(
            row(paper, "pretrained", pretrained, paper.pretrainedTrain(), paper.pretrainedTest()));
      }
      String stage = SeedSummary.lastStage(ours);
      table.add(row(paper, stage, ours.fineTuned(), paper.fineTunedTrain(), paper.fineTunedTest()));
    }
    reproduction.asJson().forEach((key, value) -> result.putPOJO(String.valueOf(key), value));
    console.table(table);
    console.print("");
    console.print("Lower bounds in nats. The gap is log Z by annealing backwards, less forwards.");
    reproduction.notes().forEach(note -> console.print("%s", note));
    console.print("Results: %s", out.resolve(Reproduce.RESULTS_NAME));
  }

  /** One line of the table, marked and warned of if its figures are in doubt. */
  private List<String> row(
      PaperTable.Row paper,
      String stage,
      Bounds ours,
      @Nullable Double train,
      @Nullable Double test) {
    ours.warnings()
        .forEach(warning -> console.warning(paper.name() + ", " + stage + ": " + warning));
    return List.of(
        paper.name(),
        paper.shares(),
        stage,
        nats(ours.train()),
        nats(train),
        nats(ours.test()),
        nats(test),
        nats(ours.testLow()) + " to " + nats(ours.testHigh()),
        nats(ours.gap()),
        ours.warnings().isEmpty() ? "" : "in doubt");
  }
}
