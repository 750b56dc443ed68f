package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.List;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Activation.Curve;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Scope;
import org.jspecify.annotations.Nullable;

/**
 * A batch's way up through a {@link Stack}. The first hidden layer is logistic, as the model's is.
 * Those above are rectified, which learn faster, and every layer feeds the outputs.
 */
public final class ForwardPass {
  /**
   * Which hidden units are kept.
   *
   * @param masks one for each hidden layer; none for no dropout
   */
  public record Dropout(List<Matrix> masks, double kept) {
    public static final Dropout NONE = new Dropout(List.of(), 1);
  }

  private final Engine engine;
  private final Stack stack;
  private final Dropout dropout;
  private final int lowestRead;
  private final List<Matrix> inputs = new ArrayList<>();
  private final List<Matrix> layers = new ArrayList<>();

  /** The outputs' input from each layer that is read, with those below it. */
  private final List<Matrix> sums = new ArrayList<>();

  /**
   * Sets up a pass from the given matrix.
   *
   * @param direct whether the features feed the outputs: if not, their readout is taken to be 0
   */
  public ForwardPass(Stack stack, Matrix features, Dropout dropout, boolean direct, Scope scope) {
    this.engine = scope.engine();
    this.stack = stack;
    this.dropout = dropout;
    this.lowestRead = direct ? 0 : 1;
    layers.add(features);
    for (int l = 1; l <= stack.depth(); l++) {
      inputs.add(scope.matrix(features.rows(), stack.size(l)));
      layers.add(scope.matrix(features.rows(), stack.size(l)));
    }
    for (int l = lowestRead; l <= stack.depth(); l++) {
      sums.add(scope.matrix(features.rows(), stack.outputs()));
    }
  }

  /** Call it in a program. */
  public void run() {
    int rows = layers.get(0).rows();
    for (int l = 1; l <= stack.depth(); l++) {
      engine.input(
          Input.of(rows, stack.size(l))
              .withBelow(layers.get(l - 1), stack.weights().get(l - 1))
              .withBias(stack.biases().get(l - 1)),
          inputs.get(l - 1));
      engine.activate(activation(l, null, layers.get(l)));
    }
    Input sum = Input.of(rows, stack.outputs()).withBias(stack.biases().get(stack.depth()));
    for (int l = lowestRead; l <= stack.depth(); l++) {
      engine.input(sum.withAbove(layers.get(l), stack.readouts().get(l)), sums.get(l - lowestRead));
      sum = Input.of(rows, stack.outputs()).withPartial(sums.get(l - lowestRead));
    }
  }

  /** A hidden layer's step up or, given the errors of its values, down. */
  public Activation activation(int layer, @Nullable Matrix errors, Matrix into) {
    return new Activation(
        layer == 1 ? Curve.LOGISTIC : Curve.RECTIFIER,
        inputs.get(layer - 1),
        dropout.masks().isEmpty() ? null : dropout.masks().get(layer - 1),
        (float) (1 / dropout.kept()),
        errors,
        into);
  }

  /** The features, or a hidden layer's values. */
  public Matrix layer(int layer) {
    return layers.get(layer);
  }

  /** The labels' log-odds, or the standardised number. */
  public Matrix outputs() {
    return sums.get(sums.size() - 1);
  }
}
