package org.deepboltzmann.model;

import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;

/** A view of an array or of other rows. A pass over it finds its precision, and any gap. */
record ScannedRows(
    int count,
    Units units,
    Precision precision,
    boolean hasMissing,
    Reader reader,
    IntToDoubleFunction density,
    Numbers numbers,
    BiFunction<Rows, Encoding, Rows> conversion)
    implements Rows {
  interface Reader {
    void read(int row, float[] into, int offset);
  }

  interface Numbers {
    double at(int row, int firstUnit);
  }

  static Rows of(Units units, float[] values) {
    int width = units.count();
    if (values.length % width != 0) {
      throw new IllegalArgumentException(
          values.length + " values do not make whole rows of " + width + ".");
    }
    Reader reader = (row, into, at) -> System.arraycopy(values, row * width, into, at, width);
    int count = values.length / width;
    return new ScannedRows(
            count,
            units,
            Precision.FLOAT,
            true,
            reader,
            row -> 0,
            (row, unit) -> Double.NaN,
            (same, e) -> same)
        .narrowed();
  }

  static Rows of(Rows all, int[] chosen) {
    Reader reader = (row, into, offset) -> all.read(chosen[row], into, offset);
    BiFunction<Rows, Encoding, Rows> conversion =
        (same, encoding) -> {
          Rows converted = all.in(encoding);
          return converted.equals(all) ? same : converted.select(chosen);
        };
    return new ScannedRows(
            chosen.length,
            all.units(),
            all.precision(),
            all.hasMissing(),
            reader,
            row -> all.logDensityInBins(chosen[row]),
            (row, unit) -> all.number(chosen[row], unit),
            conversion)
        .narrowed();
  }

  /** Stops once the rows have shown this precision and these gaps, which they cannot exceed. */
  private Rows narrowed() {
    boolean bits = true;
    boolean bytes = true;
    boolean nan = false;
    float[] values = new float[units.count()];
    Precision found = Precision.BIT;
    for (int row = 0; row < count && (found != precision || nan != hasMissing); row++) {
      read(row, values, 0);
      for (float value : values) {
        bits &= value == 0 || value == 1;
        bytes &= value >= 0 && value <= 1 && Math.round(value * 255) / 255f == value;
        nan |= Float.isNaN(value);
      }
      found = bits ? Precision.BIT : bytes ? Precision.BYTE : Precision.FLOAT;
    }
    return new ScannedRows(count, units, found, nan, reader, density, numbers, conversion);
  }

  @Override
  public double logDensityInBins(int row) {
    return density.applyAsDouble(row);
  }

  @Override
  public double number(int row, int firstUnit) {
    return numbers.at(row, firstUnit);
  }

  @Override
  public Rows in(Encoding encoding) {
    return conversion.apply(this, encoding);
  }

  @Override
  public void read(int row, float[] into, int offset) {
    reader.read(row, into, offset);
  }
}
