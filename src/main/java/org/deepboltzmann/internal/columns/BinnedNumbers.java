package org.deepboltzmann.internal.columns;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.Table;
import org.jspecify.annotations.Nullable;

/** The numbers behind a table's bins. Few jobs need them, so they are read on first use. */
final class BinnedNumbers {
  private final Table table;
  private final int rows;
  private final List<Codec> binned;
  private final int[] firstUnits;
  private volatile double @Nullable [][] columns;

  BinnedNumbers(Table table, int rows, List<Codec> binned) {
    this.table = table;
    this.rows = rows;
    this.binned = binned;
    this.firstUnits = binned.stream().mapToInt(codec -> codec.unit).toArray();
  }

  double at(int row, int firstUnit) {
    int column = Arrays.binarySearch(firstUnits, firstUnit);
    if (column < 0) {
      return Double.NaN;
    }
    double[][] known = columns;
    return (known == null ? read() : known)[column][row];
  }

  private synchronized double[][] read() {
    double[][] known = columns;
    if (known != null) {
      return known;
    }
    Limits.requireHeap(table.name(), (long) Double.BYTES * rows * binned.size());
    double[][] values = new double[binned.size()][rows];
    try (Cursor cursor = table.open()) {
      for (int row = 0; row < rows; row++) {
        if (!cursor.next()) {
          throw Blob.changed(table.name());
        }
        for (int column = 0; column < values.length; column++) {
          values[column][row] = cursor.numbers[binned.get(column).cell()];
        }
      }
    } catch (IOException e) {
      throw Blob.unreadable(table.name(), e);
    }
    columns = values;
    return values;
  }
}
