package org.deepboltzmann.internal.columns;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.DecimalMarks;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;

/** The first pass over a table: its size, and the facts of each column. */
public final class Survey {
  /** Squares of larger numbers would overflow. */
  static final double LARGEST = 1e140;

  private static final int FEWEST_PIXELS = 64;
  private static final int WIDE = 2_000;

  private final Table table;
  private final ColumnFacts[] surveyed;
  private final DecimalMarks.Reading[] marks;
  private final BitSet rowNumbers = new BitSet();
  private final BitSet leadingZeros = new BitSet();
  private final IntPredicate categorical;
  private final boolean truthLetters;
  private boolean endsBlank;
  private boolean joined;
  private int rows;

  /** Reads the table, remembering every distinct number of the {@code categorical} columns. */
  public Survey(Table table, IntPredicate categorical, Listener listener) throws IOException {
    this.table = table;
    this.categorical = categorical;
    surveyed = new ColumnFacts[table.width()];
    marks = new DecimalMarks.Reading[table.width()];
    List<RowNumbers> counters = new ArrayList<>();
    boolean text = table.delimiter() != 0;
    int few = text && table.width() < WIDE ? ColumnFacts.FEW : 3;
    for (int column = 0; column < surveyed.length; column++) {
      surveyed[column] =
          new ColumnFacts(column, categorical.test(column) ? Limits.CATEGORIES : few);
      if (text && surveyed.length > 1) {
        counters.add(new RowNumbers(column, namesRows(column)));
      }
    }
    scan(counters, listener);
    if (rows == 0) {
      throw Refusal.of(
          "%s has no rows under its header: add some, or pass %s if that row is data.",
          table.name(), Setting.NO_HEADER);
    }
    truthLetters =
        Arrays.stream(surveyed)
            .anyMatch(p -> p.labels().size() == 2 && hasLetters(p) && holdsTruthWords(p));
    for (RowNumbers counter : counters) {
      rowNumbers.set(counter.column(), counter.numbersRows(surveyed[counter.column()]));
    }
  }

  private void scan(List<RowNumbers> counters, Listener listener) throws IOException {
    try (Cursor row = table.open()) {
      for (int part = -1; row.next(); part = row.part()) {
        for (ColumnFacts facts : surveyed) {
          facts.add(row);
        }
        boolean first = row.part() != part;
        joined |= first && row.part() > 0;
        endsBlank |= first && row.spelling(surveyed.length - 1).isEmpty();
        counters.removeIf(counter -> !counter.add(row.numbers[counter.column()], first));
        Limits.check(table.name(), ++rows, Limits.ROWS, "rows");
        stopIfCancelled(listener);
      }
      for (int column = 0; column < marks.length; column++) {
        marks[column] = row.marks(column);
        leadingZeros.set(column, row.hasLeadingZeros(column));
      }
    }
  }

  /** The survey of the same cells, read another way. */
  Survey again(Table reread, Listener listener) throws IOException {
    return new Survey(reread, categorical, listener);
  }

  boolean hasLeadingZeros(int column) {
    return leadingZeros.get(column);
  }

  static void stopIfCancelled(Listener listener) {
    if (listener.cancelled()) {
      throw new CancellationException("Reading was cancelled.");
    }
  }

  public Table table() {
    return table;
  }

  public int rows() {
    return rows;
  }

  public ColumnFacts facts(int column) {
    return surveyed[column];
  }

  public DecimalMarks.Reading marks(int column) {
    return marks[column];
  }

  /** Whether the column is no more than a delimiter at the end of each line. */
  public boolean isPadding(int column) {
    boolean named = !table.header().isEmpty() && !table.columnName(column).isEmpty();
    return column + 1 == surveyed.length && endsBlank && !named && surveyed[column].isEmpty();
  }

  /** Whether the column's name is that of an identifier. */
  boolean namesRows(int column) {
    if (table.header().isEmpty()) {
      return false;
    }
    String name = table.columnName(column);
    return table.identifies(column) || (name.isEmpty() ? column == 0 : Spellings.namesRows(name));
  }

