package org.deepboltzmann.model;

import java.util.List;

/** How well the targets of some rows were predicted. */
public sealed interface PredictionScore {
  /** The rows whose target is known. */
  int rows();

  /** How many rows of one label were given a label. */
  record Count(String actual, String predicted, int rows) {}

  /**
   * Of labels. A row whose label the predictor has never seen counts as wrong.
   *
   * @param labels the predictor's, and then any that it has never seen
   * @param counts those that are not 0
   * @param logLoss the mean of −ln p(label), over the rows whose label it has seen
   */
  record OfLabels(List<String> labels, List<Count> counts, double logLoss)
      implements PredictionScore {
    public OfLabels {
      labels = List.copyOf(labels);
      counts = List.copyOf(counts);
    }

    @Override
    public int rows() {
      return counts.stream().mapToInt(Count::rows).sum();
    }

    public int errors() {
      return counts.stream()
          .filter(count -> !count.actual().equals(count.predicted()))
          .mapToInt(Count::rows)
          .sum();
    }

    public double accuracy() {
      return (rows() - errors()) / (double) rows();
    }

    /** A row for each actual label, and a column for each predicted one. */
    public int[][] confusion() {
      int[][] matrix = new int[labels.size()][labels.size()];
      for (Count count : counts) {
        matrix[labels.indexOf(count.actual())][labels.indexOf(count.predicted())] = count.rows();
      }
      return matrix;
    }
  }

  /**
   * Of numbers.
   *
   * @param r2 the share of the rows' variance that is explained; NaN if they have none
   */
  record OfNumbers(int rows, double r2, double rmse) implements PredictionScore {}
}
