package org.deepboltzmann.train;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Scope;

/**
 * Preconditions one layer's side of the gradient. The likelihood's curvature in a weight matrix is
 * about the product of its two layers' covariances, so a few principal axes set the stable rate,
 * and all the others learn slowly. Shrinking the states along those few lets the rate be far
 * higher.
 */
final class Damping {
  private static final int AXES = 64;

  private final double level;
  private final Scope scope;
  private final Engine engine;
  private final Matrix axes;

  /** Each axis, times minus the share that is taken off along it. */
  private final Matrix cuts;

  /** Where the layer's mean lies along each axis. */
  private final Matrix centre;

  /** A damping that does nothing until it is fitted. An axis of variance λ keeps level / λ. */
  Damping(int units, double level, Scope scope) {
    int count = Math.min(AXES, units);
    this.level = level;
    this.scope = scope;
    this.engine = scope.engine();
    this.axes = scope.matrix(count, units);
    this.cuts = scope.matrix(count, units);
    this.centre = scope.matrix(1, count);
  }

  /** What a checkpoint must hold. */
  Map<String, Matrix> state() {
    return Map.of("axes", axes, "cuts", cuts, "centre", centre);
  }

  /** Takes the axes from a large batch of the layer's states. */
  void fit(Matrix states) {
    Subspace found = Subspace.of(states, axes.rows(), engine);
    axes.write(found.times(variance -> 1));
    cuts.write(found.times(variance -> Math.min(1, level / variance) - 1));
    float[] along = new float[axes.rows()];
    for (int axis = 0; axis < along.length; axis++) {
      for (int unit = 0; unit < found.mean().length; unit++) {
        along[axis] += (float) (found.axes()[axis][unit] * found.mean()[unit]);
      }
    }
    centre.write(along);
  }

  /** Gives the damped copy of so many rows of states, when called in a program. */
  UnaryOperator<Matrix> of(int rows) {
    Matrix along = scope.matrix(rows, axes.rows());
    Matrix damped = scope.matrix(rows, axes.columns());
    return states -> {
      Input projection = Input.of(rows, axes.rows()).withAbove(states, axes);
      engine.input(projection.withBias(centre).scaled(1, -1), along);
      engine.input(
          Input.of(rows, axes.columns()).withPartial(states).withBelow(along, cuts), damped);
      return damped;
    };
  }
}
