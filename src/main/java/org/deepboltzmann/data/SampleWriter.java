package org.deepboltzmann.data;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.format.FieldFormat;
import org.deepboltzmann.internal.format.Format;
import org.deepboltzmann.internal.table.ElementType;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;

/** See {@link RowWriter#samples}. */
final class SampleWriter extends RowWriter {
  private final Codec[] codecs;
  private final DoubleSupplier uniform;

  SampleWriter(Path file, Encoding encoding, long rows, DoubleSupplier uniform) {
    super(file, rows, null);
    this.uniform = uniform;
    List<Column> columns = encoding.modelled();
    codecs = Codecs.of(columns, IntStream.range(0, columns.size()).toArray(), false);
    boolean whole = !encoding.shape().isEmpty() && columns.size() == encoding.columns().size();
    List<String> names = columns.stream().map(Column::name).toList();
    boolean bytes = Arrays.stream(codecs).allMatch(Codec::fitsByte);
    ElementType type = bytes ? ElementType.UINT8 : ElementType.FLOAT64;
    List<Integer> shape = whole ? encoding.shape() : List.of(columns.size());
    sink.begin(
        new Format.Layout(encoding.header() ? names : List.of(), (char) 0, type, shape)
            .withSpelled(
                IntStream.range(0, columns.size()).filter(c -> columns.get(c).time() != null)),
        new FieldFormat.Subject(encoding, null, 1));
  }

  @Override
  public void write(float[] units, int offset) {
    if (!sink.holdsText()) {
      sink.write(
          Arrays.stream(codecs)
              .mapToDouble(
                  c -> c.isMissing(units, offset) ? Double.NaN : c.draw(units, offset, uniform))
              .toArray());
    } else {
      sink.write(
          Arrays.stream(codecs)
              .map(c -> c.isMissing(units, offset) ? "" : c.drawnSpelling(units, offset, uniform))
              .toList());
    }
  }
}
