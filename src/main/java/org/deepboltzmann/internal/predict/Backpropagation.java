package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Ascent;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Parameter;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Sum;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.internal.predict.ForwardPass.Dropout;
import org.deepboltzmann.model.Predictor.Member;
import org.deepboltzmann.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * Discriminative fine-tuning of one network, by Adam with dropout.
 *
 * <p>A weight's gradient is the mean of the values below it times the errors above it, which is a
 * data phase of {@link Ascent}. The model phase, which is subtracted, is 0. Or it is a second pass
 * with its errors negated, in which each row has been moved the way that most raises its loss
 * (Goodfellow, Shlens and Szegedy 2015).
 */
public final class Backpropagation {
  /**
   * What a step does.
   *
   * @param kept the share of the hidden units that dropout keeps
   * @param directDecay that of the features' readout; NaN if it stays 0
   * @param radius how far the second pass moves a row; 0 for no such pass
   * @param smoothing the share of a label that the second pass spreads over all of them
   */
  public record Settings(
      int batch, double kept, double decay, double directDecay, double radius, double smoothing) {}

  /** A matrix of weights, with the biases on its two sides, and what gives its gradient. */
  private record Link(
      Parameter weights,
      List<Parameter> biases,
      Function<BackwardPass, List<Matrix>> sides,
      List<Matrix> zeros) {}

  private final Settings settings;
  private final Scope scope;
  private final Engine engine;
  private final Map<String, Matrix> state = new LinkedHashMap<>();
  private final List<Link> links = new ArrayList<>();
  private final Stack stack;
  private final Stack averages;
  private final Dropout dropout;
  private final Matrix features;
  private final Matrix wanted;
  private final BackwardPass first;
  private final @Nullable Adversary adversary;

  public Backpropagation(Member start, Units outputs, Settings settings, Scope scope) {
    this.settings = settings;
    this.scope = scope;
    this.engine = scope.engine();
    this.stack = Stack.load(start, scope);
    this.averages = Stack.load(start, scope);
    List<Matrix> masks =
        IntStream.rangeClosed(1, settings.kept() < 1 ? stack.depth() : 0)
            .mapToObj(l -> scope.matrix(settings.batch(), stack.size(l)))
            .toList();
    this.dropout = new Dropout(masks, settings.kept());
    this.features = scope.matrix(settings.batch(), stack.size(0));
    this.wanted = scope.matrix(settings.batch(), outputs.count());
    this.first = pass(features, outputs);
    this.adversary = settings.radius() > 0 ? new Adversary(outputs) : null;
    for (int l = 0; l <= stack.depth(); l++) {
      link(l);
    }
  }

  /** The calls of one step, on the schedule's rows of both stores. */
  public Runnable step(RowStore examples, RowStore answers, Site site) {
    double odds = StrictMath.log(settings.kept() / (1 - settings.kept()));
    List<Update> draws = new ArrayList<>();
    for (Matrix mask : dropout.masks()) {
      Input chance = Input.of(mask.rows(), mask.columns()).withBias(filled(mask.columns(), odds));
      draws.add(
          Update.of(chance, Units.binary(mask.columns()))
              .withSample(mask, site.at(draws.size() + 1, 0)));
    }
    return () -> {
      engine.gather(examples, features, null, null);
      engine.gather(answers, wanted, null, null);
      draws.forEach(engine::update);
      first.run(wanted, false);
      BackwardPass second = adversary == null ? null : adversary.run();
      for (Link link : links) {
        List<Matrix> taken = second == null ? link.zeros() : link.sides().apply(second);
        engine.ascend(
            new Ascent(
                List.of(link.weights()),
                link.biases(),
                List.of(),
                link.sides().apply(first),
                taken));
      }
    };
  }

  /** The running averages of the parameters, which are the result. */
  public Stack averages() {
    return averages;
  }

  /** Every matrix that a checkpoint must hold, by name. */
  public Map<String, Matrix> state() {
    return state;
  }

  private boolean direct() {
    return !Double.isNaN(settings.directDecay());
  }

  private BackwardPass pass(Matrix from, Units outputs) {
    return new BackwardPass(
        stack, new ForwardPass(stack, from, dropout, direct(), scope), outputs, scope);
  }

  /** Adds the links of a layer: to the layer above it, and to the outputs. */
  private void link(int l) {
    boolean top = l == stack.depth();
    Parameter bias = parameter("biases." + l, stack.biases().get(l), averages.biases().get(l), 0);
    if (!top) {
      Matrix weights = stack.weights().get(l);
      link(
          parameter("weights." + l, weights, averages.weights().get(l), settings.decay()),
          List.of(unused(weights.rows()), bias),
          pass -> pass.aroundWeights(l));
    }
    if (l > 0 || direct()) {
      double decay = l == 0 ? settings.directDecay() : settings.decay();
      link(
          parameter("readout." + l, stack.readouts().get(l), averages.readouts().get(l), decay),
          List.of(top ? bias : unused(stack.outputs()), unused(stack.size(l))),
          pass -> pass.aroundReadout(l));
    }
  }

  private void link(
      Parameter weights, List<Parameter> biases, Function<BackwardPass, List<Matrix>> sides) {
    Matrix value = weights.value();
    List<Matrix> zeros = List.of(scope.matrix(1, value.rows()), scope.matrix(1, value.columns()));
    links.add(new Link(weights, biases, sides, zeros));
  }

  private Parameter parameter(String name, Matrix value, Matrix average, double decay) {
    Matrix velocity = scope.matrix(value.rows(), value.columns());
    Matrix variance = scope.matrix(value.rows(), value.columns());
    state.put(name, value);
    state.put(name + ".velocity", velocity);
    state.put(name + ".variance", variance);
    state.put(name + ".average", average);
    return new Parameter(value, velocity, variance, average, (float) decay);
  }

  /** An ascent moves a bias on each side. Nothing reads this one. */
  private Parameter unused(int units) {
    return new Parameter(scope.matrix(1, units), null, null, null, 1);
  }

  private Matrix filled(int columns, double value) {
    float[] values = new float[columns];
    Arrays.fill(values, (float) value);
    return scope.matrix(1, values);
  }

  /** The second pass. */
  private final class Adversary {
    private final Matrix slope = scope.matrix(features.rows(), features.columns());
    private final Matrix moved = scope.matrix(features.rows(), features.columns());
    private final Matrix smoothed = scope.matrix(wanted.rows(), wanted.columns());
    private final Matrix even = filled(wanted.columns(), 1.0 / wanted.columns());
    private final BackwardPass pass;

    Adversary(Units outputs) {
      pass = pass(moved, outputs);
    }

    BackwardPass run() {
      engine.input(first.fromAbove(0), slope);
      engine.add(new Sum(features, (float) -settings.radius(), slope, true, moved));
      Input labels = Input.of(wanted.rows(), wanted.columns()).withPartial(wanted).withBias(even);
      engine.input(labels.scaled(1 - settings.smoothing(), settings.smoothing()), smoothed);
      pass.run(smoothed, true);
      return pass;
    }
  }
}
