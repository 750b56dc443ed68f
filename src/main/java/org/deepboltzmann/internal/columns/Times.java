package org.deepboltzmann.internal.columns;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.Reread;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.TimeSpelling;
import org.deepboltzmann.model.TimeSpelling.Letters;
import org.deepboltzmann.model.TimeSpelling.Unit;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns of dates and times.
 *
 * @param survey of the table with their cells as numbers
 * @param spellings each one's, by position
 */
public record Times(Survey survey, Map<Integer, TimeSpelling> spellings) {
  /** The different cells of a column by which its spelling is chosen. */
  private static final int EXAMPLES = 200;

  /** Finds them in a first file, and declares them numeric. One that fits no spelling stays. */
  public static Times infer(Survey survey, Declarations declared, boolean binned, Listener listener)
      throws IOException {
    Map<Integer, Guess> guesses = new TreeMap<>();
    for (int column = 0; column < survey.table().width(); column++) {
      ColumnFacts facts = survey.facts(column);
      Column.Kind kind = declared.kind(column);
      boolean pair = facts.distinctNumbers() + (long) facts.labels().size() <= 2;
      if ((kind == Column.Kind.NUMERIC || (kind == null && binned && !pair))
          && survey.table().shape().size() < 2
          && (Dates.areWorded(facts)
              || (declared.named(column) == null && Dates.areNumbers(survey, column)))) {
        guesses.put(column, new Guess(null, false));
      }
    }
    Times times = read(survey, guesses, listener);
    times.spellings.keySet().forEach(declared::declareNumeric);
    return times;
  }

  /**
   * Reads a model's in a later file, which may spell them otherwise.
   *
   * @param onlyIso whether that other spelling must be ISO 8601's, which no cell can leave in doubt
   */
  public static Times match(
      Survey survey, List<Column> columns, int[] cells, boolean onlyIso, Listener listener)
      throws IOException {
    Map<Integer, Guess> guesses = new TreeMap<>();
    for (int i = 0; i < cells.length; i++) {
      TimeSpelling trained = columns.get(i).time();
      if (trained != null) {
        guesses.put(cells[i], new Guess(trained, onlyIso));
      }
    }
    return read(survey, guesses, listener);
  }

  private static Times read(Survey survey, Map<Integer, Guess> guesses, Listener listener)
      throws IOException {
    if (guesses.isEmpty()) {
      return new Times(survey, Map.of());
    }
    Table table = survey.table();
    try (Cursor row = table.open()) {
      while (row.next()) {
        guesses.forEach((column, guess) -> guess.see(row, column));
        Survey.stopIfCancelled(listener);
      }
    }
    Map<Integer, TimeSpelling> spellings = new HashMap<>();
    TimeFormat[] formats = new TimeFormat[table.width()];
    guesses.forEach(
        (column, guess) -> {
          TimeSpelling chosen = guess.choose(table, column, listener);
          if (chosen != null) {
            spellings.put(column, chosen);
            formats[column] = new TimeFormat(chosen);
          }
        });
    Reread.Rule rule =
        (row, column) -> {
          String text = formats[column] == null ? null : text(row, column);
          if (text != null) {
            row.numbers[column] = formats[column].number(text);
            row.texts[column] = Double.isNaN(row.numbers[column]) ? text : null;
          }
        };
    return new Times(
        spellings.isEmpty() ? survey : survey.again(new Reread(table, rule), listener), spellings);
  }

  /** The cell, or null if it is missing. A column with gaps may have passed through floats. */
  private static @Nullable String text(Cursor row, int column) {
    if (Double.isNaN(row.numbers[column])) {
      String text = row.texts[column];
      return text == null || Spellings.isPlaceholder(text) ? null : text.replace('\u202f', ' ');
    }
    String text = row.spelling(column).strip();
    return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
  }

  /** The spellings that fit all the cells of one column so far. */
  private static final class Guess {
    private final @Nullable TimeSpelling trained;
    private final boolean onlyIso;
    private final List<TimeSpelling> fitting = new ArrayList<>();
    private final List<TimeFormat> formats = new ArrayList<>();
    private final Set<String> examples = new LinkedHashSet<>();
    private @Nullable String misfit;

    Guess(@Nullable TimeSpelling trained, boolean onlyIso) {
      this.onlyIso = onlyIso;
      this.trained = trained;
    }

