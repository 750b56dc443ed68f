package org.deepboltzmann.internal.format.sheet;

import org.apache.parquet.column.values.ValuesReader;
import org.deepboltzmann.internal.table.Spellings;
import org.jspecify.annotations.Nullable;

/** Some values of one column, as cells: a block of its rows, or its dictionary. */
final class ParquetValues {
  /** NaN for a text or a null. */
  final double[] numbers;

  private final ParquetType type;

  /** The values of a column of whole numbers, which a double may not hold. */
  private final long[] wholes;

  /** The values of a column that is not plainly numbers, and their texts for a cursor. */
  private final String[] spellings;

  final @Nullable String[] texts;

  ParquetValues(ParquetType type, int count) {
    this.type = type;
    numbers = new double[count];
    wholes = new long[type.isWhole() ? count : 0];
    spellings = new String[type.isNumber() ? 0 : count];
    texts = new String[spellings.length];
  }

  /** Fills the first so many of the places. */
  void read(ValuesReader values, int[] places, int count) {
    for (int i = 0; i < count; i++) {
      int at = places[i];
      switch (type.stored().getPrimitiveTypeName()) {
        case INT32 -> set(at, values.readInteger());
        case INT64 -> set(at, values.readLong());
        case FLOAT -> numbers[at] = Spellings.widen(values.readFloat());
        case DOUBLE -> numbers[at] = values.readDouble();
        default -> set(at, type.spell(values.readBytes()));
      }
    }
  }

  /** The same from a dictionary. */
  void copy(ParquetValues dictionary, int[] entries, int[] places, int count) {
    for (int i = 0; i < count; i++) {
      numbers[places[i]] = dictionary.numbers[entries[i]];
    }
    for (int i = 0; i < count && wholes.length > 0; i++) {
      wholes[places[i]] = dictionary.wholes[entries[i]];
    }
    for (int i = 0; i < count && texts.length > 0; i++) {
      spellings[places[i]] = dictionary.spellings[entries[i]];
      texts[places[i]] = dictionary.texts[entries[i]];
    }
  }

  private void set(int at, long value) {
    if (wholes.length > 0) {
      wholes[at] = value;
      numbers[at] = (double) value;
    } else {
      set(at, type.spell(value));
    }
  }

  /** A text that spells a number is that number. Only an empty one is missing. */
  void set(int at, String spelling) {
    String text = Spellings.plain(spelling);
    spellings[at] = spelling;
    texts[at] = text.isEmpty() ? null : text;
    numbers[at] = Spellings.number(text, false);
  }

  void setNull(int at) {
    numbers[at] = Double.NaN;
    if (texts.length > 0) {
      spellings[at] = "";
      texts[at] = null;
    }
  }

  String spelling(int at) {
    if (spellings.length > 0) {
      return spellings[at];
    }
    if (Double.isNaN(numbers[at])) {
      return "";
    }
    return wholes.length > 0 ? Long.toString(wholes[at]) : Spellings.spell(numbers[at]);
  }
}
