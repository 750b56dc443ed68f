package org.deepboltzmann.internal.format.sheet;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Moments;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.RunFailedException;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Spells the cells of one sheet of a workbook. */
final class Workbook {
  private static final Pattern ERROR =
      Pattern.compile("#(NULL!|DIV/0!|VALUE!|REF!|NAME\\?|NUM!|SPILL!|CALC!)");

  /** What a number's format shows as it stands: quoted or escaped text, colours and locales. */
  private static final Pattern LITERAL =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");

  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  /** The last day that Excel can show, in the year 9999. */
  private static final double LAST_DAY = 2_958_466;

  private final String name;
  private final Map<String, Shown> formats = new HashMap<>();
  private final Finding errors = new Finding();
  private final Finding unsaved = new Finding();

  /** What a format makes of a number. A duration stays a number of days. */
  private enum Shown {
    NUMBER,
    DATE,
    TIME,
    MOMENT
  }

  /** Cells of one sort: how many, and the first. */
  private static final class Finding {
    long count;
    String first = "";

    String add(Cell cell) {
      first = count++ == 0 ? cell.getAddress().toString() : first;
      return "#N/A";
    }
  }

  private Workbook(String name) {
    this.name = name;
  }

  /** The wanted sheet, or the only visible one that has cells, as CSV. */
  static Blob asText(Blob blob, @Nullable String wanted, Listener listener) throws IOException {
    Path file = blob.asFile();
    try (ReadableWorkbook book =
        new ReadableWorkbook(file.toFile(), new ReadingOptions(true, false))) {
      Sheet sheet = choose(blob.name(), book, wanted);
      return new Workbook(blob.name() + ":" + sheet.getName().replaceAll("\\p{Cc}", "?"))
          .read(sheet, listener);
    } catch (BadInputException | RunFailedException e) {
      throw e;
    } catch (RuntimeException e) {
      throw unreadable(blob.name(), e);
    }
  }

  private static Sheet choose(String file, ReadableWorkbook book, @Nullable String wanted)
      throws IOException {
    List<Sheet> sheets = new ArrayList<>();
    for (Sheet sheet : book.getSheets().toList()) {
      if (sheet.getName().equals(wanted)) {
        return sheet;
      }
      try (Stream<Row> rows = sheet.openStream()) {
        if (sheet.getVisibility() == SheetVisibility.VISIBLE
            && rows.anyMatch(row -> row.getFirstNonEmptyCell().isPresent())) {
          sheets.add(sheet);
        }
      }
    }
    Refusal.unless(
        !sheets.isEmpty(), "%s has no sheet with cells: check that it is the right file.", file);
    Refusal.unless(
        wanted == null && sheets.size() == 1,
        "%s has the sheets %s%s: pick one, as in %s:NAME.",
        file,
        Refusal.list(sheets.stream().map(Sheet::getName).toList()),
        wanted == null ? "" : ", but none named " + Refusal.quote(wanted),
        file);
    return sheets.get(0);
  }

  private Blob read(Sheet sheet, Listener listener) throws IOException {
    int last = 0;
    try (Grid grid = new Grid(name);
        Stream<Row> rows = sheet.openStream()) {
      for (Iterator<Row> each = rows.iterator(); each.hasNext(); ) {
        Row row = each.next();
        last = Math.max(last + 1, row.getRowNum());
        Limits.check(name, last, Limits.SHEET_ROWS, "rows");
        Limits.check(name, row.getCellCount(), Limits.SHEET_COLUMNS, "columns");
        grid.add(last, row.stream().map(cell -> cell == null ? "" : spell(cell)).toList());
      }
      warn(listener, errors, "an error, such as #DIV/0!", "correct it");
      warn(
          listener,
          unsaved,
          "a formula whose result is empty or was never saved",
          "open the workbook in a spreadsheet and save it");
      return grid.asText(listener);
    } catch (BadInputException | RunFailedException e) {
      throw e;
    } catch (RuntimeException e) {
      throw unreadable(name + ", after row " + last + ",", e);
    }
  }

  private void warn(Listener listener, Finding cells, String contents, String remedy) {
    if (cells.count > 0) {
      listener.warning(
          "%s, cell %s holds %s, and is read as missing (%s in all): if it should have a value, %s."
              .formatted(name, cells.first, contents, cells.count, remedy));
    }
  }

  private static BadInputException unreadable(String place, RuntimeException cause) {
    return new BadInputException(
        place + " is damaged, or uses a rare part of Excel's format: save the sheet as CSV.",
        cause);
  }

  private String spell(Cell cell) {
    boolean formula = cell.getType() == CellType.FORMULA;
    if (cell.getValue() instanceof BigDecimal) {
      return spellNumber(cell);
    } else if (cell.getValue() instanceof Boolean truth) {
      return truth ? "True" : "False";
    } else if (formula && cell.getValue() == null) {
      unsaved.add(cell);
      return "";
    }
    String text = cell.getText();
    if ((formula || cell.getType() == CellType.ERROR) && ERROR.matcher(text).matches()) {
      return errors.add(cell);
    }
    return text.contains("_x") ? ESCAPE.matcher(text).replaceAll(Workbook::unescape) : text;
  }

  private static String unescape(MatchResult escape) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16)));
  }

  private String spellNumber(Cell cell) {
    String stored = cell.getRawValue();
    double number = Double.parseDouble(stored);
    Shown shown = number >= 0 && number < LAST_DAY ? shown(cell) : Shown.NUMBER;
    if (shown == Shown.NUMBER) {
      // Excel stores 5.1 as 5.0999999999999996. A long whole number may be an identifier.
      return stored.length() < 16 || stored.matches("-?\\d+") ? stored : Spellings.spell(number);
    }
    LocalDateTime moment = cell.asDate();
    if (shown == Shown.TIME && number < 1) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
    }
    boolean day = shown == Shown.DATE && number == Math.rint(number);
    return day ? moment.toLocalDate().toString() : Moments.spell(moment);
  }

  private Shown shown(Cell cell) {
    String format = cell.getDataFormatString();
    if (format != null) {
      return formats.computeIfAbsent(format, Workbook::shown);
    }
    // These are the built-in dates of East Asian locales, which the library does not list.
    int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
    return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? Shown.DATE : Shown.NUMBER;
  }

  private static Shown shown(String format) {
    String code = LITERAL.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean time = code.contains("h") || code.contains("s");
    boolean date = code.contains("y") || code.contains("d") || (code.contains("m") && !time);
    if (code.contains("[") || !(date || time)) {
      return Shown.NUMBER;
    }
    return !time ? Shown.DATE : date ? Shown.MOMENT : Shown.TIME;
  }
}
