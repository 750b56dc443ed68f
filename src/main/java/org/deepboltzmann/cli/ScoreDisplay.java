package org.deepboltzmann.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.deepboltzmann.model.PredictionScore;
import org.deepboltzmann.report.ScoreTables;

/** A score of predictions, as JSON and as text. */
final class ScoreDisplay {
  private ScoreDisplay() {}

  static void show(PredictionScore score, ObjectNode json, Console console) {
    json.put("scored_rows", score.rows());
    if (score instanceof PredictionScore.OfLabels labels) {
      json.put("accuracy", labels.accuracy()).put("errors", labels.errors());
      json.put("log_loss", labels.logLoss()).putPOJO("labels", labels.labels());
      json.putPOJO("confusion", labels.confusion());
    } else if (score instanceof PredictionScore.OfNumbers numbers) {
      json.put("r2", numbers.r2()).put("rmse", numbers.rmse());
    }
    console.table(ScoreTables.figures(score));
    ScoreTables.confusion(score)
        .ifPresent(
            table -> {
              console.print("");
              console.table(table);
            });
  }
}
