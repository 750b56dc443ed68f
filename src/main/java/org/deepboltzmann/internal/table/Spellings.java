package org.deepboltzmann.internal.table;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** How people spell numbers, truth values and gaps. */
public final class Spellings {
  /** Words for 0 and 1, in pairs. */
  public static final List<String> TRUTH_WORDS =
      List.of(
          ("false true no yes f t n y off on absent present negative positive neg pos"
                  + " falsch wahr faux vrai")
              .split(" "));

  private static final Set<String> MISSING =
      Set.of(
          "", "NA", "na", "N/A", "n/a", "NaN", "nan", "NAN", "-nan", "NULL", "null", "#N/A", "<NA>",
          "\\N", "?");
  private static final Set<String> PLACEHOLDERS =
      Set.of("-", "--", "\u2013", "\u2014", ".", "..", "none", "missing", "nil", "n.a.", "null");
  private static final Set<String> INFINITE = Set.of("inf", "infinity", "\u221e");
  private static final Pattern DECORATED_NUMBER =
      Pattern.compile(
          "[-+\u2212(<>~='\"\\p{Sc}\\h]*+[.,]?\\d[\\d.,;'\u2019_\\h]*+([eE][-+]?\\d++)?"
              + "[-%)\"\\p{Sc}\\h]*+");
  private static final Pattern ROW_NAME =
      Pattern.compile(
          "(?i:|#|unnamed: 0|row ?(names?|number)?|no\\.?|nr\\.?|key|(.*[ _.-])?(id|idx|index))"
              + "|.*[a-z](Id|ID)|(?i:id[ _.-].*)");
  private static final Pattern SPACING = Pattern.compile("[\\s_.]+");
  private static final int EXACT_DIGITS = 15;
  private static final int LONGEST_NUMBER = 400;
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
    1e18, 1e19, 1e20, 1e21, 1e22
  };

  private Spellings() {}

  public static boolean isMissing(String text) {
    return MISSING.contains(text);
  }

  /** Whether the text marks a gap among numbers, though among words it could be a label. */
  public static boolean isPlaceholder(String text) {
    return PLACEHOLDERS.contains(text.toLowerCase(Locale.ROOT));
  }

  /** 0 or 1 for a word such as no or TRUE; otherwise -1. */
  public static int truth(String text) {
    int index = TRUTH_WORDS.indexOf(text.toLowerCase(Locale.ROOT));
    return index < 0 ? -1 : index % 2;
  }

  /** Whether the text is a number with a currency, a percent sign, grouped digits or the like. */
  public static boolean isDecoratedNumber(String text) {
    return DECORATED_NUMBER.matcher(text).matches();
  }

  /** Whether a column of this name is likely to identify the rows. */
  public static boolean namesRows(String name) {
    return name.length() < 100 && ROW_NAME.matcher(name).matches();
  }

  /** A typed table's text as a cell has it: with no blanks round it, and its accents composed. */
  public static String plain(String text) {
    return Normalizer.normalize(text.strip(), Normalizer.Form.NFC);
  }

  /** Whether a number's spelling has leading zeros, as 007 has. */
  public static boolean isPadded(String number) {
    return number.length() > 1 && number.charAt(0) == '0' && Character.isDigit(number.charAt(1));
  }

  /** The text without what people vary by accident: case, width, spacing and full stops. */
  public static String fold(String text) {
    String plain = Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return SPACING.matcher(plain).replaceAll(" ").strip();
  }

  /** Whether a spreadsheet would run the text as a formula. */
  public static boolean isFormula(String text) {
    return text.length() > 1
        && "=+-@\t\r".indexOf(text.charAt(0)) >= 0
        && Double.isNaN(number(text, true));
  }

  public static double number(String text, boolean decimalComma) {
    return number(text.toCharArray(), 0, text.length(), decimalComma);
  }

  /** The number spelled from {@code start} up to {@code end}, or NaN if that is not one. */
  public static double number(char[] text, int start, int end, boolean decimalComma) {
    if (start == end || end - start > LONGEST_NUMBER) {
      return Double.NaN;
    }
    boolean negative = text[start] == '-' || text[start] == '\u2212';
    int first = negative || text[start] == '+' ? start + 1 : start;
    double magnitude = magnitude(text, first, end, decimalComma ? ',' : '.');
    return negative ? 0 - magnitude : magnitude;
  }

  private static double magnitude(char[] text, int start, int end, char otherMark) {
    long mantissa = 0;
    int digits = 0;
    int pendingZeros = 0;
    int mark = -1;
    int at = start;
    for (; at < end; at++) {
      char c = text[at];
      if (c == '0') {
        pendingZeros += digits > 0 ? 1 : 0;
      } else if (c > '0' && c <= '9') {
        digits += pendingZeros + 1;
        if (digits <= EXACT_DIGITS) {
          mantissa = mantissa * (long) POWERS_OF_TEN[pendingZeros + 1] + (c - '0');
        }
        pendingZeros = 0;
      } else if (mark < 0 && (c == '.' || c == otherMark)) {
        mark = at;
      } else {
        break;
      }
    }
    if (at - start == (mark < 0 ? 0 : 1)) {
      return isInfinite(text, start, end) ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    int exponent = at == end ? 0 : exponent(text, at, end);
    if (exponent == Integer.MIN_VALUE) {
      return Double.NaN;
    }
    int power = exponent + pendingZeros - (mark < 0 ? 0 : at - mark - 1);
    if (digits <= EXACT_DIGITS && Math.abs(power) < POWERS_OF_TEN.length) {
      // Both operands are exact, so the result is correctly rounded (Clinger 1990).
      return power < 0 ? mantissa / POWERS_OF_TEN[-power] : mantissa * POWERS_OF_TEN[power];
    }
    double value =
        Double.parseDouble(new String(text, start, at - start).replace(',', '.') + "e" + exponent);
    return Double.isInfinite(value) ? Double.NaN : value;
  }

  private static boolean isInfinite(char[] text, int start, int end) {
    return start < end
        && "iI\u221e".indexOf(text[start]) >= 0
        && INFINITE.contains(new String(text, start, end - start).toLowerCase(Locale.ROOT));
  }

  /** The value of a suffix such as e-3, or Fortran's D+00; the least int if it is neither. */
  private static int exponent(char[] text, int start, int end) {
    boolean signed = start + 1 < end && (text[start + 1] == '-' || text[start + 1] == '+');
    int first = start + (signed ? 2 : 1);
    boolean letter = text[start] == 'e' || text[start] == 'E' || (signed && text[start] == 'D');
    if (!letter || first == end || end - first > 4) {
      return Integer.MIN_VALUE;
    }
    int value = 0;
    for (int at = first; at < end; at++) {
      if (text[at] < '0' || text[at] > '9') {
        return Integer.MIN_VALUE;
      }
      value = value * 10 + (text[at] - '0');
    }
    return text[start + 1] == '-' ? -value : value;
  }

  public static double round(double value, int decimals) {
    return Math.rint(value * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals];
  }

  /** The number with the fewest decimals that is this float, as a CSV file would have it: 1.1. */
  public static double widen(float value) {
    for (int decimals = 0; decimals <= 15; decimals++) {
      double rounded = round(value, decimals);
      if ((float) rounded == value) {
        return rounded;
      }
    }
    return value;
  }

  /** A spelling that reads back as the same double. */
  public static String spell(double value) {
    if (value == (long) value && Math.abs(value) < 0x1p63) {
      return Long.toString((long) value);
    }
    boolean small = Math.abs(value) < 1e-3 && Math.abs(value) >= 1e-7;
    return small
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }

  /** A spelling that reads back as the same float. */
  public static String spellFloat(float value) {
    return value == (int) value ? spell(value) : Float.toString(value);
  }
}
