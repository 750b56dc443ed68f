package org.deepboltzmann.data;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.OneColumn;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Targets;

/** One column's cells as targets, read as a data set of their own. */
final class TargetColumn {
  /** So few labels may each be rare by chance. */
  private static final int FEW_LABELS = 20;

  private final OneColumn table;
  private final ReadOptions options;
  private final Listener listener;

  /** Up to one more than there may be labels. */
  private final Set<Object> values = new HashSet<>();

  private int rows;
  private int known;
  private boolean words;
  private boolean fractions;

  /** Takes only the options' spellings of a missing cell. */
  TargetColumn(OneColumn table, ReadOptions given, List<String> remembered, Listener listener) {
    ReadOptions plain = ReadOptions.DEFAULT.withBinned(true);
    List<String> missing = given.missing();
    this.table = table;
    this.options = missing == null ? plain : plain.withMissing(missing.toArray(String[]::new));
    this.listener = warningsOnly(listener);
    Table read = Interpretation.withGaps(table, options, remembered);
    try (Cursor row = read.open()) {
      for (; row.next(); rows++) {
        note(row.numbers[0], row.texts[0] == null ? "" : row.texts[0]);
      }
    } catch (IOException e) {
      throw Blob.unreadable(table.name(), e);
    }
  }

  private void note(double number, String text) {
    boolean isNumber = !Double.isNaN(number);
    if (isNumber || !(text.isEmpty() || Spellings.isPlaceholder(text))) {
      known++;
      words |= !isNumber;
      fractions |= isNumber && number != Math.rint(number);
      if (values.size() <= Limits.CATEGORIES) {
        values.add(isNumber ? (Object) number : text);
      }
    }
  }

  /** How a one-column data set was read is no news. */
  private static Listener warningsOnly(Listener listener) {
    return new Listener() {
      @Override
      public void warning(String message) {
        listener.warning(message);
      }

      @Override
      public String spell(Setting.Use setting) {
        return listener.spell(setting);
      }
    };
  }

  int rows() {
    return rows;
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  boolean holdsWholeNumbers() {
    return !words && !fractions;
  }

  /** If not {@code labels}, numbers are labels only if they take two values. */
  Targets inferred(boolean labels) {
    String place = table.name() + ", " + table.describe(0);
    Refusal.unless(!isEmpty(), "%s is missing in every row, so it cannot be the target.", place);
    boolean texts = words && values.stream().noneMatch(this::needsInference);
    if (labels || texts || (!words && values.size() <= 2)) {
      Refusal.unless(
          values.size() <= Limits.CATEGORIES,
          "%s has more than the limit of %d labels: merge some or, if they are quantities, add them"
              + " to the table and name them with %s.",
          place,
          Limits.CATEGORIES,
          Setting.TARGET);
      if (values.size() > Math.max(FEW_LABELS, known / 2)) {
        Refusal.warn(
            listener,
            "%s has %d different labels in %d rows, too few to learn each from: if they are"
                + " quantities, add them to the table and name them with %s.",
            place,
            values.size(),
            known,
            Setting.TARGET);
      }
      return targets(Dataset.infer(table, options.withCategorical("1-1"), listener));
    }
    return targets(Dataset.infer(table, words ? options : options.withNumeric("1-1"), listener));
  }

  /** Truth words have many spellings, and digits may be dates or damaged numbers. */
  private boolean needsInference(Object value) {
    return !(value instanceof String text)
        || Spellings.truth(text) >= 0
        || Spellings.isDecoratedNumber(text);
  }

  /** In the terms of a predictor's column, with any labels that it lacks added. */
  Targets matched(Column column, List<String> remembered) {
    Encoding terms = Encoding.of(List.of(column), true, List.of(), false).withMissing(remembered);
    Table named = new OneColumn(table.whole(), table.cell(), column.name());
    return targets(Dataset.beside(named, terms, options, listener));
  }

  private static Targets targets(Dataset data) {
    return Targets.inColumn(data.encoding(), 0, data.rows());
  }
}
