package org.deepboltzmann.data;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.format.Formats;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.LineUp;
import org.deepboltzmann.internal.table.OneColumn;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Listener;

/** Finds the cells of a file that has a target for each row of a data set. */
record LabelsFile(Source file, Dataset data, ReadOptions options, Listener listener) {
  /** The name of a target whose file has no header. */
  private static final String UNNAMED = "label";

  TargetColumn column() {
    int rows = data.rows().count();
    ReadOptions reading = reading();
    Table table = open(reading, listener);
    if (table.width() == 1 && hasLinesForGaps(reading)) {
      table = table.withEmptyLines();
    }
    int cell = onlyColumn(table);
    String name = table.header().isEmpty() ? UNNAMED : table.columnName(cell);
    TargetColumn cells =
        new TargetColumn(new OneColumn(table, cell, name), options, List.of(), listener);
    Refusal.unless(
        cells.rows() == rows,
        "%s has %d labels%s, but %s has %d rows: give one for each, with NA for a row that has"
            + " none.%s",
        table.name(),
        cells.rows(),
        table.header().isEmpty() ? "" : " under the header " + Refusal.quote(name),
        data.name(),
        rows,
        headerAdvice(table, cells.rows() - rows));
    return cells;
  }

  /** No flag settles this file's header, and a wrong guess makes the count wrong by one. */
  private static String headerAdvice(Table table, int surplus) {
    if (table.delimiter() == 0) {
      return "";
    }
    if (table.header().isEmpty()) {
      return surplus == 1 ? " If its first line is a header, remove it." : "";
    }
    return surplus == -1 ? " If that header is a label, add a header above it." : "";
  }

  /** The options under which the file has a row for each target. */
  private ReadOptions reading() {
    ReadOptions reading = ReadOptions.DEFAULT;
    if (options.encoding() != null) {
      reading = reading.withEncoding(options.encoding());
    }
    if (options.delimiter() != null) {
      reading = reading.withDelimiter(options.delimiter());
    }
    Table table = open(reading, Listener.SILENT);
    if (table.delimiter() == ' ') {
      ReadOptions whole = reading.withDelimiter(',');
      if (repeatsAPhrase(open(whole, Listener.SILENT))) {
        return whole;
      }
    }
    boolean oneRow = table.width() == data.rows().count() && table.width() > 3;
    return oneRow ? reading.withHeader(ReadOptions.Header.ABSENT).withTransposed(true) : reading;
  }

  private Table open(ReadOptions reading, Listener told) {
    return Formats.open(file.file(), reading.request(file, List.of(), told));
  }

  /** A line with an identifier never comes twice, so the spaces of one that does are a label's. */
  private static boolean repeatsAPhrase(Table lines) {
    Set<String> seen = new HashSet<>();
    try (Cursor line = lines.open()) {
      while (line.next()) {
        String[] words = line.spelling(0).split(" +");
        if (!seen.add(line.spelling(0))
            && words.length > 1
            && Arrays.stream(words).anyMatch(word -> Double.isNaN(Spellings.number(word, false)))) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw Blob.unreadable(lines.name(), e);
    }
  }

  /** Whether its empty lines make up just the labels that it lacks. A lone one may be a stray. */
  private boolean hasLinesForGaps(ReadOptions reading) {
    Table table = open(reading, Listener.SILENT);
    int rows = data.rows().count();
    return count(table) < rows - 1 && count(table.withEmptyLines()) == rows;
  }

  private static long count(Table table) {
    long rows = 0;
    try (Cursor row = table.open()) {
      while (row.next()) {
        rows++;
      }
      return rows;
    } catch (IOException e) {
      throw Blob.unreadable(table.name(), e);
    }
  }

  /** Labels pair with rows by their order, so identifiers that say otherwise are refused. */
  private int onlyColumn(Table table) {
    if (table.width() == 1) {
      return 0;
    }
    ReadOptions binned = ReadOptions.DEFAULT.withBinned(true);
    List<ColumnSummary> columns =
        table.width() > 3 ? List.of() : Dataset.infer(table, binned, Listener.SILENT).columns();
    int[] cells =
        IntStream.range(0, columns.size())
            .filter(cell -> columns.get(cell).column().unitCount() > 0)
            .toArray();
    Refusal.unless(
        cells.length == 1,
        "%s has %d columns: give the labels alone, one for each row of %s.",
        table.name(),
        table.width(),
        data.name());
    LineUp.requireSameRows(table, cells[0], data.plain);
    return cells[0];
  }
}
