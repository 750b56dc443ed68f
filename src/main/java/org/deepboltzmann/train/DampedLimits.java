package org.deepboltzmann.train;

import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Units;

/** Where the {@link Recipe#DAMPED damped} recipe's high rate is safe. */
final class DampedLimits {
  /** More tells of clusters, which fast learning sharpens until chains cannot cross them. */
  private static final double MOST_SPREAD = 6;

  /** In denser rows, a high rate gathers more noise than it learns. */
  private static final double MOST_DENSITY = 0.2;

  /** Twice MNIST's. A step's effect on a unit's input grows with the cells that are on. */
  private static final double MOST_CELLS_ON = 200;

  private static final int FEWEST_IN_A_PHASE = 100;

  private DampedLimits() {}

  /** Refuses data of a kind for which the recipe has no settings. */
  static void requireKind(boolean large, Rows data) {
    Units units = data.units();
    int binary = binary(units);
    Refusal.unless(
        large && binary == units.count(),
        "The damped recipe needs 10,000 training rows or more, of 256 columns or more, all binary"
            + " or grey pixels. This run has %s rows, of %s binary columns and %s other units: use"
            + " the default recipe.",
        data.count(),
        binary,
        units.count() - binary);
  }

  private static int binary(Units units) {
    return units.segments().stream()
        .filter(segment -> segment.kind() == Units.Kind.BINARY)
        .mapToInt(segment -> segment.end() - segment.start())
        .sum();
  }

  /**
   * Refuses a run that the recipe's own rate could ruin.
   *
   * @param settled whether each layer is first pretrained at length
   */
  static void requireStable(Stage stage, boolean settled, double spread, Rows data) {
    double present = Spread.present(data);
    require(
        spread <= MOST_SPREAD * present * present, "rows that vary together as strongly as these");
    require(
        Spread.density(data) <= Math.min(MOST_DENSITY, MOST_CELLS_ON / data.units().count()),
        "rows with so many cells on");
    require(
        settled,
        Message.of(
            "a run with %s, or with %s too few for 2,000 steps a layer",
            Setting.INITIAL_MODEL, Setting.PRETRAIN_EPOCHS));
    require(
        Math.min(stage.batchSize(), stage.negative().chains()) >= FEWEST_IN_A_PHASE,
        "a step of under 100 rows or chains");
  }

  private static void require(boolean fine, Object what) {
    Refusal.unless(
        fine,
        "The damped recipe's rate is too high for %s: use the default recipe, or a lower %s.",
        what,
        Setting.LEARNING_RATE);
  }
}
