package org.deepboltzmann.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Ascent;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Parameter;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.train.Stage.Optimiser;
import org.deepboltzmann.train.Stage.Rule;
import org.jspecify.annotations.Nullable;

/** A network that is being trained, with its optimiser's state. */
final class Parameters {
  /** Far beyond any useful weight or bias, and far short of overflow. */
  private static final float DIVERGED = 1e4f;

  private final Network network;
  private final List<Parameter> weights = new ArrayList<>();
  private final List<Parameter> biases = new ArrayList<>();
  private final List<Matrix> offsets = new ArrayList<>();
  private final List<Damping> dampings = new ArrayList<>();
  private final Map<String, Matrix> state = new LinkedHashMap<>();

  /** If there is one, the visible layer's parameters are coefficients of it. */
  private final @Nullable SmoothBasis basis;

  private final @Nullable Sparsity sparsity;
  private final Scope scope;
  private final Network result;

  Parameters(Network network, Optimiser optimiser, @Nullable SmoothBasis basis, Scope scope) {
    this.network = network;
    this.basis = basis;
    this.scope = scope;
    for (int l = 0; l <= network.depth(); l++) {
      Matrix bias = network.biases().get(l);
      Matrix weight = l < network.depth() ? network.weights().get(l) : null;
      if (l == 0 && basis != null) {
        bias = scope.matrix(1, basis.coefficients(named("biases.0.plain", bias).read()));
        float[] plain = named("weights.0.plain", network.weights().get(0)).read();
        weight = scope.matrix(basis.features(), basis.coefficients(plain));
      }
      biases.add(parameter("biases." + l, bias, 0, optimiser));
      if (weight != null) {
        weights.add(parameter("weights." + l, weight, optimiser.decay(), optimiser));
      }
      if (optimiser.centred()) {
        offsets.add(named("offsets." + l, scope.matrix(1, bias.columns())));
      }
      if (optimiser.damping() > 0) {
        String prefix = "damping." + l + ".";
        dampings.add(new Damping(network.size(l), optimiser.damping(), scope));
        dampings.get(l).state().forEach((name, matrix) -> named(prefix + name, matrix));
      }
    }
    this.sparsity = optimiser.sparse() ? new Sparsity(network, scope) : null;
    for (int l = 1; sparsity != null && l <= network.depth(); l++) {
      named("sparsity." + l, sparsity.state().get(l - 1));
    }
    List<Matrix> finalWeights = results(weights);
    List<Matrix> finalBiases = results(biases);
    if (basis != null) {
      finalWeights.set(0, scope.matrix(network.size(0), network.size(1)));
      finalBiases.set(0, scope.matrix(1, network.size(0)));
    }
    this.result = network.withParameters(finalWeights, finalBiases);
  }

  /** Every matrix that a checkpoint must hold, by name. */
  Map<String, Matrix> state() {
    return state;
  }

  /** Starts the offsets, if there are any, at the means of a batch's layers. */
  void centreOn(List<Matrix> layers, @Nullable Matrix present) {
    for (int l = 0; l < offsets.size(); l++) {
      double[] means = columnMeans(layers.get(l), l == 0 ? present : null);
      means = l == 0 && basis != null ? basis.expand(means) : means;
      float[] values = new float[means.length];
      for (int unit = 0; unit < means.length; unit++) {
        values[unit] = (float) means[unit];
      }
      offsets.get(l).write(values);
    }
  }

  /** Fits each layer's damping, if there is one, to a batch. */
  void dampAlong(List<Matrix> layers) {
    for (int l = 0; l < dampings.size(); l++) {
      dampings.get(l).fit(layers.get(l));
    }
  }

  /** Each column's mean over the cells that are present, or over all if there is no mask. */
  static double[] columnMeans(Matrix batch, @Nullable Matrix present) {
    float[] values = batch.read();
    float[] mask = present == null ? null : present.read();
    double[] means = new double[batch.columns()];
    int[] counts = new int[means.length];
    for (int cell = 0; cell < values.length; cell++) {
      if (mask == null || mask[cell] != 0) {
        means[cell % means.length] += values[cell];
        counts[cell % means.length]++;
      }
    }
    Arrays.setAll(means, column -> means[column] / Math.max(1, counts[column]));
    return means;
  }

