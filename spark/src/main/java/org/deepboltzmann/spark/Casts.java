package org.deepboltzmann.spark;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.deepboltzmann.internal.columns.TimeFormat;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.TimeSpelling;

/** A task spells the cells that it makes, as the command does, and Spark casts them to a type. */
final class Casts {
  private Casts() {}

  /** The type that holds all of a column's values, and loses nothing of their spelling. */
  static DataType type(Column column) {
    TimeSpelling time = column.time();
    if (time != null) {
      return switch (time.unit()) {
        case MONTHS, DAYS -> DataTypes.DateType;
        case SECONDS -> isLocalTime(column) ? DataTypes.TimestampNTZType : DataTypes.TimestampType;
        case TIME_OF_DAY -> DataTypes.StringType;
      };
    }
    List<String> labels = column.labels();
    if (labels.isEmpty()) {
      return DataTypes.DoubleType;
    } else if (labels.stream().allMatch(label -> label.matches("(?i)true|false"))) {
      return DataTypes.BooleanType;
    } else if (labels.stream().allMatch(label -> label.matches("0|-?[1-9]\\d{0,17}"))) {
      return DataTypes.LongType;
    }
    return labels.stream().allMatch(Casts::isPlainNumber)
        ? DataTypes.DoubleType
        : DataTypes.StringType;
  }

  private static boolean isPlainNumber(String label) {
    double number = Spellings.number(label, false);
    return Double.isFinite(number)
        && (label.equals(Spellings.spell(number)) || label.equals(Double.toString(number)));
  }

  /** Whether the model knows the column's times by the clock alone, in no zone. */
  static boolean isLocalTime(Column column) {
    TimeSpelling time = column.time();
    return time != null && !time.pattern().matches(".*([xX]|UTC|GMT).*");
  }

  /** From a cell's spelling in the model to one that Spark casts to the type. */
  static UnaryOperator<String> respelling(Column column, DataType type) {
    TimeSpelling time = column.time();
    if (time != null && type instanceof DatetimeType) {
      String pattern = "uuuu-MM-dd HH:mm:ss.SSSSSS" + (isLocalTime(column) ? "" : "xxx");
      TimeFormat trained = new TimeFormat(time);
      TimeFormat iso =
          new TimeFormat(
              new TimeSpelling(pattern, time.unit(), TimeSpelling.Letters.USUAL, time.offset()));
      return cell -> iso.spell(trained.number(cell));
    }
    if (type.equals(DataTypes.StringType)) {
      return cell -> cell;
    }
    // A bit may be a word in the model and a number here, and a whole number may have had a ".0".
    return cell -> {
      int truth = column.kind() == Column.Kind.BINARY ? Spellings.truth(cell) : -1;
      return truth >= 0 ? Integer.toString(truth) : cell.replaceFirst("^(-?\\d+)\\.0+$", "$1");
    };
  }
}
