package org.deepboltzmann.internal.table;

import java.io.IOException;
import java.util.List;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;

/** Rows of cells, in any format, that can be read from the start any number of times. */
public interface Table {
  /** What messages call it. */
  String name();

  int width();

  Cursor open() throws IOException;

  /** The columns' names, or nothing if there is no header. */
  default List<String> header() {
    return List.of();
  }

  /** The dimensions of one row of an array; nothing for text. */
  default List<Integer> shape() {
    return List.of();
  }

  /** Whether every cell is stored as an unsigned byte. */
  default boolean holdsBytes() {
    return false;
  }

  /** What separates the cells of text; 0 for an array. */
  default char delimiter() {
    return 0;
  }

  /** Every column's kind and labels, if the format fixes them; otherwise nothing. */
  default List<Column> fixedColumns() {
    return List.of();
  }

  /** The same file as a model needs it, if the format can be read in more than one way. */
  default Table in(Encoding model) {
    return this;
  }

  /** The same file, in which an empty line is a missing cell if there is only one column. */
  default Table withEmptyLines() {
    return this;
  }

  /** Whether it may be any few rows of a table, from which no spelling or scale may be guessed. */
  default boolean mayBePart() {
    return false;
  }

  /** What the rows are, as in "of aligned protein"; empty for plain rows. */
  default String account() {
    return "";
  }

  /** Whether the file says that the column names the rows. */
  default boolean identifies(int column) {
    return false;
  }

  default String columnName(int column) {
    return header().isEmpty() ? Integer.toString(column + 1) : header().get(column);
  }

  /** The column as a message names it. */
  default String describe(int column) {
    String position = "column " + (column + 1);
    return header().isEmpty()
        ? position
        : position + " (" + Refusal.quote(columnName(column)) + ")";
  }

  /** How to name the column on the command line. */
  default String selector(int column) {
    String name = columnName(column);
    if (header().isEmpty() || name.matches("[A-Za-z_][\\w.]*")) {
      return name;
    }
    String position = Integer.toString(column + 1);
    return header().contains(position) ? position + "-" + position : position;
  }
}