  /** A gradient step from each phase's layers, to be called in a program. */
  BiConsumer<List<Matrix>, List<Matrix>> ascent(int dataRows, int modelRows) {
    List<UnaryOperator<Matrix>> ofData = views(dataRows, sparsity);
    List<UnaryOperator<Matrix>> ofModel = views(modelRows, null);
    return (data, model) -> {
      List<Matrix> positive = viewed(ofData, data);
      List<Matrix> negative = viewed(ofModel, model);
      network.engine().ascend(new Ascent(weights, biases, offsets, positive, negative));
      if (basis != null) {
        basis.weights(weights.get(0).value(), network.weights().get(0));
        basis.biases(biases.get(0).value(), network.biases().get(0));
      }
    };
  }

  /** What each layer's states become before they enter the gradient. No recipe has two kinds. */
  private List<UnaryOperator<Matrix>> views(int rows, @Nullable Sparsity penalty) {
    List<UnaryOperator<Matrix>> views = new ArrayList<>();
    for (int l = 0; l <= network.depth(); l++) {
      if (l == 0 && basis != null) {
        views.add(expansion(basis, scope.matrix(rows, basis.features())));
      } else if (l > 0 && penalty != null) {
        views.add(penalty.of(l, rows));
      } else {
        views.add(dampings.isEmpty() ? UnaryOperator.identity() : dampings.get(l).of(rows));
      }
    }
    return views;
  }

  private static UnaryOperator<Matrix> expansion(SmoothBasis basis, Matrix features) {
    return states -> {
      basis.expand(states, features);
      return features;
    };
  }

  private static List<Matrix> viewed(List<UnaryOperator<Matrix>> views, List<Matrix> layers) {
    return IntStream.range(0, views.size())
        .mapToObj(l -> views.get(l).apply(layers.get(l)))
        .toList();
  }

  /**
   * The network that training would give if it ended now: the averages, if it keeps them. It is
   * always the same network, which each call brings up to date.
   */
  Network result() {
    SmoothBasis smooth = basis;
    if (smooth != null) {
      Runnable compose =
          () -> {
            smooth.weights(results(weights).get(0), result.weights().get(0));
            smooth.biases(results(biases).get(0), result.biases().get(0));
          };
      network.engine().run(Schedule.plain(0, 0, 1), compose);
    }
    return result;
  }

  Dbm model(Encoding encoding) {
    Network now = result();
    return Dbm.of(encoding, read(now.weights()), read(now.biases()))
        .withUpFactors(network.upFactors());
  }

  boolean diverged() {
    for (List<Matrix> group : List.of(network.weights(), network.biases())) {
      for (float[] values : read(group)) {
        for (float value : values) {
          if (!(Math.abs(value) <= DIVERGED)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  static List<float[]> read(List<Matrix> matrices) {
    return matrices.stream().map(Matrix::read).toList();
  }

  private static List<Matrix> results(List<Parameter> parameters) {
    return parameters.stream()
        .map(p -> p.average() == null ? p.value() : p.average())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private Parameter parameter(String name, Matrix value, double decay, Optimiser optimiser) {
    int rows = value.rows();
    int columns = value.columns();
    Rule rule = optimiser.rule();
    return new Parameter(
        named(name, value),
        rule == Rule.PLAIN ? null : named(name + ".velocity", scope.matrix(rows, columns)),
        rule == Rule.ADAM ? named(name + ".variance", scope.matrix(rows, columns)) : null,
        optimiser.averagedShare() > 0
            ? named(name + ".average", scope.matrix(rows, value.read()))
            : null,
        (float) decay);
  }

  private Matrix named(String name, Matrix matrix) {
    state.put(name, matrix);
    return matrix;
  }
}
