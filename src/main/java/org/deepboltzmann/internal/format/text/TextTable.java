package org.deepboltzmann.internal.format.text;

import java.io.IOException;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.format.Format;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.DecimalMarks;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text.
 *
 * @param keepsEmptyLines whether, in a single column, they are rows
 * @param reported whether a pass has already told of the empty rows
 */
record TextTable(
    Blob blob,
    Charset charset,
    char delimiter,
    boolean decimalComma,
    Preamble preamble,
    Format.Request request,
    boolean keepsEmptyLines,
    AtomicBoolean reported)
    implements Table {
  private static final Pattern TOTAL =
      Pattern.compile("(?i)(grand )?(totals?|sum|summe|gesamt|mean|average):?");

  static TextTable of(Blob blob, Format.Request request) throws IOException {
    Charset charset = Charsets.of(blob, request.encoding(), request.listener());
    TextSample sample = TextSample.of(blob, charset, request);
    Limits.check(blob.name(), sample.width(), Limits.COLUMNS, "columns");
    Preamble preamble = new Preamble(blob.name(), sample, request);
    return new TextTable(
        blob,
        charset,
        sample.delimiter(),
        sample.allowsDecimalComma(),
        preamble,
        request,
        false,
        new AtomicBoolean());
  }

  static BadInputException ragged(String name, long line, int cells, int width) {
    return Refusal.of(
        "%s, line %d has %d cells where other rows have %d: give every row the same number, with"
            + " NA for a missing one, start the line with # to skip it, or pass %s.",
        name, line, cells, width, Setting.DELIMITER);
  }

  @Override
  public String name() {
    return blob.name();
  }

  @Override
  public int width() {
    return preamble.width;
  }

  @Override
  public List<String> header() {
    return preamble.header;
  }

  @Override
  public Table withEmptyLines() {
    return new TextTable(blob, charset, delimiter, decimalComma, preamble, request, true, reported);
  }

  @Override
  public Cursor open() throws IOException {
    return new TextCursor(new Records(name(), Charsets.reader(blob, charset), delimiter));
  }

  private final class TextCursor extends Cursor {
    private final Records records;
    private final DecimalMarks marks = new DecimalMarks(width(), delimiter);
    private final boolean[] zeros = new boolean[width()];
    private List<String> names = List.of();
    private long row;
    private long lastLine;

    /** The empty rows so far, and how many of them have had a row after them. */
    private long empties;

    private long innerEmpties;
    private long totalsLine;
    private int totals;

    TextCursor(Records records) {
      super(width());
      this.records = records;
    }

    @Override
    public boolean next() throws IOException {
      do {
        if (!records.next()) {
          refuseTotals();
          reportEmpties();
          return false;
        }
      } while (!isRow());
      lastLine = records.line();
      innerEmpties = empties;
      if (records.size() != numbers.length) {
        throw ragged(name(), records.line(), records.size(), numbers.length);
      }
      row++;
      parse();
      if (!request.transposed()
          && (Double.isNaN(numbers[0]) || Double.isNaN(numbers[numbers.length - 1]))) {
        checkWords();
      }
      return true;
    }

    private boolean isRow() {
      boolean below = records.line() > preamble.lastLine;
      boolean kept = keepsEmptyLines && records.isBlank() && records.size() == 1;
      if ((kept || records.isEmptyCell()) && numbers.length == 1) {
        return below || header().isEmpty();
      }
      if (records.isBlank()) {
        empties += row > 0 && Math.max(1, records.size()) == numbers.length ? 1 : 0;
        return false;
      }
      if (records.line() == preamble.lastLine && records.cells().equals(header())) {
        names = IntStream.range(0, records.size()).mapToObj(records::original).toList();
      }
      return below && !isComment();
    }

    /** In a single column, a spreadsheet writes nothing else for a missing cell. */
    private void reportEmpties() {
      if (innerEmpties > 0 && !reported.getAndSet(true)) {
        Listener listener = request.listener();
        Consumer<String> say = numbers.length == 1 ? listener::warning : listener::note;
        say.accept(
            name()
                + ": skipped empty rows among the data, "
                + innerEmpties
                + " in all; write NA in any that stand for missing cells.");
      }
    }

    private boolean isComment() {
      if (records.start(0) == records.end(0)
          || records.text()[records.start(0)] != '#'
          || !preamble.isComment(records.cell(0), records.size())) {
        return false;
      }
      if (records.cells().stream().anyMatch(cell -> cell.contains("\n"))) {
        throw Refusal.of(
            "%s, line %d is a comment with an unclosed quote: remove the quote.",
            name(), records.line());
      }
      return true;
    }

    private void parse() {
      char[] text = records.text();
      for (int column = 0; column < numbers.length; column++) {
        int start = records.start(column);
        int end = records.end(column);
        if (end - start == 1 && text[start] >= '0' && text[start] <= '9') {
          numbers[column] = text[start] - '0';
          continue;
        }
        numbers[column] = Spellings.number(text, start, end, decimalComma);
        if (Double.isNaN(numbers[column])) {
          String cell = records.cell(column);
          texts[column] =
              Spellings.isMissing(cell) ? null : Normalizer.normalize(cell, Normalizer.Form.NFC);
          continue;
        }
        zeros[column] |= text[start] == '0' && text[start + 1] >= '0' && text[start + 1] <= '9';
        if (decimalComma) {
          marks.see(column, text, start, end);
        }
      }
    }

    private void checkWords() {
      String first = records.cell(0);
      if (!header().isEmpty()
          && first.equals(header().get(0))
          && records.cells().equals(header())) {
        throw Refusal.of(
            "%s repeats the header: remove that line, or pass %s if it is data.",
            place(), Setting.NO_HEADER);
      }
      if (row == 1 && !header().isEmpty() && isDashes()) {
        throw Refusal.of(
            "%s looks like a row of units or a rule: remove it, or write NA for missing cells.",
            place());
      }
      if (TOTAL.matcher(first).matches()) {
        totals++;
        totalsLine = records.line();
      }
    }

    private boolean isDashes() {
      return records.size() > 1
          && records.cells().stream().allMatch(cell -> cell.matches("[-:\\u2013\\u2014]*"));
    }

    private void refuseTotals() {
      if (totals == 1 && totalsLine == lastLine) {
        throw Refusal.of(
            "%s, line %d looks like a row of totals: remove it, or rename it if it is data.",
            name(), lastLine);
      }
    }

    @Override
    public String spelling(int column) {
      return records.cell(column);
    }

    @Override
    public String original(int column) {
      return records.original(column);
    }

    @Override
    public @Nullable String originalName(int column) {
      return names.isEmpty() ? null : names.get(column);
    }

    @Override
    public boolean hasLeadingZeros(int column) {
      return zeros[column];
    }

    @Override
    public String place() {
      String line = records.line() == row ? "" : " (line " + records.line() + ")";
      return name() + ", row " + row + line;
    }

    @Override
    public DecimalMarks.Reading marks(int column) {
      return marks.reading(column);
    }

    @Override
    public void close() throws IOException {
      records.close();
    }
  }
}
