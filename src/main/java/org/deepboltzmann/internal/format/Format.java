package org.deepboltzmann.internal.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.ElementType;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Listener;
import org.jspecify.annotations.Nullable;

/** One file format: how to know it, how to read it and, for some, how to write it. */
public interface Format {
  /**
   * What the user has said about a file.
   *
   * @param member the part to read, or null for the only one
   * @param header whether the first row names the columns, or null if that is to be guessed
   * @param delimiter that of text, or null likewise
   * @param encoding that of text, or null likewise
   * @param transposed whether the table is to be turned once it is read
   * @param names a model's columns, if a row that has them all is surely a header
   */
  record Request(
      @Nullable String member,
      @Nullable Boolean header,
      Listener listener,
      @Nullable Character delimiter,
      @Nullable Charset encoding,
      boolean transposed,
      List<String> names) {
    /** The request for a member that has been picked out. */
    Request whole() {
      return new Request(null, header, listener, delimiter, encoding, transposed, names);
    }

    /** The request for CSV in UTF-8 that we have made of the member. */
    public Request converted() {
      return new Request(null, header, listener, ',', StandardCharsets.UTF_8, transposed, names);
    }
  }

  /**
   * What a file is to hold.
   *
   * @param header the columns' names, if they are to be written
   * @param delimiter that of the text which the rows came from, or 0
   * @param shape the dimensions of one row of an array
   * @param source the table of which the first columns repeat cells, if there is one
   * @param carried those cells. Any further columns are numbers of the given type
   * @param spelled the columns of labels, dates or times that may look like numbers: 2021.10 is no
   *     2021.1
   */
  record Layout(
      List<String> header,
      char delimiter,
      ElementType type,
      List<Integer> shape,
      @Nullable Table source,
      List<Integer> carried,
      List<Integer> spelled) {
    public Layout(List<String> header, char delimiter, ElementType type, List<Integer> shape) {
      this(header, delimiter, type, shape, null, List.of(), List.of());
    }

    public Layout carrying(Table table, IntStream cells) {
      return new Layout(header, delimiter, type, shape, table, cells.boxed().toList(), spelled);
    }

    public Layout withSpelled(IntStream columns) {
      return new Layout(header, delimiter, type, shape, source, carried, columns.boxed().toList());
    }
  }

  /** Takes rows as cells if the format {@link #holdsText}, and otherwise as numbers. */
  interface Output extends Closeable {
    default void write(List<String> cells) throws IOException {
      throw new UnsupportedOperationException("This format holds no text.");
    }

    /** Takes a row that is the source's current one, but for some cells. */
    default void write(List<String> cells, Cursor source) throws IOException {
      write(cells);
    }

    default void write(double[] numbers) throws IOException {
      throw new UnsupportedOperationException("This format holds only text.");
    }
  }

  /** Whether the bytes are of this format. A gzip or zip file that none claims is unpacked. */
  boolean recognises(Blob blob) throws IOException;

  Table read(Blob blob, Request request) throws IOException;

  /** Whether a file may hold several tables, of which a request names one. */
  default boolean hasMembers() {
    return false;
  }

  /** The endings of the names under which it is written; none if it is only read. */
  default List<String> extensions() {
    return List.of();
  }

  default boolean holdsText() {
    return false;
  }

  /** Starts a file that has one of the {@link #extensions}, and will have so many rows. */
  default Output write(OutputStream out, String extension, long rows, Layout layout)
      throws IOException {
    throw new UnsupportedOperationException("This format is only read.");
  }
}
