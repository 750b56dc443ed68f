package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.Spacing;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.tensors.Digest;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * Rows that count unequally. Training draws them in proportion to their weights, systematically:
 * each comes within one of its expected number of times. The static methods take any rows, and do
 * for plain ones what they would with no weights.
 */
final class WeightedRows implements Rows {
  private final Rows rows;
  private final double[] weights;
  private final double total;
  private @Nullable Rows evened;

  private WeightedRows(Rows rows, double[] weights) {
    this.rows = rows;
    this.weights = weights;
    this.total = Arrays.stream(weights).sum();
  }

  /** A copy of a user's weights. */
  static double[] checked(double[] weights) {
    for (int row = 0; row < weights.length; row++) {
      if (!(weights[row] >= 0 && Double.isFinite(weights[row]))) {
        throw Refusal.of("Row %d has the weight %s: it must be 0 or more.", row + 1, weights[row]);
      }
    }
    return weights.clone();
  }

  /** The weights as a setting, which a resumed run must repeat. */
  static String digest(@Nullable Rows rows) {
    return rows instanceof WeightedRows weighted ? Digest.of(weighted.weights) : Choices.NOT_SET;
  }

  /** The rows whose weight is not 0. */
  static int[] counting(double[] weights) {
    return IntStream.range(0, weights.length).filter(row -> weights[row] > 0).toArray();
  }

  /** Without the rows of weight 0; and plain, if the others weigh the same. */
  static Rows of(Rows rows, double[] weights) {
    Refusal.unless(
        weights.length == rows.count(),
        "There are %d weights for %d rows: give one for each.",
        weights.length,
        rows.count());
    int[] kept = counting(weights);
    Refusal.unless(kept.length > 0, "Every weight is 0: give some rows more.");
    double most = Arrays.stream(weights).max().orElseThrow();
    double[] relative = Arrays.stream(kept).mapToDouble(row -> weights[row] / most).toArray();
    Rows some = kept.length == weights.length ? rows : rows.select(kept);
    return Arrays.stream(relative).allMatch(w -> w == 1) ? some : new WeightedRows(some, relative);
  }

  /** A row's weight, if the heaviest has 1. */
  static double weight(Rows rows, int row) {
    return rows instanceof WeightedRows weighted ? weighted.weights[row] : 1;
  }

  /** How many rows these are worth, if the heaviest is worth one. */
  static double worth(Rows rows) {
    return rows instanceof WeightedRows weighted ? weighted.total : rows.count();
  }

  /** So many plain rows, spread evenly by weight; with repeats where a weight calls for them. */
  static Rows spread(Rows rows, int count) {
    Rows plain = rows instanceof WeightedRows weighted ? weighted.rows : rows;
    return plain.select(numbers(rows, count));
  }

  /** As many plain rows as there are, to be picked from at random. */
  static Rows spread(Rows rows) {
    if (!(rows instanceof WeightedRows weighted)) {
      return rows;
    }
    if (weighted.evened == null) {
      weighted.evened = spread(rows, rows.count());
    }
    return weighted.evened;
  }

  /** The numbers of the rows that {@link #spread(Rows, int)} gives. */
  static int[] numbers(Rows rows, int count) {
    return rows instanceof WeightedRows weighted
        ? weighted.draw(count, 0.5, row -> row)
        : Spacing.of(rows.count(), count);
  }

  /** An epoch's rows, in a random order. It has as many as there are. */
  static int[] epoch(Rows rows, long seed, int epoch, Site site) {
    int[] order = Philox.permutation(seed, rows.count(), epoch, site);
    if (!(rows instanceof WeightedRows weighted)) {
      return order;
    }
    double offset = Philox.uniform(seed, 0, 0, epoch, site.at(0, 1).code());
    int[] drawn = weighted.draw(order.length, offset, at -> order[at]);
    // A row's repeats lie side by side until they are shuffled again.
    int[] again = Philox.permutation(seed, order.length, epoch, site.at(0, 2));
    return Arrays.stream(again).map(at -> drawn[at]).toArray();
  }

  /** The order with the heavy rows last, so that none is held out: the model would lack it. */
  static int[] heavyLast(Rows rows, int[] order) {
    if (!(rows instanceof WeightedRows weighted)) {
      return order;
    }
    double heavy = weighted.total * Math.max(0.001, 2.0 / order.length);
    return IntStream.concat(
            Arrays.stream(order).filter(row -> weighted.weights[row] <= heavy),
            Arrays.stream(order).filter(row -> weighted.weights[row] > heavy))
        .toArray();
  }

  /** Lays the weights end to end in some order, and takes the rows at equal steps along them. */
  private int[] draw(int count, double offset, IntUnaryOperator order) {
    int[] drawn = new int[count];
    int at = 0;
    double reach = weights[order.applyAsInt(0)];
    for (int i = 0; i < count; i++) {
      while (reach <= (i + offset) * total / count && at + 1 < weights.length) {
        reach += weights[order.applyAsInt(++at)];
      }
      drawn[i] = order.applyAsInt(at);
    }
    return drawn;
  }

  /** The rows keep their weights. */
  @Override
  public Rows select(int[] chosen) {
    double[] theirs = Arrays.stream(chosen).mapToDouble(row -> weights[row]).toArray();
    return new WeightedRows(rows.select(chosen), theirs);
  }

  @Override
  public double number(int row, int firstUnit) {
    return rows.number(row, firstUnit);
  }

  @Override
  public int count() {
    return rows.count();
  }

  @Override
  public Units units() {
    return rows.units();
  }

  @Override
  public Precision precision() {
    return rows.precision();
  }

  @Override
  public boolean hasMissing() {
    return rows.hasMissing();
  }

  @Override
  public void read(int row, float[] into, int offset) {
    rows.read(row, into, offset);
  }
}
