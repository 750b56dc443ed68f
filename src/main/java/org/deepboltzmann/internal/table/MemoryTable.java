package org.deepboltzmann.internal.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Typed cells on the heap, which are judged as those of a Parquet file are. */
public record MemoryTable(String name, List<String> header, List<Row> rows) implements Table {
  /**
   * A cell that is not plainly a number.
   *
   * @param text null if it is blank, and so missing
   * @param number NaN unless it spells one
   */
  public record Text(String spelling, @Nullable String text, double number) {
    public static Text of(String spelling) {
      String text = Spellings.plain(spelling);
      return new Text(spelling, text.isEmpty() ? null : text, Spellings.number(text, false));
    }
  }

  /**
   * One row's cells.
   *
   * @param numbers NaN where the cell is text or missing
   * @param texts empty if the row has none
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Row(double[] numbers, @Nullable Text[] texts) {
    @Nullable Text text(int column) {
      return texts.length == 0 ? null : texts[column];
    }
  }

  @Override
  public int width() {
    return header.size();
  }

  @Override
  public char delimiter() {
    return ',';
  }

  @Override
  public boolean mayBePart() {
    return true;
  }

  @Override
  public Cursor open() {
    return new Cursor(width()) {
      private final boolean[] zeros = new boolean[width()];
      private int at = -1;

      @Override
      public boolean next() {
        if (at + 1 == rows.size()) {
          return false;
        }
        Row row = rows.get(++at);
        System.arraycopy(row.numbers(), 0, numbers, 0, numbers.length);
        for (int column = 0; column < texts.length; column++) {
          Text cell = row.text(column);
          texts[column] = cell == null ? null : cell.text();
          if (cell != null && !Double.isNaN(cell.number())) {
            zeros[column] |= Spellings.isPadded(cell.spelling());
          }
        }
        return true;
      }

      @Override
      public String spelling(int column) {
        Text cell = rows.get(at).text(column);
        double number = rows.get(at).numbers()[column];
        return cell != null ? cell.spelling() : Double.isNaN(number) ? "" : Spellings.spell(number);
      }

      @Override
      public boolean hasLeadingZeros(int column) {
        return zeros[column];
      }

      @Override
      public String place() {
        return name + ", row " + (at + 1);
      }

      @Override
      public void close() {}
    };
  }
}
