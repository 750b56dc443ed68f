package org.deepboltzmann.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.MemoryTable;
import org.deepboltzmann.internal.table.MemoryTable.Text;
import org.deepboltzmann.internal.table.Moments;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * Rows of named cells, gathered in memory for {@link Dataset#of}. They are read as the same values
 * in a Parquet file would be: null, NaN and a blank text are missing.
 */
public final class Cells {
  private static final Text[] NO_TEXTS = {};

  /** Labels that come again are stored once. Beyond so many, they are identifiers. */
  private static final int MOST_SHARED = 100_000;

  /** What the JVM adds to a row, and to a text, in headers and references. */
  private static final int ROW_BYTES = 64;

  private static final int TEXT_BYTES = 128;

  private final String name;
  private final List<String> header;
  private final List<MemoryTable.Row> rows = new ArrayList<>();
  private final Map<String, Text> shared = new HashMap<>();
  private long bytes;

  /** No rows yet. The name is what messages call the table. */
  public Cells(String name, List<String> header) {
    Refusal.unless(!header.isEmpty(), "%s has no columns.", name);
    Limits.check(name, header.size(), Limits.COLUMNS, "columns");
    this.name = name;
    this.header = List.copyOf(header);
  }

  /**
   * Copies one row. A cell is null, a number, a Boolean, a String, a LocalDate, a LocalTime, a
   * LocalDateTime or an Instant.
   */
  public Cells add(@Nullable Object... row) {
    if (row.length != header.size()) {
      throw Refusal.of(
          "%s, row %d has %d cells, but there are %d columns: use null for a missing one.",
          name, rows.size() + 1, row.length, header.size());
    }
    double[] numbers = new double[row.length];
    Text[] texts = NO_TEXTS;
    for (int column = 0; column < row.length; column++) {
      Object cell = row[column];
      if (cell == null) {
        numbers[column] = Double.NaN;
      } else if (cell instanceof Number number && isExact(number)) {
        numbers[column] =
            cell instanceof Float single ? Spellings.widen(single) : number.doubleValue();
      } else {
        texts = texts.length == 0 ? new Text[row.length] : texts;
        texts[column] = text(spell(cell, column));
        numbers[column] = texts[column].number();
      }
    }
    rows.add(new MemoryTable.Row(numbers, texts));
    bytes += ROW_BYTES + (long) Double.BYTES * (numbers.length + texts.length);
    return this;
  }

  public int count() {
    return rows.size();
  }

  /** About how much of the heap the rows take. */
  public long bytes() {
    return bytes;
  }

  Table table() {
    Refusal.unless(!rows.isEmpty(), "%s has no rows.", name);
    return new MemoryTable(name, header, List.copyOf(rows));
  }

  /** Whether a double holds all its digits. */
  private static boolean isExact(Number number) {
    return number instanceof Long whole
        ? whole > -(1L << 53) && whole < 1L << 53
        : !(number instanceof BigDecimal || number instanceof BigInteger);
  }

  private Text text(String spelling) {
    Text text = shared.get(spelling);
    if (text == null) {
      text = Text.of(spelling);
      bytes += TEXT_BYTES + (long) Character.BYTES * spelling.length();
      if (shared.size() < MOST_SHARED) {
        shared.put(spelling, text);
      }
    }
    return text;
  }

  private String spell(Object cell, int column) {
    if (cell instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (cell instanceof String || cell instanceof Number || cell instanceof LocalDate) {
      return cell.toString();
    } else if (cell instanceof Boolean truth) {
      return truth ? "True" : "False";
    } else if (cell instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (cell instanceof LocalDateTime moment) {
      return Moments.spell(moment);
    } else if (cell instanceof Instant instant) {
      return Moments.spell(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00";
    }
    throw Refusal.of(
        "%s, row %d, column %s holds a %s: use a number, a text, a truth value, a date or a time.",
        name, rows.size() + 1, Refusal.quote(header.get(column)), cell.getClass().getName());
  }
}
