package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.RowWriter;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.data.TargetReader;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.infer.Predictions;
import org.deepboltzmann.infer.Scorer;
import org.deepboltzmann.internal.format.Sink;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.PredictionScore;
import org.deepboltzmann.model.Target;
import org.deepboltzmann.model.Targets;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Predict each row's target.",
    footer = "%nIf the file has the target, it is used only to score the predictions.")
final class PredictCommand extends ModelCommand {
  @Parameters(index = "1", paramLabel = "DATA", description = "The rows; cells may be missing.")
  String dataFile = "";

  @Option(names = "--out", required = true, paramLabel = "FILE", description = ROWS)
  Path out = Path.of("");

  @Option(names = "--probabilities", description = "Add each label's probability.")
  boolean probabilities;

  @Option(
      names = "--labels",
      paramLabel = "FILE",
      description = "The true targets, a row each, to score the predictions by.")
  @Nullable String labels;

  @Override
  void run() throws IOException {
    Source source = outputs.data(dataFile);
    Source apart = labels == null ? null : outputs.data(labels);
    Dbm model = readModel();
    Target target = Predictions.predictor(model).target();
    outputs.checkRows(out);
    if (probabilities && !target.isLabel()) {
      throw Refusal.of(
          "%s is a number, so it has no --probabilities: train with --categorical to make it a"
              + " label.",
          Refusal.quote(target.column().name()));
    }
    if (probabilities && !new Sink(out, 0).holdsText()) {
      console.warning(out + " holds the predictions alone: write a .csv file for probabilities.");
    }
    Dataset data = read(source, model.encoding(), target);
    Optional<Scorer> scorer = truth(data, apart, model, target).map(t -> new Scorer(target, t));
    try (RowWriter rows = RowWriter.predictions(out, data, model, probabilities);
        Engine engine = engines.open(console)) {
      Predictions.stream(
          model,
          data.rows(),
          engine,
          console,
          block -> {
            for (int row = 0; row < block.count(); row++) {
              rows.write(block.outputs(row));
            }
            scorer.ifPresent(some -> some.add(block));
          });
      rows.commit();
      int count = data.rows().count();
      result.put("out", out.toString()).put("rows", count).put("target", target.column().name());
      result.put("backend", engine.name());
      console.print("Wrote the predictions for %s to %s.", Console.count(count, "row"), out);
    }
    scorer.flatMap(Scorer::score).ifPresent(score -> show(score, target));
  }

  private void show(PredictionScore score, Target target) {
    if (score instanceof PredictionScore.OfLabels given
        && given.labels().size() > target.outputs()) {
      Refusal.warn(
          console,
          "The predictor has never seen %s: rows with such a label count as wrong, and are left out"
              + " of the log-loss.",
          Refusal.list(given.labels().subList(target.outputs(), given.labels().size())));
    }
    ScoreDisplay.show(score, result, console);
  }

  /** A file with no names may have the target and lack the left-out columns, as samples do. */
  private Dataset read(Source source, Encoding model, Target target) {
    Encoding inputs = target.inputs(model);
    try {
      return reading.readOpenly(source, inputs, console);
    } catch (BadInputException refusal) {
      List<Column> modelled = model.modelled();
      if (target.place() == Target.APART || modelled.size() == model.columns().size()) {
        throw refusal;
      }
      Encoding bare =
          Encoding.of(modelled, model.header(), List.of(), model.thresholded())
              .withMissing(model.missing());
      Target within = new Target(target.column(), modelled.indexOf(target.column()));
      try {
        return reading.readOpenly(source, within.inputs(bare), console);
      } catch (BadInputException e) {
        throw refusal;
      }
    }
  }

  /** A column that is not used must not stand in the way of the predictions. */
  private Optional<Targets> truth(Dataset data, @Nullable Source apart, Dbm model, Target target) {
    TargetReader reader = new TargetReader(data, reading.options(), console);
    if (apart != null) {
      return Optional.of(reader.inFile(apart, target));
    }
    try {
      return reader.inData(model.encoding(), target);
    } catch (BadInputException e) {
      console.warning("The predictions are not scored. " + e.message().spell(FlagNames::of));
      return Optional.empty();
    }
  }
}
