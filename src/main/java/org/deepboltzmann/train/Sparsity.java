package org.deepboltzmann.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.Network;

/**
 * The penalty in Salakhutdinov's 2009 code, which pulls each hidden unit's running mean q towards a
 * target. Its gradient is that of data-phase states less {@code COST · (q − target)}.
 */
final class Sparsity {
  private static final double COST = 0.001;
  private static final double DECAY = 0.9;
  private static final float FIRST_TARGET = 0.2f;
  private static final float UPPER_TARGET = 0.1f;

  private final Scope scope;
  private final Engine engine;

  /** For each hidden layer, q − target. */
  private final List<Matrix> excesses = new ArrayList<>();

  Sparsity(Network network, Scope scope) {
    this.scope = scope;
    this.engine = scope.engine();
    for (int l = 1; l <= network.depth(); l++) {
      excesses.add(scope.matrix(1, network.size(l)));
    }
  }

  /** What a checkpoint must hold. */
  List<Matrix> state() {
    return excesses;
  }

  /** In a program, follows a hidden layer's states, and gives them with the penalty taken off. */
  UnaryOperator<Matrix> of(int layer, int rows) {
    Matrix excess = excesses.get(layer - 1);
    int units = excess.columns();
    Matrix ones = filled(rows, 1);
    Matrix target = filled(units, layer == 1 ? FIRST_TARGET : UPPER_TARGET);
    Matrix latest = scope.matrix(1, units);
    Matrix next = scope.matrix(1, units);
    Matrix penalised = scope.matrix(rows, units);
    Input row = Input.of(1, units);
    return states -> {
      engine.input(row.withBelow(ones, states).withBias(target).scaled(1.0 / rows, -1), latest);
      engine.input(row.withPartial(latest).withBias(excess).scaled(1 - DECAY, DECAY), next);
      engine.input(row.withPartial(next), excess);
      Input less = Input.of(rows, units).withPartial(states).withBias(excess);
      engine.input(less.scaled(1, -COST), penalised);
      return penalised;
    };
  }

  private Matrix filled(int columns, float value) {
    float[] cells = new float[columns];
    Arrays.fill(cells, value);
    return scope.matrix(1, cells);
  }
}