    void see(Cursor row, int column) {
      String text = misfit == null ? text(row, column) : null;
      if (text == null || examples.contains(text)) {
        return;
      }
      if (examples.isEmpty()) {
        begin(text);
      }
      if (formats.stream().allMatch(format -> Double.isNaN(format.number(text)))) {
        misfit = row.place() + " holds " + Refusal.quote(text);
        return;
      }
      boolean telling = examples.size() < EXAMPLES;
      for (int i = formats.size() - 1; i >= 0; i--) {
        if (Double.isNaN(formats.get(i).number(text))) {
          fitting.remove(i);
          formats.remove(i);
          telling = true;
        }
      }
      if (telling) {
        examples.add(text);
      }
    }

    private void begin(String text) {
      if (trained != null) {
        fitting.add(trained);
      }
      for (String pattern : TimePatterns.fitting(text)) {
        if (onlyIso && !pattern.startsWith("uuuu-MM-dd") && !pattern.startsWith("HH:mm")) {
          continue;
        }
        boolean dated = pattern.contains("u");
        Unit unit =
            pattern.contains("m")
                ? dated ? Unit.SECONDS : Unit.TIME_OF_DAY
                : pattern.contains("d") ? Unit.DAYS : Unit.MONTHS;
        TimeFormat plain = new TimeFormat(new TimeSpelling(pattern, unit, Letters.USUAL, 0));
        if (!Double.isNaN(plain.number(text))) {
          int offset = dated ? plain.offset(text) : 0;
          if (trained == null) {
            fitting.add(new TimeSpelling(pattern, unit, Letters.USUAL, offset));
          } else if (dated == (trained.unit() != Unit.TIME_OF_DAY)) {
            fitting.add(new TimeSpelling(pattern, trained.unit(), Letters.USUAL, offset));
          }
        }
      }
      fitting.forEach(spelling -> formats.add(new TimeFormat(spelling)));
    }

    @Nullable TimeSpelling choose(Table table, int column, Listener listener) {
      if (trained != null && (misfit != null || examples.isEmpty() || fitting.contains(trained))) {
        // The cell that does not fit is then refused, by name.
        return misfit == null || fitting.isEmpty() ? trained : fitting.get(0);
      }
      if (misfit != null && !examples.isEmpty()) {
        Refusal.warn(
            listener,
            "%s, which is no date or time like the others of %s: to model them, correct it, or"
                + " list it in %s if it marks a gap.",
            misfit,
            table.describe(column),
            Setting.MISSING);
      }
      if (misfit != null || examples.isEmpty()) {
        return null;
      }
      List<TimeSpelling> ranked =
          fitting.stream()
              .flatMap(s -> Stream.of(Letters.values()).map(letters -> with(s, s.unit(), letters)))
              .map(s -> Map.entry(s, misspelled(s) + spread(s)))
              .sorted(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .toList();
      TimeSpelling best = ranked.get(0);
      warnIfAmbiguous(ranked, table.name() + ", " + table.describe(column), listener);
      TimeSpelling monthly = with(best, Unit.MONTHS, best.letters());
      return trained == null && best.unit() == Unit.DAYS && misspelled(monthly) == 0
          ? monthly
          : best;
    }

    private static TimeSpelling with(TimeSpelling spelling, Unit unit, Letters letters) {
      return new TimeSpelling(spelling.pattern(), unit, letters, spelling.offset());
    }

    /** How many examples would be written back otherwise. */
    private long misspelled(TimeSpelling spelling) {
      TimeFormat format = new TimeFormat(spelling);
      return examples.stream()
          .filter(text -> !format.spell(format.number(text)).equals(text))
          .count();
    }

    /** Under 1, and less for a reading that puts the dates closer together. */
    private double spread(TimeSpelling spelling) {
      double[] numbers = numbers(spelling);
      Arrays.sort(numbers);
      return 1 - 1 / (1 + numbers[numbers.length - 1] - numbers[0]);
    }

    private double[] numbers(TimeSpelling spelling) {
      return examples.stream().mapToDouble(new TimeFormat(spelling)::number).toArray();
    }

    private void warnIfAmbiguous(List<TimeSpelling> ranked, String place, Listener listener) {
      TimeSpelling best = ranked.get(0);
      double[] meant = numbers(best);
      ranked.stream()
          .filter(other -> misspelled(other) <= misspelled(best))
          .filter(other -> !Arrays.equals(numbers(other), meant))
          .findFirst()
          .ifPresent(
              other ->
                  Refusal.warn(
                      listener,
                      "%s is read as %s, but could be %s: if so, save its dates as in 2021-03-04.",
                      place,
                      shown(best),
                      shown(other)));
    }

    private static String shown(TimeSpelling spelling) {
      return spelling.pattern().replace('u', 'y').replace("'", "");
    }
  }
}
