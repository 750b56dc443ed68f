package org.deepboltzmann.eval;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.infer.LogWeights;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Units;

/**
 * Exact sums of p* in double precision: every state of one parity of layers is visited, and the
 * other parity is summed out in closed form. The parity with fewer states is the one visited.
 */
final class Enumeration {
  private static final int MAX_BITS = 25;
  private static final int BRIEF_BITS = 12;
  private static final double QUICK_TERMS = 2e8;

  private static final int PARALLEL_FROM = 16;
  private static final int PARALLEL_TO = 10;

  private static final int OFF = -1;

  private final Dbm model;
  private final int lowest;
  private final int parity;
  private final Listener listener;
  private final List<float[]> weights;
  private final List<Units> units;

  /** Each binary unit or softmax group of the visited parity. */
  private final List<Variable> variables = new ArrayList<>();

  /** A variable's layer, and for each of its values the unit that is then on. */
  private record Variable(int layer, List<Integer> choices) {}

  /** Sums over layers {@code lowest} and up: 0 for log Z, 1 for a row's log p*. */
  Enumeration(Dbm model, int lowest, Listener listener) {
    double even = bits(model, lowest + lowest % 2);
    double odd = bits(model, 1);
    if (Math.min(even, odd) > MAX_BITS) {
      throw Refusal.of(
          "This model is too large for exact sums, which need its even or its odd layers to have at"
              + " most %s bits of state and no Gaussian unit: estimate by annealing instead.",
          MAX_BITS);
    }
    this.model = model;
    this.lowest = lowest;
    this.parity = even < odd ? 0 : 1;
    this.listener = listener;
    this.weights = IntStream.range(0, model.depth()).mapToObj(model::weights).toList();
    this.units = IntStream.rangeClosed(0, model.depth()).mapToObj(model::units).toList();
    for (int l = lowest; l <= model.depth(); l++) {
      if (l % 2 == parity) {
        addVariables(l);
      }
    }
  }

  /** Whether log Z takes less time to sum than even a short annealing run would. */
  static boolean isBrief(Dbm model) {
    return Math.min(bits(model, 0), bits(model, 1)) <= BRIEF_BITS;
  }

  /**
   * Whether log Z and so many rows' exact scores take a few seconds at most, as annealing would.
   */
  static boolean isQuick(Dbm model, int rows) {
    double whole = Math.pow(2, Math.min(bits(model, 0), bits(model, 1)));
    double given = model.depth() == 1 ? 0 : Math.pow(2, Math.min(bits(model, 1), bits(model, 2)));
    int units = model.sizes().stream().mapToInt(size -> size).sum();
    return whole <= 1 << MAX_BITS && (whole + rows * given) * units <= QUICK_TERMS;
  }

  /** log Z. */
  double logSum() {
    return sum(biases(), 0, 0);
  }

  /** The log of the sum over the hidden layers, given the visible one, without its own terms. */
  double logSumGiven(double[] visible) {
    double[][] inputs = biases();
    float[] first = weights.get(0);
    for (int i = 0; i < visible.length; i++) {
      for (int j = 0; j < inputs[1].length && visible[i] != 0; j++) {
        inputs[1][j] += visible[i] * first[i * inputs[1].length + j];
      }
    }
    Pacer.checkCancelled(listener);
    return sum(inputs, 0, 0);
  }

  private static double bits(Dbm model, int first) {
    double bits = 0;
    for (int l = first; l <= model.depth(); l += 2) {
      for (Units.Segment segment : model.units(l).segments()) {
        int size = segment.end() - segment.start();
        bits +=
            switch (segment.kind()) {
              case BINARY -> size;
              case SOFTMAX -> Math.log(size) / Math.log(2);
              case GAUSSIAN -> Double.POSITIVE_INFINITY;
            };
      }
    }
    return bits;
  }

  private void addVariables(int layer) {
    for (Units.Segment segment : units.get(layer).segments()) {
      List<Integer> members = IntStream.range(segment.start(), segment.end()).boxed().toList();
      if (segment.kind() == Units.Kind.SOFTMAX) {
        variables.add(new Variable(layer, members));
      } else {
        members.forEach(unit -> variables.add(new Variable(layer, List.of(OFF, unit))));
      }
    }
  }

  private double[][] biases() {
    return IntStream.rangeClosed(0, model.depth())
        .mapToObj(l -> Bound.row(model.biases(l), 0, model.size(l)))
        .toArray(double[][]::new);
  }

  /**
   * The sum over the variables from {@code next} on. The first few are visited on the calling
   * thread, which alone may ask the listener; the next few are divided among threads.
   */
  private double sum(double[][] inputs, int next, double logTerm) {
    int left = variables.size() - next;
    if (left == 0) {
      double total = logTerm;
      for (int l = lowest; l < inputs.length; l++) {
        total += l % 2 == parity ? 0 : units.get(l).logSum(inputs[l]);
      }
      return total;
    }
    if (left >= PARALLEL_FROM) {
      Pacer.checkCancelled(listener);
    }
    int layer = variables.get(next).layer();
    List<Integer> choices = variables.get(next).choices();
    boolean parallel = left <= PARALLEL_FROM && left > PARALLEL_TO;
    return LogWeights.logSumExp(
        (parallel ? choices.parallelStream() : choices.stream())
            .mapToDouble(
                u -> sum(with(inputs, layer, u), next + 1, logTerm + own(inputs, layer, u)))
            .toArray());
  }

  private static double own(double[][] inputs, int layer, int unit) {
    return unit == OFF ? 0 : inputs[layer][unit];
  }

  /** The inputs once a unit is on. */
  private double[][] with(double[][] inputs, int layer, int unit) {
    if (unit == OFF) {
      return inputs;
    }
    double[][] changed = inputs.clone();
    int size = inputs[layer].length;
    if (layer > lowest) {
      float[] below = weights.get(layer - 1);
      changed[layer - 1] = new double[inputs[layer - 1].length];
      Arrays.setAll(changed[layer - 1], i -> inputs[layer - 1][i] + below[i * size + unit]);
    }
    if (layer < model.depth()) {
      float[] above = weights.get(layer);
      int count = inputs[layer + 1].length;
      changed[layer + 1] = new double[count];
      Arrays.setAll(changed[layer + 1], j -> inputs[layer + 1][j] + above[unit * count + j]);
    }
    return changed;
  }
}
