package org.deepboltzmann.eval;

import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.Repeats;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/** Rows whose probabilities are drawn from the seed and the row's own values. */
record DrawnRows(Rows given, long seed) implements Rows {
  private static final Site SITE = Site.of(Site.Purpose.EVALUATION_DATA, 2);

  @Override
  public int count() {
    return given.count();
  }

  @Override
  public Units units() {
    return given.units();
  }

  @Override
  public Precision precision() {
    return given.precision() == Precision.BYTE && !units().has(Units.Kind.GAUSSIAN)
        ? Precision.BIT
        : given.precision();
  }

  @Override
  public boolean hasMissing() {
    return given.hasMissing();
  }

  @Override
  public double logDensityInBins(int row) {
    return given.logDensityInBins(row);
  }

  @Override
  public void read(int row, float[] into, int offset) {
    given.read(row, into, offset);
    long key = Repeats.fingerprint(into, offset, units().count());
    for (Units.Segment segment : units().segments()) {
      for (int unit = segment.start(); unit < segment.end(); unit++) {
        float p = into[offset + unit];
        if (segment.kind() == Units.Kind.BINARY && p > 0 && p < 1) {
          float u = Philox.uniform(seed, unit, (int) key, (int) (key >>> 32), SITE.code());
          into[offset + unit] = u < p ? 1 : 0;
        }
      }
    }
  }
}
