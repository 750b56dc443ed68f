package org.deepboltzmann.internal.format.sheet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.OriginalType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.deepboltzmann.internal.table.ElementType;
import org.deepboltzmann.internal.table.Moments;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.model.BadInputException;
import org.jspecify.annotations.Nullable;

/** Spells a Parquet type's values, as pandas does in a CSV file, and reads those spellings. */
record ParquetType(PrimitiveType stored) {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final String UTC = "+00:00";
  private static final int MOST_DECIMALS = 400;

  /** A code such as 007, or more digits than a double holds. */
  private static final Pattern NO_QUANTITY = Pattern.compile("[-+]?(0\\d.*|\\d{16,})");

  private static final Pattern IDLE_ZEROS = Pattern.compile("\\.?0*(?=\\+|$)");

  /** The library's own converter starts a JSON mapper, which a small table should not wait for. */
  static ParquetType of(SchemaElement column) {
    String physical = column.type == Type.BYTE_ARRAY ? BINARY.name() : column.type.name();
    return new ParquetType(
        Types.primitive(
                PrimitiveTypeName.valueOf(physical),
                Repetition.valueOf(column.repetition_type.name()))
            .length(column.type == Type.FIXED_LEN_BYTE_ARRAY ? column.type_length : 0)
            .as(annotation(column))
            .named(column.name));
  }

  /** Older files state only a converted type. */
  @SuppressWarnings("deprecation")
  private static @Nullable LogicalTypeAnnotation annotation(SchemaElement column) {
    LogicalType stated = Objects.requireNonNullElseGet(column.logicalType, LogicalType::new);
    if (stated.isSetTIMESTAMP()) {
      TimestampType time = stated.getTIMESTAMP();
      return LogicalTypeAnnotation.timestampType(time.isAdjustedToUTC, unit(time.unit));
    } else if (stated.isSetTIME()) {
      return LogicalTypeAnnotation.timeType(
          stated.getTIME().isAdjustedToUTC, unit(stated.getTIME().unit));
    } else if (stated.isSetDECIMAL()) {
      return LogicalTypeAnnotation.decimalType(
          stated.getDECIMAL().scale, stated.getDECIMAL().precision);
    } else if (stated.isSetDATE()) {
      return LogicalTypeAnnotation.dateType();
    } else if (stated.isSetINTEGER()) {
      return LogicalTypeAnnotation.intType(
          stated.getINTEGER().bitWidth, stated.getINTEGER().isSigned);
    } else if (stated.isSetSTRING()) {
      return LogicalTypeAnnotation.stringType();
    } else if (stated.isSetUNKNOWN()) {
      return LogicalTypeAnnotation.unknownType();
    } else if (stated.isSetUUID()) {
      return LogicalTypeAnnotation.uuidType();
    } else if (stated.isSetFLOAT16()) {
      return LogicalTypeAnnotation.float16Type();
    } else if (column.converted_type == ConvertedType.DECIMAL) {
      return LogicalTypeAnnotation.decimalType(column.scale, column.precision);
    }
    return column.converted_type == null
        ? null
        : LogicalTypeAnnotation.fromOriginalType(
            OriginalType.valueOf(column.converted_type.name()), null);
  }

  private static TimeUnit unit(org.apache.parquet.format.TimeUnit stated) {
    return TimeUnit.valueOf(stated.getSetField().name());
  }

  private @Nullable LogicalTypeAnnotation logical() {
    return stored.getLogicalTypeAnnotation();
  }

  private boolean is(PrimitiveTypeName name) {
    return stored.getPrimitiveTypeName() == name;
  }

  /** Whether each value is the whole number that is stored. */
  boolean isWhole() {
    return logical() instanceof IntLogicalTypeAnnotation whole
        ? whole.isSigned() || whole.getBitWidth() < Integer.SIZE
        : logical() == null && (is(INT32) || is(INT64));
  }

  boolean isNumber() {
    return isWhole() || is(FLOAT) || is(DOUBLE);
  }

  String spell(long value) {
    if (logical() instanceof DecimalLogicalTypeAnnotation decimal) {
      return spell(BigInteger.valueOf(value), decimal);
    } else if (logical() instanceof DateLogicalTypeAnnotation) {
      return LocalDate.ofEpochDay(value).toString();
    } else if (logical() instanceof TimeLogicalTypeAnnotation time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(EPOCH.plus(value, unit(time.getUnit())));
    } else if (logical() instanceof TimestampLogicalTypeAnnotation time) {
      String zone = time.isAdjustedToUTC() ? UTC : "";
      return Moments.spell(EPOCH.plus(value, unit(time.getUnit()))) + zone;
    } else if (logical() instanceof IntLogicalTypeAnnotation whole && !whole.isSigned()) {
      return Long.toUnsignedString(is(INT32) ? Integer.toUnsignedLong((int) value) : value);
    }
    return Long.toString(value);
  }

