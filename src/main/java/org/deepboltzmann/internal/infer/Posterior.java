package org.deepboltzmann.internal.infer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/** Mean field run to convergence over a data set, one block of rows at a time. */
public final class Posterior {
  /** The most rows in a block. */
  public static final int BLOCK = 200;

  private static final int SWEEPS_PER_ROUND = 10;
  private static final int MAX_ROUNDS = 20;
  private static final float TOLERANCE = 1e-4f;

  private final Rows rows;
  private final int blockSize;
  private final MeanField meanField;
  private final Program start;
  private final Program round;
  private final Program fill;
  private final List<Matrix> rebuilt;
  private final Program rebuild;
  private boolean rowByRow;

  /** What to do with a block, while {@link #meanField} holds it in its first {@code count} rows. */
  @FunctionalInterface
  public interface Visitor {
    void visit(int firstRow, int count);
  }

  /** With a site, probabilities in the rows are replaced by draws. */
  public Posterior(Network network, Rows rows, @Nullable Site draw, Scope scope) {
    requireMatch(network, rows);
    RowStore store = scope.own(scope.engine().rowStore(rows));
    MeanField field = new MeanField(network, store, Math.min(BLOCK, rows.count()), scope);
    this.rows = rows;
    this.blockSize = field.means().get(0).rows();
    this.meanField = field;
    this.fill = scope.program(field::fillGaps);
    Matrix visible = scope.matrix(blockSize, network.size(0));
    this.rebuilt = Stream.concat(Stream.of(visible), field.hidden().stream()).toList();
    this.rebuild =
        scope.program(
            () -> scope.engine().update(network.conditional(0, field.means()).withMeans(visible)));
    this.round = scope.program(() -> field.sweep(SWEEPS_PER_ROUND));
    this.start =
        scope.program(
            () -> {
              field.observe(draw);
              field.passUpward();
            });
  }

  /**
   * Has each row stop where it converges, so that its result owes nothing to its block's others.
   */
  public Posterior rowByRow() {
    rowByRow = true;
    return this;
  }

  static void requireMatch(Network network, Rows rows) {
    Refusal.unless(rows.count() > 0, "The data has no rows.");
    Refusal.unless(
        rows.units().equals(network.units().get(0)),
        "The data's columns (%s units) are not of the number and kinds that the model has (%s"
            + " units): read the data with the model's encoding.",
        rows.units().count(),
        network.size(0));
  }

  public MeanField meanField() {
    return meanField;
  }

  public int blockSize() {
    return blockSize;
  }

  /** One layer's values for the first {@code count} rows of the current block. */
  public float[] read(int layer, int count) {
    Matrix means = meanField.means().get(layer);
    return Arrays.copyOf(means.read(), count * means.columns());
  }

  /** Infers each block in turn. A short last block is padded with copies of its last row. */
  public void forEachBlock(long seed, String task, Listener listener, Visitor visitor) {
    for (int first = 0; first < rows.count(); first += blockSize) {
      Pacer.checkCancelled(listener);
      int count = infer(seed, first);
      visitor.visit(first, count);
      listener.progress(task, (long) first + count, rows.count());
    }
  }

  /** Infers the block that starts at this row, and counts its rows. */
  public int infer(long seed, int first) {
    int last = Math.min(first + blockSize, rows.count()) - 1;
    int[] batch = IntStream.range(first, first + blockSize).map(r -> Math.min(r, last)).toArray();
    Schedule schedule = Schedule.batch(seed, first / blockSize, batch);
    start.run(schedule);
    if (!meanField.exact()) {
      converge(schedule);
    }
    return last + 1 - first;
  }

  /** Infers the current block again, from these {@link Points} of the hidden layers. */
  public void settleFrom(float[][] hidden) {
    Points.write(meanField.hidden(), hidden);
    fill.run(Schedule.plain(0, 0, 1));
    converge(Schedule.plain(0, 0, 1));
  }

  /** The block's first rows as {@link Points}, with what their hidden units make of their cells. */
  public float[][] reconstructions(int count) {
    rebuild.run(Schedule.plain(0, 0, 1));
    return Points.read(rebuilt, count);
  }

  /** The posteriors of a few rows, as {@link Points}. */
  public static List<float[]> points(Dbm model, Rows rows, Engine engine, Listener listener) {
    List<float[]> points = new ArrayList<>();
    try (Scope scope = new Scope(engine)) {
      Posterior posterior = new Posterior(Network.load(model, scope), rows, null, scope);
      posterior.forEachBlock(
          0,
          "",
          Pacer.quiet(listener),
          (first, n) -> Collections.addAll(points, Points.read(posterior.meanField.means(), n)));
    }
    return points;
  }

  /** The first hidden layer touches the visible one and all above, so it shows any change. */
  private void converge(Schedule schedule) {
    Matrix watched = meanField.means().get(1);
    List<Matrix> open = meanField.present() == null ? meanField.hidden() : meanField.means();
    Map<Integer, float[]> stopped = new HashMap<>();
    float[] before = watched.read();
    for (int rounds = 0; rounds < MAX_ROUNDS; rounds++) {
      round.run(schedule);
      float[] after = watched.read();
      // The layers above still move in the first round, even if this one does not.
      int[] still = rounds == 0 ? new int[0] : still(before, after, stopped.keySet());
      if (stopped.size() + still.length == blockSize) {
        break;
      }
      if (rowByRow && still.length > 0) {
        float[][] points = Points.read(open, blockSize);
        Arrays.stream(still).forEach(row -> stopped.put(row, points[row]));
      }
      before = after;
    }
    if (!stopped.isEmpty()) {
      float[][] points = Points.read(open, blockSize);
      stopped.forEach((row, point) -> points[row] = point);
      Points.write(open, points);
    }
  }

  /** The rows, besides those that have stopped, in which no unit has moved. */
  private int[] still(float[] before, float[] after, Set<Integer> stopped) {
    int units = before.length / blockSize;
    IntStream.Builder still = IntStream.builder();
    for (int row = 0; row < blockSize; row++) {
      int cell = row * units;
      while (cell < (row + 1) * units && Math.abs(after[cell] - before[cell]) < TOLERANCE) {
        cell++;
      }
      if (cell == (row + 1) * units && !stopped.contains(row)) {
        still.add(row);
      }
    }
    return still.build().toArray();
  }
}
