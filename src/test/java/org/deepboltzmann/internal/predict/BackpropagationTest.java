package org.deepboltzmann.internal.predict;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.internal.predict.Backpropagation.Settings;
import org.deepboltzmann.model.Predictor.Member;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gradient against finite differences of a loss that is written out again here. */
class BackpropagationTest {
  private static final int ROWS = 6;
  private static final int[] SIZES = {5, 7, 6, 4};
  private static final int DEPTH = SIZES.length - 1;
  private static final long SEED = 3;
  private static final Site SITE = Site.of(Site.Purpose.PREDICTION, 1);
  private static final double SMOOTHING = 0.1;

  private final Random random = new Random(1);
  private final List<double[]> weights = new ArrayList<>();
  private final List<double[]> biases = new ArrayList<>();
  private final List<double[]> readouts = new ArrayList<>();
  private int outputs;
  private double kept;

  @ParameterizedTest
  @CsvSource({
    "reference, 3, 1, 0",
    "reference, 3, 0.75, 0",
    "reference, 0, 0.75, 0",
    "reference, 3, 0.75, 0.4",
    "cpu, 0, 0.75, 0",
    "cpu, 3, 0.75, 0.4"
  })
  void aStepFollowsTheSlopeOfTheLoss(String engine, int labels, double share, double radius) {
    outputs = Math.max(1, labels);
    kept = share;
    boolean direct = radius == 0;
    for (int l = 0; l <= DEPTH; l++) {
      if (l < DEPTH) {
        weights.add(normals(SIZES[l] * SIZES[l + 1]));
      }
      biases.add(normals(l < DEPTH ? SIZES[l + 1] : outputs));
      readouts.add(l > 0 || direct ? normals(outputs * SIZES[l]) : new double[outputs * SIZES[0]]);
    }
    double[][] rows =
        IntStream.range(0, ROWS).mapToObj(r -> normals(SIZES[0])).toArray(double[][]::new);
    double[] values = labels == 0 ? normals(ROWS) : new double[] {0, 1, 2, 2, 1, 0};
    double[][] moved = new double[ROWS][];
    Arrays.setAll(moved, row -> worst(rows[row], row, values[row], radius));
    DoubleSupplier loss =
        () ->
            IntStream.range(0, ROWS)
                .mapToDouble(
                    row ->
                        loss(rows[row], row, values[row], 0)
                            + (direct ? 0 : loss(moved[row], row, values[row], SMOOTHING)))
                .average()
                .orElseThrow();

    Settings settings = new Settings(ROWS, kept, 0, direct ? 0 : Double.NaN, radius, SMOOTHING);
    Answers answers = new Answers(Answers.units(labels), values, new double[ROWS]);
    try (Engine opened = Engines.open(engine);
        Scope scope = new Scope(opened)) {
      Map<String, Matrix> state = step(rows, answers, settings, scope);
      for (int l = 0; l <= DEPTH; l++) {
        if (l < DEPTH) {
          assertSlopes(weights.get(l), loss, state.get("weights." + l + ".velocity"));
        }
        assertSlopes(biases.get(l), loss, state.get("biases." + l + ".velocity"));
        if (l > 0 || direct) {
          assertSlopes(readouts.get(l), loss, state.get("readout." + l + ".velocity"));
        }
      }
    }
  }

  /** With no momentum, Adam's velocity is the gradient. */
  private Map<String, Matrix> step(
      double[][] rows, Answers answers, Settings settings, Scope scope) {
    Member start = new Member(narrow(weights), narrow(biases), narrow(readouts));
    Backpropagation network = new Backpropagation(start, answers.units(), settings, scope);
    Units units = new Units(List.of(new Units.Segment(Units.Kind.GAUSSIAN, 0, SIZES[0])));
    Rows features = Tiny.rows(units, narrow(List.of(rows)));
    Engine engine = scope.engine();
    engine.run(
        new Schedule(
            SEED, 0, List.of(Tick.learning(0.1, 0, 1)), IntStream.range(0, ROWS).toArray()),
        network.step(engine.rowStore(features), engine.rowStore(answers), SITE));
    return network.state();
  }

  private static void assertSlopes(double[] values, DoubleSupplier loss, Matrix gradient) {
    double[] slopes = slopes(values, loss);
    float[] found = gradient.read();
    assertTrue(Arrays.stream(slopes).anyMatch(slope -> Math.abs(slope) > 1e-3));
    for (int i = 0; i < slopes.length; i++) {
      assertEquals(-slopes[i], found[i], 1e-5);
    }
  }

  private static double[] slopes(double[] values, DoubleSupplier loss) {
    double[] slopes = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      double value = values[i];
      values[i] = value + 1e-6;
      double above = loss.getAsDouble();
      values[i] = value - 1e-6;
      slopes[i] = (above - loss.getAsDouble()) / 2e-6;
      values[i] = value;
    }
    return slopes;
  }

  private double[] worst(double[] features, int row, double value, double radius) {
    double[] slopes = slopes(features, () -> loss(features, row, value, 0));
    double length = Math.sqrt(Arrays.stream(slopes).map(slope -> slope * slope).sum());
    return IntStream.range(0, slopes.length)
        .mapToDouble(i -> features[i] + radius * slopes[i] / length)
        .toArray();
  }

  private double loss(double[] features, int row, double value, double smoothing) {
    double[] sums = biases.get(DEPTH).clone();
    double[] layer = features;
    for (int l = 0; l <= DEPTH; l++) {
      for (int cell = 0; cell < outputs * layer.length; cell++) {
        sums[cell / layer.length] += readouts.get(l)[cell] * layer[cell % layer.length];
      }
      layer = l < DEPTH ? above(layer, l, row) : layer;
    }
    if (outputs == 1) {
      return Math.pow(sums[0] - value, 2) / 2;
    }
    return Math.log(Arrays.stream(sums).map(Math::exp).sum())
        - (1 - smoothing) * sums[(int) value]
        - smoothing * Arrays.stream(sums).average().orElseThrow();
  }

  private double[] above(double[] layer, int l, int row) {
    double[] next = biases.get(l).clone();
    for (int unit = 0; unit < next.length; unit++) {
      for (int other = 0; other < layer.length; other++) {
        next[unit] += layer[other] * weights.get(l)[other * next.length + unit];
      }
      double value = l == 0 ? Math.tanh(next[unit] / 2) / 2 : Math.max(0, next[unit]);
      boolean dropped = Philox.uniform(SEED, unit, row, 0, SITE.at(l + 1, 0).code()) >= kept;
      next[unit] = dropped ? 0 : value / kept;
    }
    return next;
  }

  private double[] normals(int count) {
    return IntStream.range(0, count)
        .mapToDouble(i -> (float) (0.7 * random.nextGaussian()))
        .toArray();
  }

  private static List<float[]> narrow(List<double[]> arrays) {
    List<float[]> narrowed = new ArrayList<>();
    for (double[] array : arrays) {
      float[] floats = new float[array.length];
      IntStream.range(0, array.length).forEach(i -> floats[i] = (float) array[i]);
      narrowed.add(floats);
    }
    return narrowed;
  }
}
