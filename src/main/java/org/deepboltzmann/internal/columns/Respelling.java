package org.deepboltzmann.internal.columns;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.model.Bins;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Column.Kind;
import org.deepboltzmann.model.Listener;

/**
 * A model's columns as a later file spells them. Bits may come as 0 and 1, as words, as spins or as
 * grey levels, whichever of those the model was trained on.
 */
public final class Respelling {
  private Respelling() {}

  /** The {@code modelled} columns, each as it is found at its place in {@code cells}. */
  public static List<Column> of(List<Column> modelled, int[] cells, Times times, Listener listener)
      throws IOException {
    Survey survey = times.survey();
    List<Integer> bits = new ArrayList<>();
    for (int i = 0; i < cells.length; i++) {
      Column column = modelled.get(i);
      if (column.labels().stream().noneMatch(Spellings::isPlaceholder)) {
        survey.facts(cells[i]).dropPlaceholders();
      }
      if (column.kind() != Kind.CATEGORICAL && column.time() == null) {
        survey.checkMarks(cells[i], listener);
      }
      if (isBit(column)) {
        bits.add(cells[i]);
      }
    }
    Sentinels.report(survey, modelled, cells, true, listener);
    Predicate<Predicate<ColumnFacts>> all = test -> bits.stream().map(survey::facts).allMatch(test);
    boolean unitRange = all.test(facts -> facts.isWithin(0, 1));
    boolean spins = !unitRange && all.test(Respelling::isSpins);
    boolean eightBit = !unitRange && survey.isEightBit(bits);
    if (!unitRange && (eightBit || modelled.stream().anyMatch(Respelling::runsTo255))) {
      survey.requireOneScale(bits);
    }
    List<Column> columns = ofTimes(modelled, cells, times);
    for (int i = 0; i < cells.length; i++) {
      Column column = modelled.get(i);
      if (isBit(column)) {
        columns.set(
            i,
            spins
                ? Column.binary(column.name(), "-1", "1")
                : eightBit || (!unitRange && runsTo255(column))
                    ? Column.probability(column.name(), 255)
                    : inUnitRange(column, survey.facts(cells[i]), unitRange));
      }
    }
    return columns;
  }

  /** The same with only the dates and times respelled. */
  public static List<Column> ofTimes(List<Column> modelled, int[] cells, Times times) {
    List<Column> columns = new ArrayList<>(modelled);
    for (int i = 0; i < cells.length; i++) {
      Column column = modelled.get(i);
      Bins bins = column.bins();
      if (bins != null && bins.time() != null) {
        Bins spelled = new Bins(bins.bins(), times.spellings().get(cells[i]));
        columns.set(i, Column.numeric(column.name(), spelled, column.range()));
      }
    }
    return columns;
  }

  private static Column inUnitRange(Column column, ColumnFacts facts, boolean unitRange) {
    if (Vocabulary.are(column, -1, 1) && (!unitRange || !facts.isBits())) {
      return column;
    }
    if (!facts.isWhole() || (column.kind() == Kind.PROBABILITY && facts.texts() == 0)) {
      return Column.probability(column.name(), 1);
    }
    boolean asTrained = !runsTo255(column) && column.labels().containsAll(Vocabulary.sorted(facts));
    Column plain = Column.binary(column.name(), "0", "1");
    return asTrained
        ? column
        : Vocabulary.truthColumn(column.name(), facts)
            .orElse(Vocabulary.areTruthValues(column) ? column : plain);
  }

  /** Whether it is plain which value means 1, so that another spelling cannot be mistaken. */
  static boolean isBit(Column column) {
    return column.kind() == Kind.PROBABILITY
        || Vocabulary.areTruthValues(column)
        || Vocabulary.are(column, -1, 1)
        || runsTo255(column);
  }

  private static boolean runsTo255(Column column) {
    return column.kind() == Kind.PROBABILITY
        ? column.scale() == 255
        : Vocabulary.are(column, 0, 255);
  }

  private static boolean isSpins(ColumnFacts facts) {
    return facts.texts() == 0 && facts.isWhole() && facts.isWithin(-1, 1) && !facts.holds(0);
  }
}
