package org.deepboltzmann.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * How a user's columns become visible units.
 *
 * @param columns in the file's order, left-out ones included
 * @param header whether the file named its columns
 * @param shape the dimensions of one row of an array, or empty for a table
 * @param thresholded whether probabilities are rounded to 0 or 1 as they are read
 * @param units those of the columns, in the same order
 * @param missing what marks a missing cell in later files, besides the usual spellings
 */
public record Encoding(
    List<Column> columns,
    boolean header,
    List<Integer> shape,
    boolean thresholded,
    Units units,
    List<String> missing) {
  private static final int SMALLEST_GUESSED_SIDE = 8;

  /** A row as pictures: {@code planes} of them one after another, each row by row. */
  public record ImageShape(int planes, int height, int width) {}

  public Encoding {
    columns = List.copyOf(columns);
    shape = List.copyOf(shape);
    missing = List.copyOf(missing);
    if (!unitsOf(columns).equals(merged(units))) {
      throw new IllegalArgumentException("The columns do not make the units " + units);
    }
    double cells = shape.stream().mapToDouble(n -> Math.max(n, 0)).reduce(1, (a, b) -> a * b);
    if (!shape.isEmpty() && cells != columns.size()) {
      throw new IllegalArgumentException(columns.size() + " columns cannot have shape " + shape);
    }
  }

  public Encoding(
      List<Column> columns, boolean header, List<Integer> shape, boolean thresholded, Units units) {
    this(columns, header, shape, thresholded, units, List.of());
  }

  public Encoding withMissing(List<String> spellings) {
    return new Encoding(columns, header, shape, thresholded, units, spellings);
  }

  /** With each column replaced, and the units that follow from that. */
  public Encoding withColumns(UnaryOperator<Column> change) {
    List<Column> changed = columns.stream().map(change).toList();
    return changed.equals(columns)
        ? this
        : of(changed, header, shape, thresholded).withMissing(missing);
  }

  /** Unnamed binary columns. */
  public static Encoding binary(int columns) {
    return of(Units.binary(columns));
  }

  /** Unnamed columns that are the given units as they stand. */
  public static Encoding of(Units units) {
    List<Column> columns = new ArrayList<>();
    for (Units.Segment segment : units.segments()) {
      int size = segment.end() - segment.start();
      for (int i = 0; i < (segment.kind() == Units.Kind.SOFTMAX ? 1 : size); i++) {
        String name = Integer.toString(columns.size() + 1);
        columns.add(
            switch (segment.kind()) {
              case BINARY -> Column.binary(name, "0", "1");
              case GAUSSIAN -> Column.gaussian(name, 0, 1, null);
              case SOFTMAX ->
                  Column.categorical(
                      name, IntStream.range(0, size).mapToObj(Integer::toString).toList());
            });
      }
    }
    return new Encoding(columns, false, List.of(), false, units);
  }

  /** The given columns, with the units that follow from them. */
  public static Encoding of(
      List<Column> columns, boolean header, List<Integer> shape, boolean thresholded) {
    return new Encoding(columns, header, shape, thresholded, unitsOf(columns));
  }

  /** The columns that have units, in order. */
  public List<Column> modelled() {
    return columns.stream().filter(column -> column.kind() != Column.Kind.LEFT_OUT).toList();
  }

  /** Where the units of a column start, by its index among all the columns. */
  public int firstUnit(int column) {
    return columns.subList(0, column).stream().mapToInt(Column::unitCount).sum();
  }

  /** What to add to a log-density over standardised units to get one in the data's own units. */
  public double logJacobian() {
    double sum = 0;
    for (Column column : columns) {
      if (column.kind() == Column.Kind.GAUSSIAN) {
        sum -= StrictMath.log(column.scale());
      }
    }
    return sum;
  }

  /**
   * Present if the units are pixels: those of an array with two or three dimensions to a row, or a
   * square number, at least 64, of unnamed binary ones.
   */
  public Optional<ImageShape> imageShape() {
    List<Integer> sides = shape.stream().filter(side -> side > 1).toList();
    int rank = sides.size();
    if (units.has(Units.Kind.SOFTMAX)) {
      return Optional.empty();
    }
    if ((rank == 2 || rank == 3) && units.count() == columns.size()) {
      int planes = rank == 3 ? sides.get(0) : 1;
      return Optional.of(new ImageShape(planes, sides.get(rank - 2), sides.get(rank - 1)));
    }
    int side = (int) Math.sqrt(units.count());
    boolean square = side >= SMALLEST_GUESSED_SIDE && side * side == units.count();
    boolean grey = columns.stream().anyMatch(column -> column.scale() == 255);
    return square && (!header || grey) && !units.has(Units.Kind.GAUSSIAN)
        ? Optional.of(new ImageShape(1, side, side))
        : Optional.empty();
  }

  private static Units unitsOf(List<Column> columns) {
    List<Units.Segment> segments = new ArrayList<>();
    int end = 0;
    for (Column column : columns) {
      Units.Kind kind = column.kind().units;
      if (kind != null) {
        append(segments, new Units.Segment(kind, end, end + column.unitCount()));
        end += column.unitCount();
      }
    }
    return new Units(segments);
  }

  private static Units merged(Units units) {
    List<Units.Segment> segments = new ArrayList<>();
    units.segments().forEach(segment -> append(segments, segment));
    return new Units(segments);
  }

  /** Neighbouring segments of one kind are one segment, unless they are softmax groups. */
  private static void append(List<Units.Segment> segments, Units.Segment next) {
    int last = segments.size() - 1;
    if (last >= 0
        && next.kind() != Units.Kind.SOFTMAX
        && segments.get(last).kind() == next.kind()) {
      segments.set(last, new Units.Segment(next.kind(), segments.get(last).start(), next.end()));
    } else {
      segments.add(next);
    }
  }
}
