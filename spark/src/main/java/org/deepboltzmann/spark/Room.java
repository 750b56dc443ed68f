package org.deepboltzmann.spark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.deepboltzmann.data.Cells;
import org.deepboltzmann.internal.io.Refusal;

/**
 * The heap of a machine on which rows are to be gathered.
 *
 * @param job completes "…, and", as in "fit trains on one machine"
 * @param setting the one that gives it more
 */
record Room(long heap, String job, String setting) {
  /** How many rows show what a row takes. */
  static final int TRIAL_ROWS = 1000;

  /** The rest is for Spark's own copy of them, for their units, and for the model. */
  private static final int SHARE = 4;

  /** Refuses so many rows like these, before they are moved, unless they will fit. */
  void require(long rows, Cells trial) {
    long most = heap / SHARE / Math.max(1, trial.bytes() / trial.count());
    if (rows > most) {
      BigDecimal fraction =
          BigDecimal.valueOf(0.9 * most / rows).round(new MathContext(2, RoundingMode.DOWN));
      throw Refusal.of(
          "The DataFrame has %,d rows, and %s, whose heap of %,d MB has room for about %,d: give it"
              + " a sample, such as rows.sample(%s), or raise %s.",
          rows, job, heap >> 20, most, fraction.toPlainString(), setting);
    }
  }
}
