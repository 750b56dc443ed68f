package org.deepboltzmann.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.internal.io.AtomicFile;
import org.deepboltzmann.internal.tensors.Digest;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.report.RunReport;
import org.deepboltzmann.train.Metric;
import org.deepboltzmann.train.Trainer;
import org.deepboltzmann.train.Training;

/**
 * One run of a sweep: training, then scoring, each from wherever its folder says that it stands.
 */
record SweepRun(Sweep.Run run, Path folder, Split split, Engine engine, Listener listener) {
  static final String SCORE_NAME = "score.json";
  static final String HELD_OUT_NAME = "held-out.txt";

  private static final int CURVE_POINTS = 100;

  Ranking.Entry complete(Evaluator evaluator) {
    // Of a finished run, the trainer only checks that its data and settings are still these.
    Training training =
        split
            .trainer()
            .seed(run.seed())
            .folder(folder, Trainer.Existing.RESUME)
            .listener(listener)
            .run(split.data.encoding(), split.training, engine);
    if (!training.alreadyFinished() || !RunReport.isCurrent(folder)) {
      if (split.heldOut.length > 0) {
        write(
            HELD_OUT_NAME,
            Arrays.stream(split.heldOut).mapToObj(row -> (row + 1) + "\n").collect(joining()));
      }
      new RunReport(training, engine, listener)
          .write(run.candidate() + ", seed " + run.seed(), split.training, folder);
    }
    Ranking.Score score = score(training.model(), evaluator);
    return new Ranking.Entry(
        run.candidate(), run.seed(), run.folder(), score, training.warnings(), curve(training));
  }

  private Ranking.Score score(Dbm model, Evaluator given) {
    Ranking.Terms terms = split.terms(model.encoding());
    boolean exact =
        given.exact() || (given.thrifty() && Evaluator.enumeratesQuickly(model, terms.rows()));
    Evaluator evaluator = given.exact(exact).listener(listener);
    String question = String.join(" ", Digest.of(model), terms.digest(), method(evaluator));
    return kept(question, terms)
        .orElseGet(() -> keep(question, terms, evaluator.evaluate(model, split.scored, engine)));
  }

  private static String method(Evaluator e) {
    return e.exact()
        ? "exact"
        : "ais" + List.of(e.temperatures(), e.chains(), e.reverse(), e.thrifty(), e.seed());
  }

  /** The figure that was found before, if it is of the same model and rows, by the same method. */
  private Optional<Ranking.Score> kept(String question, Ranking.Terms terms) {
    try {
      Json json = Json.parse(SCORE_NAME, Files.readString(folder.resolve(SCORE_NAME)));
      return Optional.of(
              new Ranking.Score(
                  json.get("log_prob").number(),
                  json.get("log_prob_kind").oneOf(Likelihood.Kind.values(), Likelihood.Kind::label),
                  terms,
                  json.get("warnings").list(Json::text)))
          .filter(score -> json.get("of").text().equals(question));
    } catch (IOException | BadInputException absentOrDamaged) {
      return Optional.empty();
    }
  }

  private Ranking.Score keep(String question, Ranking.Terms terms, Likelihood likelihood) {
    // The mean-field bound would count against a deep model, beside an RBM.
    double figure = likelihood.logProbTight().orElse(likelihood.logProb());
    ObjectNode json = Json.object().put("of", question).put("log_prob", figure);
    json.put("log_prob_kind", likelihood.kind().label());
    json.set("warnings", Json.tree(likelihood.warnings()));
    write(SCORE_NAME, json.toPrettyString() + "\n");
    return new Ranking.Score(figure, likelihood.kind(), terms, likelihood.warnings());
  }

  private void write(String name, String text) {
    AtomicFile.write(folder.resolve(name), out -> out.write(text.getBytes(UTF_8)));
  }

  private static List<Ranking.Point> curve(Training training) {
    List<Metric> tuning =
        training.history().stream().filter(m -> m.stage().equals(Metric.FINE_TUNING)).toList();
    int count = Math.min(tuning.size(), CURVE_POINTS);
    return IntStream.range(0, count)
        .map(i -> (int) (i * (tuning.size() - 1L) / Math.max(1, count - 1)))
        .mapToObj(tuning::get)
        .map(point -> new Ranking.Point(point.epoch(), point.train()))
        .toList();
  }
}
