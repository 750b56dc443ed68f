package org.deepboltzmann.internal.columns;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.internal.columns.PackedRows.Width;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Units;

/** The second pass over a table, which encodes its cells into storage of the right size. */
public final class Packing {
  /** Cells between reports of progress. Smaller files are read in silence. */
  private static final int REPORTED_CELLS = 1 << 26;

  private final Survey survey;
  private final Codec[] codecs;
  private final boolean forgiving;

  /** For each column with labels that the model lacks, where the first is. */
  private final Map<String, String> unseen = new LinkedHashMap<>();

  private long unseenCells;

  /** If {@code forgiving}, a label that the model lacks is a missing cell, and is warned of. */
  public Packing(Survey survey, Codec[] codecs, boolean forgiving) {
    this.survey = survey;
    this.codecs = codecs;
    this.forgiving = forgiving;
  }

  public PackedRows pack(Units units, Listener listener) throws IOException {
    Table table = survey.table();
    PackedRows rows = new PackedRows(table.name(), units, widths(), survey.rows());
    float[] values = new float[units.count()];
    Codec[] binned =
        Arrays.stream(codecs).filter(codec -> codec.column().bins() != null).toArray(Codec[]::new);
    int stride = REPORTED_CELLS / table.width();
    try (Cursor row = table.open()) {
      for (int done = 1; done <= survey.rows(); done++) {
        if (!row.next()) {
          throw Blob.changed(table.name());
        }
        encode(row, values);
        rows.put(done - 1, values);
        if (binned.length > 0) {
          rows.putDensity(done - 1, logDensity(row, binned));
        }
        Survey.stopIfCancelled(listener);
        if (done >= stride && (done % stride == 0 || done == survey.rows())) {
          listener.progress("Reading", done, survey.rows());
        }
      }
    }
    warnOfUnseen(listener);
    rows.numberBy(new BinnedNumbers(table, survey.rows(), List.of(binned)));
    return rows;
  }

  private void encode(Cursor row, float[] values) {
    for (Codec codec : codecs) {
      if (codec.encode(row, values)) {
        continue;
      }
      if (!forgiving || !codec.isLabel(row)) {
        throw Refusal.of(
            "%s, but the model expects %s: correct it, list it in %s if it marks a gap, or train on"
                + " data that has such values.",
            Survey.cell(survey.table(), row, codec.cell()), codec.expectation(), Setting.MISSING);
      }
      codec.forget(values);
      unseen.computeIfAbsent(
          codec.column().name(), name -> Survey.cell(survey.table(), row, codec.cell()));
      unseenCells++;
    }
  }

  private static double logDensity(Cursor row, Codec[] binned) {
    double sum = 0;
    for (Codec codec : binned) {
      double value = row.numbers[codec.cell()];
      sum += Double.isNaN(value) ? 0 : codec.logDensityInBin(value);
    }
    return sum;
  }

  private void warnOfUnseen(Listener listener) {
    if (!unseen.isEmpty()) {
      List<String> rest = unseen.keySet().stream().skip(1).toList();
      Refusal.warn(
          listener,
          "%s, a label that the model has not seen%s: it is kept, but taken as unknown (%d in"
              + " all).",
          unseen.values().iterator().next(),
          rest.isEmpty() ? "" : " (likewise in " + Refusal.list(rest) + ")",
          unseenCells);
    }
  }

  /** Columns of one kind share the widest storage that any needs, which keeps the runs long. */
  private List<Width> widths() {
    Map<Column.Kind, Width> widest = new EnumMap<>(Column.Kind.class);
    for (Codec codec : codecs) {
      Width width = codec.width(survey.facts(codec.cell()));
      boolean open = forgiving && codec instanceof LabelCodec;
      widest.merge(codec.column().kind(), open ? Width.BIT_OR_GAP : width, Packing::wider);
    }
    List<Width> widths = new ArrayList<>();
    for (Codec codec : codecs) {
      Width width = widest.getOrDefault(codec.column().kind(), Width.FLOAT);
      widths.addAll(Collections.nCopies(codec.column().unitCount(), width));
    }
    return widths;
  }

  private static Width wider(Width a, Width b) {
    return a == b || b == Width.BIT ? a : a == Width.BIT ? b : Width.FLOAT;
  }
}
