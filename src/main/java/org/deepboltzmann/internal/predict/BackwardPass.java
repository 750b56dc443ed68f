package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.List;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Sum;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.model.Units;

/**
 * A {@link ForwardPass} and its way back down. An error is the slope of each row's log-probability
 * of its answer, with respect to a layer's input. Call its methods in a program.
 */
final class BackwardPass {
  private final Engine engine;
  private final Stack stack;
  private final ForwardPass forward;
  private final Units units;
  private final Matrix predicted;
  private final int rows;

  /** For the hidden layers: the slopes with respect to their values. */
  private final List<Matrix> slopes = new ArrayList<>();

  /** For the hidden layers, and then the outputs. */
  private final List<Matrix> errors = new ArrayList<>();

  BackwardPass(Stack stack, ForwardPass forward, Units units, Scope scope) {
    this.engine = scope.engine();
    this.stack = stack;
    this.forward = forward;
    this.units = units;
    this.rows = forward.outputs().rows();
    this.predicted = scope.matrix(rows, units.count());
    for (int l = 1; l <= stack.depth(); l++) {
      slopes.add(scope.matrix(rows, stack.size(l)));
      errors.add(scope.matrix(rows, stack.size(l)));
    }
    errors.add(scope.matrix(rows, units.count()));
  }

  /** Goes up and down. If {@code negated}, every error has the other sign. */
  void run(Matrix wanted, boolean negated) {
    forward.run();
    Input outputs = Input.of(rows, units.count()).withPartial(forward.outputs());
    engine.update(Update.of(outputs, units).withMeans(predicted));
    engine.add(
        negated
            ? Sum.difference(predicted, wanted, outputErrors())
            : Sum.difference(wanted, predicted, outputErrors()));
    for (int l = stack.depth(); l >= 1; l--) {
      engine.input(
          fromAbove(l).withBelow(outputErrors(), stack.readouts().get(l)), slopes.get(l - 1));
      engine.activate(forward.activation(l, slopes.get(l - 1), errors(l)));
    }
  }

  /** The part of the slope with respect to a layer's values that comes through the next layer. */
  Input fromAbove(int layer) {
    Input none = Input.of(rows, stack.size(layer));
    return layer == stack.depth()
        ? none
        : none.withAbove(errors(layer + 1), stack.weights().get(layer));
  }

  /** The two sides of the weights above a layer. */
  List<Matrix> aroundWeights(int layer) {
    return List.of(forward.layer(layer), errors(layer + 1));
  }

  /** The two sides of a layer's readout. */
  List<Matrix> aroundReadout(int layer) {
    return List.of(outputErrors(), forward.layer(layer));
  }

  private Matrix errors(int layer) {
    return errors.get(layer - 1);
  }

  private Matrix outputErrors() {
    return errors(stack.depth() + 1);
  }
}
