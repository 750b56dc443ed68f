package org.deepboltzmann.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.deepboltzmann.model.PredictionScore;
import org.deepboltzmann.model.PredictionScore.Count;

/** A score of predictions as rows of cells, for a page or a terminal. */
public final class ScoreTables {
  /** With more labels than this, only so many of the commonest mistakes are listed. */
  private static final int MOST_LABELS = 25;

  private ScoreTables() {}

  /** A name and a value in each row. */
  public static List<List<String>> figures(PredictionScore score) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Rows scored", Integer.toString(score.rows())));
    if (score instanceof PredictionScore.OfLabels labels) {
      rows.add(
          List.of(
              "Accuracy",
              Page.format("%.2f%% (%d wrong)", 100 * labels.accuracy(), labels.errors())));
      rows.add(List.of("Log-loss", Page.figure("%.4f", labels.logLoss())));
    } else if (score instanceof PredictionScore.OfNumbers numbers) {
      rows.add(List.of("R²", Page.figure("%.4f", numbers.r2())));
      rows.add(List.of("RMSE", Page.figure("%.5g", numbers.rmse())));
    }
    return rows;
  }

  /** The confusion matrix under its header, if the target is a label. */
  public static Optional<List<List<String>>> confusion(PredictionScore score) {
    if (!(score instanceof PredictionScore.OfLabels given)) {
      return Optional.empty();
    }
    List<String> labels = given.labels();
    List<List<String>> rows = new ArrayList<>();
    if (labels.size() > MOST_LABELS) {
      rows.add(List.of("Actual", "Mistaken for", "Rows"));
      given.counts().stream()
          .filter(count -> !count.actual().equals(count.predicted()))
          .sorted(Comparator.comparingInt(Count::rows).reversed())
          .limit(MOST_LABELS)
          .forEach(c -> rows.add(List.of(c.actual(), c.predicted(), Integer.toString(c.rows()))));
      return Optional.of(rows);
    }
    rows.add(Stream.concat(Stream.of("Actual \\ predicted"), labels.stream()).toList());
    int[][] matrix = given.confusion();
    for (int actual = 0; actual < matrix.length; actual++) {
      Stream<String> counts = Arrays.stream(matrix[actual]).mapToObj(Integer::toString);
      rows.add(Stream.concat(Stream.of(labels.get(actual)), counts).toList());
    }
    return Optional.of(rows);
  }
}
