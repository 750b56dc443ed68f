package org.deepboltzmann.data;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Vocabulary;
import org.deepboltzmann.internal.format.FieldFormat;
import org.deepboltzmann.internal.format.Format;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.ElementType;
import org.deepboltzmann.internal.table.Table;
import org.jspecify.annotations.Nullable;

/** See {@link RowWriter#imputed}. */
final class ImputedWriter extends RowWriter {
  private final Table table;
  private final List<Codec> codecs;
  private final int draws;
  private final boolean probabilities;
  private final boolean decimalComma;

  /** For units that were drawn; null for means. */
  private final @Nullable Random random;

  ImputedWriter(
      Path file, Dataset data, int draws, boolean probabilities, @Nullable Random random) {
    super(file, (long) data.rows().count() * draws, data.table);
    this.table = data.table;
    this.codecs = Arrays.stream(data.codecs).sorted(Comparator.comparingInt(Codec::cell)).toList();
    this.draws = draws;
    this.random = random;
    this.probabilities = probabilities;
    this.decimalComma = data.decimalComma;
    char delimiter = decimalComma ? ';' : table.delimiter();
    List<Integer> shape = table.delimiter() == 0 ? table.shape() : List.of(codecs.size());
    if (probabilities) {
      sink.requireAnyColumns();
    }
    sink.begin(
        new Format.Layout(table.header(), delimiter, ElementType.FLOAT64, shape)
            .carrying(data.plain, IntStream.range(0, table.width()))
            .withSpelled(
                codecs.stream().filter(c -> c.column().time() != null).mapToInt(Codec::cell)),
        new FieldFormat.Subject(data.encoding(), data.plain, draws));
  }

  @Override
  public void write(float[] units, int offset) {
    Cursor row = source.row(sink.written() / draws);
    if (!sink.holdsText()) {
      writeNumbers(row, units, offset);
      return;
    }
    String[] cells = new String[table.width()];
    Arrays.setAll(cells, row::spelling);
    for (Codec codec : codecs) {
      if (codec.isMissing(row)) {
        String cell =
            probabilities
                ? codec.distribution(units, offset)
                : random == null
                    ? codec.spelling(units, offset)
                    : codec.drawnSpelling(units, offset, random::nextDouble);
        boolean number = codec.column().time() == null && !Double.isNaN(Vocabulary.number(cell));
        cells[codec.cell()] = decimalComma && number ? cell.replace('.', ',') : cell;
      }
    }
    sink.write(Arrays.asList(cells), row);
  }

  /** An array keeps all its columns. Of a text file, only the modelled ones can go in an array. */
  private void writeNumbers(Cursor row, float[] units, int offset) {
    double[] cells = row.numbers.clone();
    for (Codec codec : codecs) {
      if (codec.isMissing(row)) {
        cells[codec.cell()] =
            probabilities
                ? codec.expected(units, offset)
                : random == null
                    ? codec.number(units, offset)
                    : codec.draw(units, offset, random::nextDouble);
      } else {
        cells[codec.cell()] = codec.number(row);
      }
    }
    sink.write(
        table.delimiter() == 0
            ? cells
            : codecs.stream().mapToDouble(f -> cells[f.cell()]).toArray());
  }
}
