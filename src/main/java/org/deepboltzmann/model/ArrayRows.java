package org.deepboltzmann.model;

/** Rows held in one row-major array. */
final class ArrayRows implements Rows {
  private final Units units;
  private final float[] values;
  private final Precision precision;
  private final boolean missing;

  ArrayRows(Units units, float[] values) {
    if (values.length % units.count() != 0) {
      throw new IllegalArgumentException(
          values.length + " values do not make whole rows of " + units.count() + ".");
    }
    boolean bits = true;
    boolean bytes = true;
    boolean nan = false;
    for (float value : values) {
      bits &= value == 0 || value == 1;
      bytes &= value >= 0 && value <= 1 && Math.round(value * 255) / 255f == value;
      nan |= Float.isNaN(value);
    }
    this.units = units;
    this.values = values;
    this.precision = bits ? Precision.BIT : bytes ? Precision.BYTE : Precision.FLOAT;
    this.missing = nan;
  }

  @Override
  public int count() {
    return values.length / units.count();
  }

  @Override
  public Units units() {
    return units;
  }

  @Override
  public Precision precision() {
    return precision;
  }

  @Override
  public boolean hasMissing() {
    return missing;
  }

  @Override
  public void read(int row, float[] into, int offset) {
    System.arraycopy(values, row * units.count(), into, offset, units.count());
  }
}
