package org.deepboltzmann.spark;

import java.io.Serializable;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.LineUp;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.jspecify.annotations.Nullable;

/** The columns of a DataFrame that hold a model's cells: one for each, or one vector or array. */
final class Inputs implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final List<DataType> OTHER_CELLS =
      List.of(
          DataTypes.BooleanType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DataTypes.NullType);

  private final StructField[] fields;
  private final int[] places;

  private Inputs(StructType schema, List<String> names) {
    Refusal.unless(!names.isEmpty(), "There is no column to read: name some in inputCols.");
    places = names.stream().mapToInt(name -> place(schema, name)).toArray();
    fields = Arrays.stream(places).mapToObj(schema::apply).toArray(StructField[]::new);
    for (StructField field : fields) {
      Refusal.unless(
          isCell(field.dataType()) || isList(),
          "Column %s is of type %s: set inputCols to columns of numbers, texts, truth values, dates"
              + " or times, or to one vector or array.",
          Refusal.quote(field.name()),
          field.dataType().simpleString());
    }
  }

  /** The named columns. */
  static Inputs of(StructType schema, List<String> names) {
    return new Inputs(schema, names);
  }

  /**
   * A model's columns, in its order: by name, else by position.
   *
   * @param named those to choose among; none for all, of which names may then not be overlooked
   */
  static Inputs forModel(StructType schema, List<String> named, Encoding model) {
    List<String> offered = named.isEmpty() ? List.of(schema.fieldNames()) : named;
    if (offered.size() == 1 && isList(schema.apply(place(schema, offered.get(0))).dataType())) {
      return new Inputs(schema, offered);
    }
    List<String> wanted = model.modelled().stream().map(Column::name).toList();
    int[] byName = LineUp.byName(wanted, offered);
    List<String> absent =
        IntStream.range(0, byName.length).filter(i -> byName[i] < 0).mapToObj(wanted::get).toList();
    Refusal.unless(
        absent.isEmpty() || !model.header() || (absent.equals(wanted) && !named.isEmpty()),
        "The DataFrame lacks the model's columns %s: add or rename them, with null in cells that"
            + " are unknown.",
        Refusal.list(absent));
    int[] chosen = absent.isEmpty() ? byName : byPosition(model, offered.size());
    return new Inputs(schema, Arrays.stream(chosen).mapToObj(offered::get).toList());
  }

  /** Where each modelled column is among so many cells, which may include the left-out ones. */
  static int[] byPosition(Encoding model, int cells) {
    List<Column> all = model.columns();
    int modelled = model.modelled().size();
    Refusal.unless(
        cells == modelled || cells == all.size(),
        "A row has %d cells, but the model has %d: set inputCols to its columns, in its order.",
        cells,
        modelled);
    return IntStream.range(0, cells)
        .filter(cell -> cells == modelled || all.get(cell).unitCount() > 0)
        .toArray();
  }

  private static int place(StructType schema, String name) {
    List<String> names = List.of(schema.fieldNames());
    Refusal.unless(
        names.contains(name),
        "The DataFrame has no column %s, only %s.",
        Refusal.quote(name),
        Refusal.list(names));
    Refusal.unless(
        names.indexOf(name) == names.lastIndexOf(name),
        "The DataFrame has two columns called %s: drop or rename one.",
        Refusal.quote(name));
    return names.indexOf(name);
  }

  private static boolean isCell(DataType type) {
    return type instanceof NumericType || type instanceof StringType || OTHER_CELLS.contains(type);
  }

  private static boolean isList(DataType type) {
    return type.equals(SQLDataTypes.VectorType())
        || (type instanceof ArrayType array && isCell(array.elementType()));
  }

  boolean isList() {
    return fields.length == 1 && isList(fields[0].dataType());
  }

  List<StructField> fields() {
    return List.of(fields);
  }

  /** The column with exactly this name, though it has dots or other marks in it. */
  static org.apache.spark.sql.Column column(String name) {
    return new org.apache.spark.sql.Column('`' + name.replace("`", "``") + '`');
  }

  /** A name for each of so many cells. A list's are numbered from 1, as in {@code pixels_1}. */
  List<String> header(int cells) {
    return isList()
        ? IntStream.rangeClosed(1, cells).mapToObj(i -> fields[0].name() + "_" + i).toList()
        : Arrays.stream(fields).map(StructField::name).toList();
  }

  /** A row's cells, as {@link org.deepboltzmann.data.Cells} takes them. A null list has none. */
  @Nullable Object[] cells(Row row) {
    Object first = row.get(places[0]);
    if (first instanceof Vector vector) {
      return Arrays.stream(vector.toArray()).boxed().toArray();
    }
    Object[] cells = new Object[places.length];
    if (isList()) {
      cells = first == null ? new Object[0] : row.getList(places[0]).toArray();
    } else {
      Arrays.setAll(cells, i -> row.get(places[i]));
    }
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] instanceof java.sql.Date date) {
        cells[i] = date.toLocalDate();
      } else if (cells[i] instanceof Timestamp moment) {
        cells[i] = moment.toInstant();
      }
    }
    return cells;
  }
}
