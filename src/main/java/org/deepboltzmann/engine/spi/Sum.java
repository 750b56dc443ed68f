package org.deepboltzmann.engine.spi;

/**
 * {@code into = start + scale · direction}. The result is neither of the others.
 *
 * @param normalised whether each row of the direction is first divided by its Euclidean length plus
 *     {@link #SHORTEST}
 */
public record Sum(Matrix start, float scale, Matrix direction, boolean normalised, Matrix into) {
  /** A row much shorter than this, whose squares would underflow, has no direction. */
  public static final float SHORTEST = 1e-12f;

  public Sum {
    Shapes.require("The direction", direction, start.rows(), start.columns());
    Shapes.require("The result", into, start.rows(), start.columns());
  }

  public static Sum difference(Matrix from, Matrix taken, Matrix into) {
    return new Sum(from, -1, taken, false, into);
  }
}
