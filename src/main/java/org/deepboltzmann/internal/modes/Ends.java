package org.deepboltzmann.internal.modes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.MeanFieldBound;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Points;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;

/**
 * The fixed points of mean field for a block of rows, from the upward pass and from the modes. Each
 * one's bound estimates the log-weight of its mode, given the row's cells.
 */
public final class Ends {
  /** What a search is worth when no annealing follows, as a number of temperatures. */
  private static final int EFFORT = 2000;

  private static final int MOST_STARTS = 24;

  /** A model of up to so many weights can afford more starts. */
  private static final int FEW_WEIGHTS = 5000;

  /** Ends are alike if no hidden unit differs by this much. */
  private static final float ALIKE = 0.25f;

  /** An end that is so many nats below the best is dropped. */
  private static final double NEGLIGIBLE = 7;

  /** A fixed point's hidden layers, end to end, and its bound. */
  @SuppressWarnings("ArrayRecordComponent")
  public record End(float[] hidden, double bound) {}

  /** All that a search depends on, besides a model that keeps its chains. */
  private record Search(boolean fine, String engine, boolean tensorCores) {}

  /** A table that comes in parts would otherwise spend most of its time on the same search. */
  private static final Map<Dbm, Map<Search, List<float[]>>> FOUND =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Dbm model;
  private final Posterior posterior;
  private final List<float[]> centres;
  private final MeanFieldBound bound;

  /** The rows help to find the modes only if the model keeps no chains. */
  public Ends(
      Dbm model, Network network, Posterior posterior, Rows rows, Listener listener, Scope scope) {
    this.model = model;
    this.posterior = posterior;
    this.bound = new MeanFieldBound(model, network, posterior.meanField(), scope);
    List<float[]> found = List.of();
    if (!posterior.meanField().exact()) {
      // An end stands for one cluster, so two that were joined would count as one of them.
      boolean fine =
          posterior.meanField().present() != null && network.weightCount() <= FEW_WEIGHTS;
      found = centres(model, rows, fine, listener, scope.engine());
    }
    this.centres = found.size() == 1 ? List.of() : found.stream().limit(MOST_STARTS).toList();
  }

  private static List<float[]> centres(
      Dbm model, Rows rows, boolean fine, Listener listener, Engine engine) {
    ModeSearch search = new ModeSearch(model, EFFORT, 0, listener);
    Rows help = model.chainCount() > 0 ? null : rows;
    Supplier<List<float[]>> find =
        () -> (fine ? search.findFinely(help, engine) : search.find(help, engine)).centres();
    return help != null
        ? find.get()
        : FOUND
            .computeIfAbsent(model, first -> new ConcurrentHashMap<>())
            .computeIfAbsent(
                new Search(fine, engine.name(), engine.usesTensorCores()), first -> find.get());
  }

  /**
   * For each of the block's first {@code count} rows, its distinct ends that matter, best first.
   */
  public List<List<End>> of(int count) {
    List<List<End>> ends = new ArrayList<>();
    IntStream.range(0, count).forEach(row -> ends.add(new ArrayList<>()));
    collect(ends);
    if (posterior.meanField().present() != null) {
      for (float[] centre : centres) {
        posterior.settleFrom(new float[][] {hidden(centre)});
        collect(ends);
      }
    } else if (!centres.isEmpty()) {
      // A whole row lies plainly nearest to one mode.
      List<float[]> visible = centres.stream().map(c -> Arrays.copyOf(c, model.size(0))).toList();
      posterior.settleFrom(
          Arrays.stream(Points.read(posterior.meanField().means().subList(0, 1), count))
              .map(row -> hidden(centres.get(Points.nearest(visible, row))))
              .toArray(float[][]::new));
      collect(ends);
    }
    for (List<End> row : ends) {
      row.sort(Comparator.comparingDouble(end -> -end.bound()));
      double best = row.get(0).bound();
      row.removeIf(end -> end.bound() < best - NEGLIGIBLE);
    }
    return ends;
  }

  private float[] hidden(float[] point) {
    return Arrays.copyOfRange(point, model.size(0), point.length);
  }

  private void collect(List<List<End>> ends) {
    double[] bounds = centres.isEmpty() ? new double[ends.size()] : bound.whole(ends.size());
    float[][] points = Points.read(posterior.meanField().hidden(), ends.size());
    for (int row = 0; row < points.length; row++) {
      float[] point = points[row];
      if (ends.get(row).stream().noneMatch(end -> alike(end.hidden(), point))) {
        ends.get(row).add(new End(point, bounds[row]));
      }
    }
  }

  private static boolean alike(float[] a, float[] b) {
    return IntStream.range(0, a.length).allMatch(unit -> Math.abs(a[unit] - b[unit]) < ALIKE);
  }
}
