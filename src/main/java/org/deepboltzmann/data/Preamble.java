package org.deepboltzmann.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.deepboltzmann.data.ReadOptions.Header;
import org.deepboltzmann.data.TextSample.Line;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Listener;

/**
 * What stands above the data in a text file: titles, comments and the header.
 *
 * @param lastLine the line on which the last of those starts, or 0
 */
record Preamble(long lastLine, List<String> header, int width) {
  static Preamble of(String name, TextSample sample, Header declared, Listener listener) {
    int width = sample.width();
    List<Line> lines =
        sample.lines().stream()
            .filter(line -> !isComment(line.cells().get(0), line.cells().size(), width, sample.delimiter()))
            .toList();
    if (lines.isEmpty()) {
      throw new BadInputException(name + " has no rows: check that it is the right file.");
    }
    int first = 0;
    while (first + 1 < lines.size() && isTitle(sample, lines.get(first).cells(), width)) {
      first++;
    }
    Line top = lines.get(first);
    List<List<String>> below =
        lines.stream().skip(first + 1L).map(Line::cells).filter(c -> c.size() == width).toList();
    List<String> names = padded(top.cells(), below, width);
    boolean named =
        declared == Header.AUTO
            ? names.size() == width && new HeaderGuess(sample, names, below).isHeader(name)
            : declared == Header.PRESENT;
    if (!named && first > 0 && declared != Header.ABSENT) {
      // With no header after it, the last title may itself be one.
      Line title = lines.get(first - 1);
      List<List<String>> rows = new ArrayList<>(below);
      rows.add(top.cells());
      List<String> filled = padded(title.cells(), rows, width);
      if (title.cells().size() == width - 1 && filled.size() == width && isQuiteWide(title, sample)) {
        return new Preamble(title.number(), filled, width);
      }
      if (sample.delimiter() != ' ' && filledCells(title.cells()) > 1) {
        throw TextTable.ragged(name, title.number(), title.cells().size(), width);
      }
    }
    if (first > 0) {
      String title = Cells.quote(String.join(" ", lines.get(0).cells()).strip());
      listener.note(name + ": skipped the title above line " + top.number() + ", " + title + ".");
    }
    if (named && names.size() != width) {
      throw TextTable.ragged(name, top.number(), names.size(), width);
    }
    return named
        ? new Preamble(top.number(), names, width)
        : new Preamble(top.number() - 1, commentedHeader(sample, top, declared), width);
  }

  /** A line that starts with # is data only if it is as wide as data, as #N/A or #12 may be. */
  static boolean isComment(String firstCell, int cells, int width, char delimiter) {
    return firstCell.startsWith("#")
        && (cells != width
            || firstCell.startsWith("# ")
            || firstCell.startsWith("##")
            || (firstCell.length() == 1 && (delimiter == ' ' || width == 1)));
  }

  private static boolean isQuiteWide(Line title, TextSample sample) {
    return title.cells().size() > 1 || sample.delimiter() == '\t';
  }

  private static long filledCells(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  private static boolean isTitle(TextSample sample, List<String> cells, int width) {
    String first = cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
    if (sample.isNumber(first) || Cells.isMissing(first) || Cells.truth(first) >= 0) {
      return false;
    }
    if (cells.size() == width) {
      // A spreadsheet pads its titles. A row with only its first cell set looks the same, but is
      // not followed by a line of new words.
      return width > 1 && filledCells(cells) <= Math.max(1, Math.min(2, width - 2)) && precedesHeader(sample, cells);
    }
    long numbers = cells.stream().filter(sample::isNumber).count();
    boolean wordy = numbers == 0 || (sample.delimiter() == ' ' && 2 * numbers < cells.size());
    return wordy || precedesHeader(sample, cells);
  }

  /** Whether a later line is full of words, and the lines after that one are not. */
  private static boolean precedesHeader(TextSample sample, List<String> cells) {
    int width = sample.width();
    List<List<String>> later =
        sample.lines().stream()
            .map(Line::cells)
            .dropWhile(line -> !line.equals(cells))
            .filter(line -> line.size() == width && filledCells(line) > Math.max(1, width / 2) - (width == 1 ? 1 : 0))
            .filter(line -> !line.equals(cells))
            .toList();
    if (later.isEmpty()) {
      return false;
    }
    List<List<String>> below = later.subList(1, later.size());
    boolean overNumbers =
        filledCells(cells) == 1 && later.stream().allMatch(line -> sample.isNumber(line.get(0)));
    return (overNumbers && cells.size() == width)
        || new HeaderGuess(sample, later.get(0), below).isSurelyHeader();
  }

  /** A header, allowing for R's unnamed first column and for a delimiter that ends each line. */
  private static List<String> padded(List<String> names, List<List<String>> rows, int width) {
    List<String> padded = new ArrayList<>(names);
    while (padded.size() > width && padded.get(padded.size() - 1).isEmpty()) {
      padded.remove(padded.size() - 1);
    }
    if (padded.size() == width - 1 && rows.stream().allMatch(row -> row.size() == width)) {
      List<String> firsts = rows.stream().map(row -> row.get(0)).toList();
      if (rows.stream().allMatch(row -> row.get(width - 1).isEmpty())) {
        padded.add("");
      } else if (Set.copyOf(firsts).size() == rows.size()
          && !firsts.equals(List.of("1", "0"))
          && firsts.stream().noneMatch(cell -> cell.matches("-?\\d*[.,]\\d+(?i:e[-+]?\\d+)?"))) {
        padded.add(0, "");
      }
    }
    return padded;
  }

  /** The names in a comment just above the data, where NumPy's savetxt puts them. */
  private static List<String> commentedHeader(TextSample sample, Line top, Header declared) {
    int index = sample.lines().indexOf(top);
    if (index == 0 || declared == Header.ABSENT || sample.delimiter() == ' ') {
      return List.of();
    }
    Line comment = sample.lines().get(index - 1);
    List<String> names = new ArrayList<>(comment.cells());
    names.set(0, names.get(0).replaceFirst("#+\\s*", ""));
    boolean words = names.stream().noneMatch(name -> name.isEmpty() || sample.isNumber(name));
    return comment.startsWithHash() && words && names.size() == sample.width() && names.size() > 1
        ? names
        : List.of();
  }
}
