package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;

/** The mean and the deviation across rows of each of some units. */
public final class Moments {
  /** A hidden unit that deviates less says nothing of a row. */
  private static final double IDLE = 0.05;

  private final double[] sums;
  private final double[] squares;
  private int rows;

  Moments(int units) {
    sums = new double[units];
    squares = new double[units];
  }

  /** Those of each of a model's layers, by mean field. */
  public static List<Moments> ofLayers(Dbm model, Rows rows, Scope scope, Listener listener) {
    List<Moments> moments = new ArrayList<>();
    model.sizes().forEach(size -> moments.add(new Moments(size)));
    Settling.Visitor add =
        (first, count, layers) -> {
          for (int l = 0; l < layers.size(); l++) {
            moments.get(l).add(layers.get(l).read(), count);
          }
        };
    Settling.forEachBlock(model, rows, scope, "", listener, add);
    return moments;
  }

  /** Takes the first rows of a row-major block. */
  void add(float[] block, int count) {
    for (int row = 0; row < count; row++) {
      for (int unit = 0; unit < sums.length; unit++) {
        double value = block[row * sums.length + unit];
        sums[unit] += value;
        squares[unit] += value * value;
      }
    }
    rows += count;
  }

  double mean(int unit) {
    return sums[unit] / rows;
  }

  double deviation(int unit) {
    return Math.sqrt(Math.max(0, squares[unit] / rows - mean(unit) * mean(unit)));
  }

  /** The units that are not idle. */
  public List<Integer> varying() {
    return IntStream.range(0, sums.length).filter(unit -> deviation(unit) > IDLE).boxed().toList();
  }
}
