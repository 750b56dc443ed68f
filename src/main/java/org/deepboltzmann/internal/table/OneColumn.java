package org.deepboltzmann.internal.table;

import java.io.IOException;
import java.util.List;

/** One column of a table, under a name of its own. Messages still give its place in the file. */
public record OneColumn(Table whole, int cell, String title) implements Table {
  @Override
  public String name() {
    return whole.name();
  }

  @Override
  public int width() {
    return 1;
  }

  @Override
  public List<String> header() {
    return List.of(title);
  }

  @Override
  public char delimiter() {
    return whole.delimiter();
  }

  @Override
  public String describe(int column) {
    return whole.describe(cell);
  }

  @Override
  public String selector(int column) {
    return whole.selector(cell);
  }

  @Override
  public Cursor open() throws IOException {
    Cursor row = whole.open();
    return new Cursor(1) {
      @Override
      public boolean next() throws IOException {
        boolean more = row.next();
        numbers[0] = row.numbers[cell];
        texts[0] = row.texts[cell];
        return more;
      }

      @Override
      public String spelling(int column) {
        return row.spelling(cell);
      }

      @Override
      public boolean hasLeadingZeros(int column) {
        return row.hasLeadingZeros(cell);
      }

      @Override
      public String place() {
        return row.place();
      }

      @Override
      public DecimalMarks.Reading marks(int column) {
        return row.marks(cell);
      }

      @Override
      public void close() throws IOException {
        row.close();
      }
    };
  }
}