  String spell(Binary value) {
    ByteBuffer bytes = value.toByteBuffer().slice();
    if (logical() instanceof DecimalLogicalTypeAnnotation decimal) {
      return spell(new BigInteger(value.getBytes()), decimal);
    } else if (logical() instanceof UUIDLogicalTypeAnnotation) {
      return new UUID(bytes.getLong(), bytes.getLong()).toString();
    } else if (logical() instanceof Float16LogicalTypeAnnotation) {
      double half = ElementType.FLOAT16.get(bytes.order(ByteOrder.LITTLE_ENDIAN), 0);
      return Double.isNaN(half) ? "" : Spellings.spell(half);
    } else if (is(INT96)) {
      long nanos = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
      return Moments.spell(EPOCH.with(JulianFields.JULIAN_DAY, bytes.getInt()).plusNanos(nanos));
    }
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw new BadInputException("holds bytes that are not text: drop it, or decode them.", e);
    }
  }

  private static String spell(BigInteger digits, DecimalLogicalTypeAnnotation type) {
    Objects.checkIndex(type.getScale(), MOST_DECIMALS);
    return new BigDecimal(digits, type.getScale()).toPlainString();
  }

  /**
   * The Boolean, Integer, Long, Float, Double or Binary that is stored for the text; or null if
   * this type would not give it back.
   */
  @Nullable Object parse(String text, boolean decimalComma) {
    try {
      return switch (stored.getPrimitiveTypeName()) {
        case BOOLEAN -> text.matches("(?i)true|false") ? Boolean.valueOf(text) : null;
        case INT32, INT64 -> logical() instanceof UnknownLogicalTypeAnnotation ? null : whole(text);
        case FLOAT, DOUBLE -> real(text, decimalComma);
        case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> bytes(text);
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  private @Nullable Object real(String text, boolean decimalComma) {
    double number = Spellings.number(text, decimalComma);
    if (Double.isNaN(number)
        || (NO_QUANTITY.matcher(text).matches() && !Spellings.spell(number).equals(text))) {
      return null;
    }
    return is(FLOAT) ? (Object) (float) number : (Object) number;
  }

  private @Nullable Object whole(String text) {
    long value;
    if (logical() instanceof DecimalLogicalTypeAnnotation decimal) {
      value = digits(text, decimal).longValueExact();
    } else if (logical() instanceof DateLogicalTypeAnnotation) {
      value = LocalDate.parse(text).toEpochDay();
    } else if (logical() instanceof TimeLogicalTypeAnnotation time) {
      value = unit(time.getUnit()).between(LocalTime.MIDNIGHT, LocalTime.parse(text));
    } else if (logical() instanceof TimestampLogicalTypeAnnotation time) {
      LocalDateTime moment = LocalDateTime.parse(text.replace(UTC, "").replace(' ', 'T'));
      value = Duration.between(EPOCH, moment).dividedBy(unit(time.getUnit()).getDuration());
    } else if (logical() instanceof IntLogicalTypeAnnotation whole) {
      value = whole.isSigned() ? Long.parseLong(text) : Long.parseUnsignedLong(text);
      int spare = Long.SIZE - whole.getBitWidth();
      value = whole.isSigned() ? value << spare >> spare : value << spare >>> spare;
    } else {
      value = Long.parseLong(text);
    }
    value = is(INT32) ? (int) value : value;
    if (!(logical() instanceof DecimalLogicalTypeAnnotation)
        && !trimmed(spell(value)).equals(trimmed(text))) {
      return null;
    }
    return is(INT32) ? (Object) (int) value : (Object) value;
  }

  /** A time without the zeros that end its fraction of a second. */
  private static String trimmed(String text) {
    return text.indexOf('.') < 0 ? text : IDLE_ZEROS.matcher(text).replaceFirst("");
  }

  private @Nullable Binary bytes(String text) {
    if (logical() instanceof DecimalLogicalTypeAnnotation decimal) {
      byte[] digits = digits(text, decimal).toByteArray();
      byte[] wide = new byte[is(BINARY) ? digits.length : stored.getTypeLength()];
      Arrays.fill(wide, (byte) (digits[0] >> 7));
      System.arraycopy(digits, 0, wide, wide.length - digits.length, digits.length);
      return Binary.fromConstantByteArray(wide);
    } else if (logical() instanceof UUIDLogicalTypeAnnotation) {
      UUID id = UUID.fromString(text);
      ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
      bytes.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
      return Binary.fromConstantByteBuffer(bytes.flip());
    }
    return is(BINARY) ? Binary.fromString(text) : null;
  }

  private static BigInteger digits(String text, DecimalLogicalTypeAnnotation type) {
    BigDecimal scaled = new BigDecimal(text).setScale(type.getScale());
    if (scaled.precision() > type.getPrecision()) {
      throw new ArithmeticException(text + " has too many digits.");
    }
    return scaled.unscaledValue();
  }

  private static ChronoUnit unit(TimeUnit unit) {
    return ChronoUnit.valueOf(unit.name());
  }
}
