package org.deepboltzmann.data;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.format.Format;
import org.deepboltzmann.internal.table.ElementType;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Target;

/** See {@link RowWriter#predictions}. */
final class PredictionWriter extends RowWriter {
  private final Target target;
  private final Codec codec;
  private final boolean probabilities;
  private final int[] carried;
  private final Format.Layout layout;

  PredictionWriter(Path file, Dataset data, Encoding model, Target target, boolean probabilities) {
    super(file, data.rows().count(), data.table);
    this.target = target;
    this.codec = Codecs.of(target.column());
    this.probabilities = probabilities && target.isLabel();
    Table table = data.plain;
    int truth = TargetReader.cell(data, model, target);
    carried =
        IntStream.range(0, table.width())
            .filter(cell -> cell != truth && data.columns().get(cell).column().unitCount() == 0)
            .toArray();
    List<String> header = new ArrayList<>();
    if (!table.header().isEmpty()) {
      IntStream.of(carried).forEach(cell -> header.add(table.columnName(cell)));
      header.add("prediction");
      for (String label : this.probabilities ? target.column().labels() : List.<String>of()) {
        header.add("p(" + label + ")");
      }
    }
    boolean spelled = target.isLabel() || target.column().time() != null;
    layout =
        new Format.Layout(header, (char) 0, ElementType.FLOAT64, List.of())
            .carrying(table, IntStream.of(carried))
            .withSpelled(spelled ? IntStream.of(carried.length) : IntStream.empty());
  }

  @Override
  public void write(float[] values, int offset) {
    write(IntStream.range(0, target.outputs()).mapToDouble(i -> values[offset + i]).toArray());
  }

  @Override
  public void write(double... outputs) {
    if (outputs.length != target.outputs()) {
      throw new IllegalArgumentException(outputs.length + " outputs are not " + target.outputs());
    }
    if (sink.written() == 0) {
      sink.begin(layout);
    }
    float[] label = target.isLabel() ? likeliest(outputs) : new float[0];
    if (!sink.holdsText()) {
      sink.write(new double[] {target.isLabel() ? codec.number(label, 0) : outputs[0]});
      return;
    }
    List<String> cells = new ArrayList<>();
    for (int cell : carried) {
      cells.add(source.row(sink.written()).spelling(cell));
    }
    cells.add(target.isLabel() ? codec.spelling(label, 0) : codec.spell(outputs[0]));
    for (int i = 0; probabilities && i < outputs.length; i++) {
      cells.add(Spellings.spell(outputs[i]));
    }
    sink.write(cells);
  }

  /** As the column's units. */
  private float[] likeliest(double[] shares) {
    int best = IntStream.range(0, shares.length).reduce(0, (a, b) -> shares[b] > shares[a] ? b : a);
    if (target.column().kind() == Column.Kind.BINARY) {
      return new float[] {best};
    }
    float[] units = new float[shares.length];
    units[best] = 1;
    return units;
  }
}
