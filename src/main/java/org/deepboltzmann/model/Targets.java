package org.deepboltzmann.model;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One label or number for each row, of which some may be unknown. Immutable. */
public final class Targets {
  private final Column column;
  private final double[] values;

  /** Each value is the index of one of the column's labels, if it has any. NaN is unknown. */
  public Targets(Column column, double[] values) {
    int labels = column.labels().size();
    for (int row = 0; row < values.length; row++) {
      double value = values[row];
      boolean index = value >= 0 && value < labels && value == Math.rint(value);
      if (!Double.isNaN(value) && !(labels == 0 ? Double.isFinite(value) : index)) {
        throw new BadInputException(
            "Row " + (row + 1) + " has the target " + value + ": use NaN if it is unknown.");
      }
    }
    this.column = column;
    this.values = values.clone();
  }

  /** Labels, with null for an unknown one. */
  public static Targets ofLabels(List<? extends @Nullable String> labels) {
    List<String> known =
        labels.stream().filter(Objects::nonNull).map(String::valueOf).distinct().sorted().toList();
    if (known.isEmpty()) {
      throw new BadInputException("Every label is unknown: give some.");
    }
    Map<String, Integer> indices = new HashMap<>();
    known.forEach(label -> indices.put(label, indices.size()));
    double[] values = new double[labels.size()];
    Arrays.setAll(values, row -> indices.getOrDefault(labels.get(row), -1));
    Arrays.setAll(values, row -> values[row] < 0 ? Double.NaN : values[row]);
    return new Targets(Column.categorical("label", known), values);
  }

  /** Numbers, with NaN for an unknown one. */
  public static Targets ofNumbers(double... numbers) {
    return new Targets(Column.gaussian("target", 0, 1, null), numbers);
  }

  /** The cells of one of an encoding's columns, by its index among them all. */
  public static Targets inColumn(Encoding encoding, int place, Rows rows) {
    Column column = encoding.columns().get(place);
    int first = encoding.firstUnit(place);
    float[] units = new float[rows.units().count()];
    double[] values = new double[rows.count()];
    for (int row = 0; row < values.length; row++) {
      rows.read(row, units, 0);
      double number = column.bins() == null ? Double.NaN : rows.number(row, first);
      values[row] = Double.isNaN(number) ? value(column, units, first) : number;
    }
    return new Targets(column, values);
  }

  private static double value(Column column, float[] units, int first) {
    Bins bins = column.bins();
    if (Float.isNaN(units[first]) || (bins == null && column.labels().isEmpty())) {
      return column.mean() + column.scale() * units[first];
    }
    if (column.kind() == Column.Kind.BINARY) {
      return Math.rint(units[first]);
    }
    int on =
        IntStream.range(0, column.unitCount())
            .reduce(0, (a, b) -> units[first + b] > units[first + a] ? b : a);
    return bins == null ? on : bins.bins().get(on).mean();
  }

  public Column column() {
    return column;
  }

  public int count() {
    return values.length;
  }

  /** The index of the row's label, or its number; NaN if it is unknown. */
  public double value(int row) {
    return values[row];
  }

  /** Those of the given rows, in the given order. */
  public Targets select(int[] rows) {
    return new Targets(column, Arrays.stream(rows).mapToDouble(this::value).toArray());
  }
}
