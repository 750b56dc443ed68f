package org.deepboltzmann.model;

/** How a user's columns become visible units. */
public record Encoding(Units units) {
  /** Unnamed binary columns. */
  public static Encoding binary(int columns) {
    return new Encoding(Units.binary(columns));
  }

  /** Unnamed columns that are the given units as they stand. */
  public static Encoding of(Units units) {
    return new Encoding(units);
  }

  /** What to add to a log-density over standardised units to get one in the data's own units. */
  public double logJacobian() {
    return 0;
  }
}
