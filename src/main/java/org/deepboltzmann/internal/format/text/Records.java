package org.deepboltzmann.internal.format.text;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordWrapper;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Setting;

/**
 * Splits text into records of trimmed cells, without making an object for each cell. A space as the
 * delimiter stands for any run of spaces and tabs.
 */
final class Records implements Closeable {
  /** A last line of our own. If it arrives inside a cell, a quote was never closed. */
  private static final char END = '\uffff';

  private final String name;
  private final boolean spaced;
  private final Reader source;
  private final Iterator<Records> parser;
  private char[] text = new char[1024];

  /** For each cell, where it ends in {@link #text}, and where it starts and ends once trimmed. */
  private int[] bounds = new int[3 * 64];

  private int size;
  private int filled;
  private boolean quoted;
  private long line;

  Records(String name, Reader source, char delimiter) {
    this.name = name;
    this.spaced = delimiter == ' ';
    this.source = source;
    parser =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .acceptCharsAfterQuotes(true)
            .skipEmptyLines(false)
            .ignoreDifferentFieldCount(true)
            .maxBufferSize(Limits.LINE_CHARACTERS)
            .build(new Collector(), new Terminated())
            .iterator();
  }

  /** Moves to the next record, which may be blank. */
  boolean next() throws IOException {
    if (!advance()) {
      return false;
    }
    if (filled == 0 || start(size - 1) == end(size - 1) || text[end(size - 1) - 1] != END) {
      return true;
    }
    if (filled > 1) {
      throw Refusal.of(
          "%s, line %d opens a quote that is never closed: close or remove it.", name, line);
    }
    return false;
  }

  /** Whether no cell has anything in it. */
  boolean isBlank() {
    return filled == 0;
  }

  /** Whether the record is a pair of quotes, which is how a lone empty cell is written. */
  boolean isEmptyCell() {
    return filled == 0 && size == 1 && quoted;
  }

  private boolean advance() throws IOException {
    try {
      return parser.hasNext() && parser.next() != null;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      if (e.getCause() instanceof BadInputException refusal) {
        throw refusal;
      }
      if (e.getCause() instanceof OutOfMemoryError) {
        throw Limits.heapTooSmall(name, 0);
      }
      throw new BadInputException(
          name + " has a cell without end near line " + line + ": look for an unclosed quote.", e);
    }
  }

  int size() {
    return size;
  }

  /** The 1-based line on which the record starts. */
  long line() {
    return line;
  }

  /** The cells, end to end and untrimmed. */
  char[] text() {
    return text;
  }

  /** Where the trimmed cell starts in {@link #text}. */
  int start(int cell) {
    return bounds[3 * cell + 1];
  }

  int end(int cell) {
    return bounds[3 * cell + 2];
  }

  String cell(int cell) {
    return new String(text, start(cell), end(cell) - start(cell));
  }

  /** The cell before it was trimmed. */
  String original(int cell) {
    return new String(text, used(cell), bounds[3 * cell] - used(cell));
  }

  private int used(int cells) {
    return cells == 0 ? 0 : bounds[3 * cells - 3];
  }

  List<String> cells() {
    return IntStream.range(0, size).mapToObj(this::cell).toList();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  private static boolean isSpace(char c) {
    // Byte-order marks and MS-DOS end marks turn up in the middle of concatenated files.
    return c <= ' ' ? c != 0 : c == '\u00a0' || c == '\ufeff' || c == '\u200b';
  }

  private final class Collector extends AbstractBaseCsvCallbackHandler<Records> {
    @Override
    protected void handleBegin(long startingLine) {
      line = startingLine;
      size = 0;
      filled = 0;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean inQuotes) {
      quoted = inQuotes;
      int start = offset;
      int end = offset + length;
      while (start < end && isSpace(buffer[start])) {
        start++;
      }
      while (start < end && isSpace(buffer[end - 1])) {
        end--;
      }
      if (end - start > 1 && !quoted && buffer[start] == '"' && buffer[end - 1] == '"') {
        append(
            buffer, start + 1, end - 1, start + 1,
            end - 1); // The parser overlooks a quote that follows a space.
      } else if (length > 0 || quoted || !spaced) {
        // An apostrophe only keeps a spreadsheet from running the text.
        boolean guarded =
            end - start > 1 && buffer[start] == '\'' && "=+-@".indexOf(buffer[start + 1]) >= 0;
        append(buffer, offset, offset + length, guarded ? start + 1 : start, end);
      }
    }

    private void append(char[] buffer, int from, int to, int start, int end) {
      int shift = used(size) - from;
      if (3 * size == bounds.length) {
        Limits.check(name, size, Limits.COLUMNS, "columns");
        bounds = Arrays.copyOf(bounds, 2 * bounds.length);
      }
      if (to + shift > text.length) {
        Limits.check(name, to + shift, Limits.LINE_CHARACTERS, "characters in a row");
        text = Arrays.copyOf(text, Math.min(2 * (to + shift), Limits.LINE_CHARACTERS));
      }
      for (int at = from; at < to; at++) {
        text[at + shift] = buffer[at];
        if (buffer[at] == 0) {
          throw Refusal.of(
              "%s, line %d, column %d holds a zero byte: remove it, or pass %s if the text is"
                  + " UTF-16.",
              name, line, size + 1, Setting.ENCODING);
        }
      }
      bounds[3 * size] = to + shift;
      bounds[3 * size + 1] = start + shift;
      bounds[3 * size + 2] = end + shift;
      filled += end - start;
      size++;
    }

    @Override
    protected RecordWrapper<Records> buildRecord() {
      return wrapRecord(Records.this);
    }
  }

  private final class Terminated extends Reader {
    private Reader ending = new StringReader("\n" + END);

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      int count = source.read(into, offset, length);
      for (int at = offset; at < offset + count; at++) {
        if (into[at] == END) {
          throw Blob.damaged(name, "it has binary data among its text");
        }
        if (spaced && into[at] == '\t') {
          into[at] = ' ';
        }
      }
      if (count > 0) {
        ending = new StringReader((into[offset + count - 1] == '\n' ? "" : "\n") + END);
      }
      return count < 0 ? ending.read(into, offset, length) : count;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
