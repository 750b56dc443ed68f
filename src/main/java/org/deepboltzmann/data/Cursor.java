package org.deepboltzmann.data;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One pass over a table. Each cell of the current row is a number, a text, or missing. */
abstract class Cursor implements Closeable {
  /** NaN where the cell is text or missing. */
  final double[] numbers;

  /** Where the number is NaN: the text, or null if the cell is missing. */
  final @Nullable String[] texts;

  Cursor(int width) {
    numbers = new double[width];
    texts = new String[width];
  }

  /** Moves to the next row, if there is one. */
  abstract boolean next() throws IOException;

  /** The cell as the file has it. */
  abstract String spelling(int column);

  /** The file and the current row, for a message. */
  abstract String place();

  /** Which of several joined files the row is from. */
  int part() {
    return 0;
  }

  /** After the last row: how the column's numbers used points and commas. */
  DecimalMarks.Reading marks(int column) {
    return DecimalMarks.Reading.POINT;
  }
}
