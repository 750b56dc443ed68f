package org.deepboltzmann.internal.format.sheet;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.deepboltzmann.internal.format.Format;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.ElementType;
import org.deepboltzmann.internal.table.Spellings;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Parquet file once its last row has come. A column keeps the type that it had in a
 * Parquet source if every cell fits that, and otherwise takes the first usual type that they fit.
 */
final class ParquetOutput implements Format.Output {
  private static final long GROUP_BYTES = 32 << 20;
  private static final MessageType USUAL =
      MessageTypeParser.parseMessageType(
          """
          message usual {
            optional boolean truth;
            optional int64 whole;
            optional double real;
            optional int32 date (DATE);
            optional int64 moment (TIMESTAMP(MICROS,false));
            optional int64 instant (TIMESTAMP(NANOS,false));
            optional int64 zoned (TIMESTAMP(MICROS,true));
            optional int64 time (TIME(MICROS,false));
            optional binary text (STRING);
          }\
          """);

  private final OutputStream out;
  private final Format.Layout layout;
  private final Spool spool;

  /** For each column, the types that every cell so far has fitted, the best first. */
  private final List<List<ParquetType>> fitting = new ArrayList<>();

  ParquetOutput(OutputStream out, Format.Layout layout) throws IOException {
    Set<String> names = new HashSet<>();
    for (String name : layout.header()) {
      Refusal.unless(
          names.add(name),
          "A Parquet file cannot hold two columns named %s: rename one, or write a .csv file.",
          Refusal.quote(name));
    }
    this.out = out;
    this.layout = layout;
    this.spool = new Spool();
  }

  @Override
  public void write(List<String> cells) {
    // Only a cell that is copied from a file can be a gap that is spelled out.
    write(cells, column -> layout.source() != null);
  }

  @Override
  public void write(List<String> cells, Cursor source) {
    write(cells, c -> source.texts[c] == null && cells.get(c).equals(source.spelling(c)));
  }

  private void write(List<String> cells, IntPredicate mayBeGap) {
    for (int column = 0; column < cells.size(); column++) {
      if (column == fitting.size()) {
        fitting.add(candidates(column));
      }
      String cell = cells.get(column);
      if (!cell.isEmpty() && !(Spellings.isMissing(cell) && mayBeGap.test(column))) {
        fitting.get(column).removeIf(type -> parse(type, cell) == null);
      }
    }
    spool.add(cells);
  }

  private List<ParquetType> candidates(int column) {
    List<Type> types = new ArrayList<>(USUAL.getFields());
    boolean spelled = layout.spelled().contains(column);
    boolean carried = column < layout.carried().size();
    if (spelled) {
      types.remove(USUAL.getType("real"));
    }
    if (layout.source() != null && !carried && !spelled) {
      boolean narrow = layout.type() == ElementType.FLOAT32;
      types.add(
          0,
          narrow
              ? Types.optional(PrimitiveType.PrimitiveTypeName.FLOAT).named("real")
              : USUAL.getType("real"));
    } else if (carried && layout.source() instanceof ParquetTable source) {
      types.add(0, source.types.get(layout.carried().get(column)).stored());
    }
    return new ArrayList<>(types.stream().map(t -> new ParquetType(t.asPrimitiveType())).toList());
  }

  private @Nullable Object parse(ParquetType type, String cell) {
    return cell.isEmpty() ? null : type.parse(cell, layout.delimiter() == ';');
  }

  @Override
  public void close() throws IOException {
    List<Type> fields = IntStream.range(0, fitting.size()).mapToObj(this::field).toList();
    MessageType schema = new MessageType("schema", fields);
    try (spool;
        ParquetWriter<Group> writer =
            ExampleParquetWriter.builder(new Stream(new CountingOutputStream(out)))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withExtraMetaData(notes())
                .withRowGroupSize(GROUP_BYTES)
                .withCodecFactory(new Snappy())
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build()) {
      spool.replay(cells -> writer.write(record(schema, cells)));
    }
  }

  private Type field(int column) {
    PrimitiveType type = fitting.get(column).get(0).stored();
    return Types.optional(type.getPrimitiveTypeName())
        .length(type.getTypeLength())
        .as(type.getLogicalTypeAnnotation())
        .named(
            layout.header().isEmpty() ? Integer.toString(column + 1) : layout.header().get(column));
  }

  /**
   * The source's notes, while they are still true: they give pandas its index, categories and time
   * zones. The order of ordered categories is in the pages, and would come out wrong.
   */
  private Map<String, String> notes() {
    Map<String, String> notes = new TreeMap<>();
    if (layout.source() instanceof ParquetTable source
        && source.header().equals(layout.header())
        && IntStream.range(0, source.width())
            .allMatch(c -> source.types.get(c).equals(fitting.get(c).get(0)))
        && source.notes.containsKey("pandas")
        && !source.notes.getOrDefault("pandas", "").contains("\"ordered\": true")) {
      notes.putAll(source.notes);
      notes.keySet().retainAll(Set.of("pandas", "ARROW:schema"));
    }
    return notes;
  }

  private Group record(MessageType schema, List<String> cells) {
    Group record = new SimpleGroup(schema);
    for (int column = 0; column < cells.size(); column++) {
      Object value = parse(fitting.get(column).get(0), cells.get(column));
      if (value instanceof Boolean truth) {
        record.add(column, truth);
      } else if (value instanceof Integer whole) {
        record.add(column, whole);
      } else if (value instanceof Long whole) {
        record.add(column, whole);
      } else if (value instanceof Float real) {
        record.add(column, real);
      } else if (value instanceof Double real) {
        record.add(column, real);
      } else if (value instanceof Binary bytes) {
        record.add(column, bytes);
      }
    }
    return record;
  }

  /** A stream, as the library's idea of a file. */
  private record Stream(CountingOutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      return new DelegatingPositionOutputStream(out) {
        @Override
        public long getPos() {
          return out.getByteCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }

  /** The library's own Snappy unpacks native code into the temporary folder. */
  private static final class Snappy
      implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
    private final SnappyCompressor snappy = new SnappyCompressor();

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      byte[] bytes = page.toInputStream().readAllBytes();
      byte[] packed = new byte[snappy.maxCompressedLength(bytes.length)];
      return BytesInput.from(
          packed, 0, snappy.compress(bytes, 0, bytes.length, packed, 0, packed.length));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.SNAPPY;
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName name) {
      return this;
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
      throw new UnsupportedOperationException("A writer decompresses nothing.");
    }

    @Override
    public void release() {}
  }
}
