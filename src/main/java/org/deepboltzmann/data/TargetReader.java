package org.deepboltzmann.data;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.columns.Declarations;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.LineUp;
import org.deepboltzmann.internal.table.OneColumn;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Target;
import org.deepboltzmann.model.Targets;

/**
 * Reads the targets of a data set's rows, where they are not among its units: to train on, or to
 * score predictions by.
 *
 * @param options those that the data was read with. Its spellings of a missing cell apply, and to a
 *     file its delimiter and encoding
 */
public record TargetReader(Dataset data, ReadOptions options, Listener listener) {
  public static TargetReader of(Dataset data) {
    return new TargetReader(data, ReadOptions.DEFAULT, Listener.SILENT);
  }

  /**
   * The targets in a file of any format. It has one column, perhaps beside an identifier, or one
   * row. Words and whole numbers are labels.
   */
  public Targets inFile(Source file) {
    TargetColumn cells = new LabelsFile(file, data, options, listener).column();
    Targets targets = cells.inferred(cells.holdsWholeNumbers());
    List<String> labels = targets.column().labels();
    if (labels.size() > 2 && labels.subList(0, 2).equals(List.of("-1", "0"))) {
      Refusal.warn(
          listener,
          "%s has the label -1: if that marks a row with none, pass %s.",
          file,
          Setting.MISSING.with(-1));
    }
    String name = targets.column().name();
    if (data.encoding().header()
        && data.encoding().modelled().stream().anyMatch(c -> c.name().equals(name))) {
      Refusal.warn(
          listener,
          "%s has a column %s too, which the predictor will take as an input: if that is the"
              + " target, name it with %s instead.",
          data.name(),
          Refusal.quote(name),
          Setting.TARGET);
    }
    return targets;
  }

  /** The same file in the terms of a predictor's target, with any labels that it lacks added. */
  public Targets inFile(Source file, Target target) {
    return new LabelsFile(file, data, options, listener)
        .column()
        .matched(target.column(), List.of());
  }

  /**
   * The targets in a column that the data set left out; empty if it is modelled.
   *
   * @param column its name, or its position from 1
   */
  public Optional<Targets> inLeftOutColumn(String column) {
    int cell = find(column);
    if (isModelled(data, cell)) {
      return Optional.empty();
    }
    Declarations declared = new Declarations(data.plain, options.selectors(), false);
    return Optional.of(column(cell).inferred(declared.kind(cell) == Column.Kind.CATEGORICAL));
  }

  /** The index in the data set's encoding of a column that it models. */
  public int place(String column) {
    int cell = find(column);
    List<Column> columns = data.encoding().columns();
    int[] places =
        IntStream.range(0, columns.size()).filter(c -> columns.get(c).unitCount() > 0).toArray();
    return IntStream.range(0, places.length)
        .filter(i -> data.codecs[i].cell() == cell)
        .map(i -> places[i])
        .findFirst()
        .orElseThrow(() -> Refusal.of("Column %s is not modelled.", Refusal.quote(column)));
  }

  /**
   * A predictor's targets in a file that was read with its {@link Target#inputs}, if it has any.
   */
  public Optional<Targets> inData(Encoding model, Target target) {
    int cell = cell(data, model, target);
    return Optional.ofNullable(cell < 0 ? null : column(cell))
        .filter(cells -> !cells.isEmpty())
        .map(cells -> cells.matched(target.column(), model.missing()));
  }

  /** Where such a file has the target: by name, else by position; or -1. */
  static int cell(Dataset data, Encoding model, Target target) {
    Table table = data.plain;
    int cell = LineUp.byName(List.of(target.column().name()), table.header())[0];
    boolean named = model.header() && !table.header().isEmpty();
    if (!named && target.place() == Target.APART) {
      int leftOut = model.columns().indexOf(Column.leftOut(target.column().name()));
      cell = cell < 0 && table.width() == model.columns().size() ? leftOut : cell;
    } else if (!named) {
      List<Column> before = model.columns().subList(0, target.place());
      int modelled = (int) before.stream().filter(column -> column.unitCount() > 0).count();
      cell = table.width() == model.columns().size() ? target.place() : modelled;
      cell = cell < table.width() && !data.survey.identifiesRows(cell) ? cell : -1;
    }
    return cell < 0 || isModelled(data, cell) ? -1 : cell;
  }

  private static boolean isModelled(Dataset data, int cell) {
    return Arrays.stream(data.codecs).anyMatch(codec -> codec.cell() == cell);
  }

  private int find(String column) {
    Table table = data.plain;
    List<String> names = IntStream.range(0, table.width()).mapToObj(table::columnName).toList();
    int cell = LineUp.find(column, names);
    Refusal.unless(
        cell >= 0,
        "%s names %s, which is no column of %s: use positions from 1 to %d%s.",
        Setting.TARGET,
        Refusal.quote(column),
        table.name(),
        table.width(),
        table.header().isEmpty() ? "" : ", or the names " + Refusal.list(names));
    return cell;
  }

  private TargetColumn column(int cell) {
    OneColumn one = new OneColumn(data.plain, cell, data.plain.columnName(cell));
    return new TargetColumn(one, options, data.encoding().missing(), listener);
  }
}
