package org.deepboltzmann;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.deepboltzmann.model.Units.Kind;
import org.deepboltzmann.model.Units.Segment;

/** Tiny models, and sums over every state of every unit, which share no code with the product's. */
public final class Tiny {
  /** Two binary units and a softmax group of three. */
  public static final Units DISCRETE =
      new Units(List.of(new Segment(Kind.BINARY, 0, 2), new Segment(Kind.SOFTMAX, 2, 5)));

  /** A Gaussian unit, a binary one and a softmax group of three. */
  public static final Units MIXED =
      new Units(
          List.of(
              new Segment(Kind.GAUSSIAN, 0, 1),
              new Segment(Kind.BINARY, 1, 2),
              new Segment(Kind.SOFTMAX, 2, 5)));

  /** The trapezoid rule at this spacing integrates a unit Gaussian to about 1e-8. */
  private static final double GRID = 1;

  private Tiny() {}

  public static Dbm model(long seed, double deviation, Units visible, int... hidden) {
    Random random = new Random(seed);
    List<float[]> weights = new ArrayList<>();
    List<float[]> biases = new ArrayList<>(List.of(normals(random, visible.count(), 0.5)));
    int below = visible.count();
    for (int size : hidden) {
      weights.add(normals(random, below * size, deviation));
      biases.add(normals(random, size, 0.5));
      below = size;
    }
    return Dbm.of(Encoding.of(visible), weights, biases);
  }

  public static float[] normals(Random random, int count, double deviation) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) (deviation * random.nextGaussian());
    }
    return values;
  }

  /** Noisy copies of two opposite patterns. */
  public static Rows clusters(long seed, int rows, int columns) {
    Random random = new Random(seed);
    float[] values = new float[rows * columns];
    for (int cell = 0; cell < values.length; cell++) {
      boolean pattern = (cell / columns + cell % columns) % 2 == 0;
      values[cell] = pattern == random.nextDouble() < 0.9 ? 1 : 0;
    }
    return Rows.of(Units.binary(columns), values);
  }

  public static Rows rows(Units units, List<float[]> rows) {
    float[] values = new float[rows.size() * units.count()];
    for (int row = 0; row < rows.size(); row++) {
      System.arraycopy(rows.get(row), 0, values, row * units.count(), units.count());
    }
    return Rows.of(units, values);
  }

  /** Every state of a layer, with Gaussian units on a grid. */
  public static List<float[]> states(Units units) {
    List<float[]> states = List.of(new float[units.count()]);
    for (Segment segment : units.segments()) {
      if (segment.kind() == Kind.SOFTMAX) {
        List<float[]> longer = new ArrayList<>();
        for (int unit = segment.start(); unit < segment.end(); unit++) {
          longer.addAll(with(states, unit, 1, 1));
        }
        states = longer;
        continue;
      }
      boolean binary = segment.kind() == Kind.BINARY;
      for (int unit = segment.start(); unit < segment.end(); unit++) {
        states = with(states, unit, binary ? 0 : -14, binary ? 1 : 14);
      }
    }
    return states;
  }

  public static double logZ(Dbm model) {
    return logSum(states(model.units(0)), visible -> logPStar(model, visible));
  }

  public static double logPStar(Dbm model, float[] visible) {
    double quadratic = 0;
    for (Segment segment : model.units(0).segments()) {
      for (int unit = segment.start(); unit < segment.end(); unit++) {
        quadratic += segment.kind() == Kind.GAUSSIAN ? Math.pow(visible[unit], 2) / 2 : 0;
      }
    }
    return upwards(model, 0, visible) - quadratic;
  }

  public static double logSum(List<float[]> states, ToDoubleFunction<float[]> term) {
    double[] terms = states.stream().mapToDouble(term).toArray();
    double largest = Arrays.stream(terms).max().orElseThrow();
    return largest + Math.log(Arrays.stream(terms).map(t -> Math.exp(t - largest)).sum());
  }

  private static double upwards(Dbm model, int layer, float[] state) {
    float[] bias = model.biases(layer);
    double own = 0;
    for (int unit = 0; unit < state.length; unit++) {
      own += (double) bias[unit] * state[unit];
    }
    if (layer == model.depth()) {
      return own;
    }
    float[] weights = model.weights(layer);
    ToDoubleFunction<float[]> term =
        above -> {
          double sum = upwards(model, layer + 1, above);
          for (int cell = 0; cell < weights.length; cell++) {
            sum += (double) weights[cell] * state[cell / above.length] * above[cell % above.length];
          }
          return sum;
        };
    return own + logSum(states(model.units(layer + 1)), term);
  }

  private static List<float[]> with(List<float[]> states, int unit, double from, double to) {
    List<float[]> longer = new ArrayList<>();
    for (double value = from; value <= to; value += GRID) {
      for (float[] state : states) {
        float[] copy = state.clone();
        copy[unit] = (float) value;
        longer.add(copy);
      }
    }
    return longer;
  }
}
