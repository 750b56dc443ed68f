package org.deepboltzmann.engine.spi;

import org.jspecify.annotations.Nullable;

/**
 * A feed-forward layer's step, cell by cell: {@code scale · mask · f(input)} on the way up, and
 * {@code scale · mask · f′(input) · error} on the way down. All the matrices have one shape.
 *
 * @param mask which cells dropout keeps; if absent, all
 * @param errors present on the way down
 */
public record Activation(
    Curve curve,
    Matrix inputs,
    @Nullable Matrix mask,
    float scale,
    @Nullable Matrix errors,
    Matrix into) {
  /** The function f. */
  public enum Curve {
    /** σ(t) − ½. */
    LOGISTIC,
    /** max(t, 0), whose slope at 0 is 0. */
    RECTIFIER
  }

  public Activation {
    Shapes.require("The mask", mask, inputs.rows(), inputs.columns());
    Shapes.require("The matrix of errors", errors, inputs.rows(), inputs.columns());
    Shapes.require("The result", into, inputs.rows(), inputs.columns());
  }
}
