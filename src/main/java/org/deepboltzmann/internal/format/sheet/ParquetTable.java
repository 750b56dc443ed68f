package org.deepboltzmann.internal.format.sheet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.BadInputException;
import org.jspecify.annotations.Nullable;

/** A Parquet file of flat columns, decoded a block of rows at a time. */
final class ParquetTable implements Table {
  private static final int BLOCK_CELLS = 1 << 17;
  private static final int MAGIC = 0x50415231;

  final List<ParquetType> types = new ArrayList<>();

  /** What pandas and Arrow have noted about the columns. */
  final Map<String, String> notes = new HashMap<>();

  private final Blob blob;
  private final Path file;
  private final List<RowGroup> groups;
  private final List<String> header = new ArrayList<>();
  private final Set<String> index;

  ParquetTable(Blob blob) throws IOException {
    this.blob = blob;
    file = blob.asFile();
    byte[] bytes = footer();
    try {
      FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes));
      groups = footer.row_groups.stream().filter(group -> group.num_rows != 0).toList();
      for (SchemaElement column : footer.schema.subList(1, footer.schema.size())) {
        header.add(column.name);
        if (column.num_children > 0 || column.repetition_type == FieldRepetitionType.REPEATED) {
          throw Refusal.of(
              "%s, %s holds lists or records: drop it, or give each of its parts a column.",
              name(), describe(width() - 1));
        }
        types.add(ParquetType.of(column));
      }
      if (footer.isSetKey_value_metadata()) {
        footer.key_value_metadata.forEach(note -> notes.put(note.key, note.value));
      }
      index = pandasIndex(notes.get("pandas"));
    } catch (BadInputException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw Blob.damaged(name(), "its list of columns cannot be decoded");
    } catch (OutOfMemoryError e) {
      throw outOfMemory(name(), "its list of columns", e);
    }
    check();
  }

  private byte[] footer() throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      long end = in.length() - 2 * Integer.BYTES;
      Refusal.unless(!blob.begins("PARE"), "%s is encrypted: save it without that.", name());
      in.seek(Math.max(end, 0));
      int length = Integer.reverseBytes(in.readInt());
      if (in.readInt() != MAGIC) {
        throw Blob.damaged(name(), "it is cut short before its list of columns");
      }
      if (length < 0 || length > end) {
        throw Blob.damaged(name(), "its list of columns claims more than the file holds");
      }
      Limits.check(name(), length, Limits.PARQUET_FOOTER_BYTES, "bytes in its list of columns");
      byte[] bytes = new byte[length];
      in.seek(end - length);
      in.readFully(bytes);
      return bytes;
    }
  }

  private void check() {
    Limits.check(name(), width(), Limits.COLUMNS, "columns");
    Refusal.unless(
        width() > 0 && !groups.isEmpty(),
        "%s has no rows: check that it is the right file.",
        name());
    if (groups.stream().anyMatch(group -> group.num_rows < 0 || group.columns.size() != width())) {
      throw Blob.damaged(name(), "a group of its rows does not match its list of columns");
    }
    double rows = groups.stream().mapToDouble(group -> (double) group.num_rows).sum();
    Limits.check(name(), rows, Limits.ROWS, "rows");
  }

  /** The columns that pandas would make its index. An index that only counts is not stored. */
  private static Set<String> pandasIndex(@Nullable String note) throws IOException {
    Set<String> names = new HashSet<>();
    if (note == null) {
      return names;
    }
    try (JsonParser json = new JsonFactory().createParser(note)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        var list = json.getParsingContext();
        if (token == JsonToken.VALUE_STRING
            && list.inArray()
            && "index_columns".equals(list.getParent().getCurrentName())) {
          names.add(json.getText());
        }
      }
    }
    return names;
  }

  /**
   * An allocation that fails in a heap which is mostly free was of a size that the file claimed.
   */
  static RuntimeException outOfMemory(String file, String part, OutOfMemoryError error) {
    Runtime heap = Runtime.getRuntime();
    if (heap.totalMemory() - heap.freeMemory() > heap.maxMemory() / 2) {
      throw error;
    }
    return Refusal.of(
        "%s is damaged, as %s claims more than the Java heap holds: save or download it again.",
        file, part);
  }

  @Override
  public String name() {
    return blob.name();
  }

  @Override
  public int width() {
    return header.size();
  }

  @Override
  public List<String> header() {
    return header;
  }

  /** Its columns are judged as those of a CSV file are. */
  @Override
  public char delimiter() {
    return ',';
  }

  @Override
  public boolean identifies(int column) {
    return index.contains(header.get(column));
  }

  @Override
  public Cursor open() throws IOException {
    blob.head(0); // Refuses a file that has changed.
    return new Blocks(FileChannel.open(file));
  }

  private final class Blocks extends Cursor {
    private final FileChannel channel;
    private final Iterator<RowGroup> rest = groups.iterator();
    private final ParquetColumn[] columns = new ParquetColumn[width()];
    private final double[][] blocks = new double[width()][];
    private final int[] spelled =
        IntStream.range(0, width()).filter(column -> !types.get(column).isNumber()).toArray();
    private final int most = Math.max(16, Math.min(1024, BLOCK_CELLS / width()));
    private final boolean[] zeros = new boolean[width()];
    private long leftInGroup;
    private long row;
    private int size;
    private int at;

    Blocks(FileChannel channel) {
      super(width());
      this.channel = channel;
    }

    @Override
    public boolean next() {
      if (++at >= size) {
        if (leftInGroup == 0 && !rest.hasNext()) {
          return false;
        }
        decode();
      }
      for (int column = 0; column < blocks.length; column++) {
        numbers[column] = blocks[column][at];
      }
      for (int column : spelled) {
        texts[column] = columns[column].block.texts[at];
        zeros[column] |= !Double.isNaN(numbers[column]) && Spellings.isPadded(spelling(column));
      }
      row++;
      return true;
    }

    private void decode() {
      RowGroup group = leftInGroup == 0 ? rest.next() : null;
      leftInGroup = group == null ? leftInGroup : group.num_rows;
      size = (int) Math.min(most, leftInGroup);
      leftInGroup -= size;
      at = 0;
      for (int column = 0; column < columns.length; column++) {
        try {
          if (group != null) {
            ParquetPages pages =
                new ParquetPages(channel, group.columns.get(column), group.num_rows);
            columns[column] = new ParquetColumn(types.get(column), pages, group.num_rows, most);
            blocks[column] = columns[column].block.numbers;
          }
          columns[column].decode(size);
        } catch (BadInputException e) {
          throw Refusal.of("%s, %s %s", name(), describe(column), e.message());
        } catch (IOException | RuntimeException | StackOverflowError e) {
          throw Blob.damaged(name(), part(column) + " cannot be decoded");
        } catch (OutOfMemoryError e) {
          throw outOfMemory(name(), part(column), e);
        }
      }
    }

    private String part(int column) {
      return describe(column) + " in rows " + (row + 1) + " to " + (row + size);
    }

    @Override
    public String spelling(int column) {
      return columns[column].block.spelling(at);
    }

    @Override
    public boolean hasLeadingZeros(int column) {
      return zeros[column];
    }

    @Override
    public String place() {
      return name() + ", row " + row;
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
