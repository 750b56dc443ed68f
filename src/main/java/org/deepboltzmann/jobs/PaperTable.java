package org.deepboltzmann.jobs;

import java.util.List;
import org.deepboltzmann.model.BadInputException;
import org.jspecify.annotations.Nullable;

/** Salakhutdinov and Hinton's (2012) results: lower bounds on the mean log-probability, in nats. */
public enum PaperTable {
  /** Table 1, and its two-layer Deep Belief Network. */
  MNIST,
  /** Table 2, on the hidden activities of a Gaussian-binary RBM. */
  NORB;

  /** The name of the Deep Belief Network's row. */
  public static final String BELIEF_NETWORK = "dbn";

  /**
   * One row as published. A figure that the paper does not give is null.
   *
   * @param name the year of the pretraining scheme and the depth, such as {@code 2012-2}
   * @param shares empty for the Deep Belief Network
   */
  public record Row(
      String name,
      List<Integer> layers,
      String shares,
      @Nullable Double pretrainedTrain,
      @Nullable Double pretrainedTest,
      @Nullable Double fineTunedTrain,
      double fineTunedTest) {}

  public List<Row> rows() {
    List<Integer> two = this == MNIST ? List.of(500, 1000) : List.of(1000, 2000);
    List<Integer> three = this == MNIST ? List.of(500, 500, 1000) : List.of(1000, 1000, 2000);
    return this == MNIST
        ? List.of(
            new Row("2009-2", two, "1/2,1/2", -113.32, -114.32, -83.61, -84.62),
            new Row("2012-2", two, "1/3,2/3", -107.89, -108.65, -82.83, -83.43),
            new Row("2009-3", three, "1/2,1/4,1/4", -116.74, -117.38, -84.49, -85.10),
            new Row("2012-3", three, "1/3,1/3,1/3", -107.12, -107.65, -82.34, -83.02),
            new Row(BELIEF_NETWORK, two, "", null, null, null, -85.97))
        : List.of(
            new Row("2009-2", two, "1/2,1/2", -640.94, -643.87, -598.13, -601.76),
            new Row("2012-2", two, "1/3,2/3", -633.21, -636.65, -593.76, -597.23),
            new Row("2009-3", three, "1/2,1/4,1/4", -641.87, -645.06, -598.98, -602.84),
            new Row("2012-3", three, "1/3,1/3,1/3", -632.75, -635.14, -592.87, -596.11));
  }

  /** The named rows, in the table's order; all of them if none is named. */
  public List<Row> rows(List<String> names) {
    List<String> known = rows().stream().map(Row::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw new BadInputException(
            "The table has no row '" + name + "': choose from " + String.join(", ", known) + ".");
      }
    }
    return rows().stream().filter(row -> names.isEmpty() || names.contains(row.name())).toList();
  }
}
