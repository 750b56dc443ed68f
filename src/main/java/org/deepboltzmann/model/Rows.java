package org.deepboltzmann.model;

/**
 * Read-only rows of visible-unit values: probabilities for binary units, standardised values for
 * Gaussian ones, one-hot groups for softmax ones. NaN is a missing cell, and a missing group is NaN
 * throughout. Safe to read from several threads.
 */
public interface Rows {
  /** The narrowest storage that holds every value exactly. */
  enum Precision {
    /** Only 0 and 1. */
    BIT,
    /** Only {@code k / 255f}, for k from 0 to 255. */
    BYTE,
    /** Anything, NaN included. */
    FLOAT
  }

  int count();

  Units units();

  Precision precision();

  boolean hasMissing();

  /** Writes the row's {@code units().count()} values from {@code into[offset]} on. */
  void read(int row, float[] into, int offset);

  /**
   * The log-density of the row's binned numbers given their bins, which with the log-probability of
   * its units makes that of the row. 0 for rows that are only units.
   */
  default double logDensityInBins(int row) {
    return 0;
  }

  /**
   * The number, as it was read, of the binned column whose units start here. NaN if it is missing,
   * and for rows that are only units.
   */
  default double number(int row, int firstUnit) {
    return Double.NaN;
  }

  /**
   * The same rows in another encoding's terms. A data set's rows know their own encoding, and are
   * read again if it differs. Others are taken to be in the right one already.
   *
   * @throws BadInputException if the cells do not fit the encoding
   */
  default Rows in(Encoding encoding) {
    return this;
  }

  /** A view of the given rows, in the given order. */
  default Rows select(int[] rows) {
    return ScannedRows.of(this, rows.clone());
  }

  /** A view of row-major {@code values}, which must not change afterwards. */
  static Rows of(Units units, float[] values) {
    return ScannedRows.of(units, values);
  }
}