  /** Whether the column only numbers or names the rows, or is one constant text. */
  public boolean identifiesRows(int column) {
    if (table.identifies(column)) {
      return true;
    }
    ColumnFacts facts = surveyed[column];
    if (facts.texts() == 0) {
      return rowNumbers.get(column);
    }
    if (holdsTruthWords(facts)) {
      // A column of nothing but F is false only in a file that spells truth with letters.
      return facts.numbers() == 0
          && facts.labels().size() == 1
          && hasLetters(facts)
          && !truthLetters;
    }
    int labels = facts.labels().size();
    boolean unique =
        facts.hasManyLabels()
            ? facts.labels().stream().allMatch(label -> facts.count(label) == 1)
            : labels == facts.texts();
    if (facts.numbers() > 0) {
      return unique && namesRows(column);
    }
    return labels == 1 || (unique && (labels > 2 || namesRows(column)));
  }

  private static boolean holdsTruthWords(ColumnFacts facts) {
    return facts.labels().stream().allMatch(label -> Spellings.truth(label) >= 0);
  }

  private static boolean hasLetters(ColumnFacts facts) {
    return facts.labels().stream().allMatch(label -> label.length() == 1);
  }

  /** Whether the columns together are 8-bit images, and not only 0 and 1. */
  boolean isEightBit(List<Integer> columns) {
    double high = 0;
    for (int column : columns) {
      if (!surveyed[column].isWhole() || !surveyed[column].isWithin(0, 255)) {
        return false;
      }
      high = Math.max(high, surveyed[column].high());
    }
    if (table.shape().stream().filter(side -> side > 1).count() > 1) {
      return high > (table.holdsBytes() ? 1 : 127);
    }
    int side = (int) Math.sqrt(columns.size());
    boolean square = side * side == columns.size() && table.header().isEmpty();
    return columns.size() >= FEWEST_PIXELS && high >= (square || table.holdsBytes() ? 128 : 255);
  }

  /** Refuses joined files of which one holds only 0 and 1, where the others run to 255. */
  void requireOneScale(List<Integer> columns) throws IOException {
    if (!joined) {
      return;
    }
    List<Double> highs = new ArrayList<>();
    try (Cursor row = table.open()) {
      while (row.next()) {
        while (highs.size() <= row.part()) {
          highs.add(0.0);
        }
        for (int i = 0; i < columns.size() && highs.get(row.part()) <= 1; i++) {
          if (row.numbers[columns.get(i)] > highs.get(row.part())) {
            highs.set(row.part(), row.numbers[columns.get(i)]);
          }
        }
      }
    }
    if (highs.contains(1.0)) {
      throw Refusal.of(
          "File %d of %s holds only 0 and 1, but another runs to 255: save them on one scale.",
          highs.indexOf(1.0) + 1, table.name());
    }
  }

  /** Refuses or warns of a column whose points or commas may group thousands. */
  void checkMarks(int column, Listener listener) {
    if (marks[column] == DecimalMarks.Reading.AMBIGUOUS) {
      throw Refusal.of(
          "%s, where the mark could be decimal or could group thousands: save the numbers"
              + " without grouping, and with one decimal mark throughout.",
          find(column, row -> row.spelling(column).matches(".*\\d[.,]\\d+")));
    }
    if (marks[column] == DecimalMarks.Reading.LIKELY_COMMA) {
      listener.warning(
          find(column, row -> row.spelling(column).contains(","))
              + ", read with a decimal comma: if it groups thousands, save the file without it.");
    }
  }

  /** Names the first cell of the column that passes the test, and what it holds. */
  String find(int column, Predicate<Cursor> test) {
    return search(column, test)
        .orElse(table.name() + ", " + table.describe(column) + " holds such a value");
  }

  Optional<String> search(int column, Predicate<Cursor> test) {
    try (Cursor row = table.open()) {
      while (row.next()) {
        if (test.test(row)) {
          return Optional.of(cell(table, row, column));
        }
      }
    } catch (IOException e) {
      throw Blob.unreadable(table.name(), e);
    }
    return Optional.empty();
  }

  static String cell(Table table, Cursor row, int column) {
    String text = Refusal.quote(row.spelling(column));
    return row.place() + ", " + table.describe(column) + " holds " + text;
  }
}
