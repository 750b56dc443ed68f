package org.deepboltzmann.data;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.columns.ColumnFacts;
import org.deepboltzmann.internal.columns.Matching;
import org.deepboltzmann.internal.columns.Novelties;
import org.deepboltzmann.internal.columns.PackedRows;
import org.deepboltzmann.internal.columns.Packing;
import org.deepboltzmann.internal.columns.Survey;
import org.deepboltzmann.internal.columns.Unbinning;
import org.deepboltzmann.internal.format.Formats;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.ArrayTable;
import org.deepboltzmann.internal.table.Cursor;
import org.deepboltzmann.internal.table.DecimalMarks;
import org.deepboltzmann.internal.table.ElementType;
import org.deepboltzmann.internal.table.JoinedTable;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Column.Kind;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * A user's rows as visible units, with the encoding that leads from one to the other. Immutable.
 *
 * <p>A file is streamed twice: once to learn its columns, and once to pack their values. Whatever
 * does not fit is refused then, with a {@link BadInputException} that names the row and the column.
 */
public final class Dataset {
  final Table table;
  final Codec[] codecs;
  final boolean decimalComma;

  /** The table before any cell is taken as missing or as a code at a model's or a user's word. */
  final Table plain;

  final Survey survey;
  private final Encoding encoding;
  private final ReadOptions options;

  private final PackedRows rows;
  private final List<ColumnSummary> columns;

  private Dataset(Interpretation read, ReadOptions options, boolean inferred, Listener listener)
      throws IOException {
    this.plain = read.plain();
    this.survey = read.survey();
    this.table = survey.table();
    this.encoding = read.encoding();
    this.codecs = read.codecs();
    this.options = options;
    rows = new Packing(survey, codecs, options.unseenAsMissing()).pack(encoding.units(), listener);
    // A model of bare units says nothing of columns, so rows that have its units are in its terms.
    rows.convertBy(model -> model.equals(Encoding.of(rows.units())) ? rows : in(model).rows);
    columns = summarise(survey, codecs, inferred);
    decimalComma =
        Arrays.stream(codecs)
            .anyMatch(
                f ->
                    f.column().time() == null
                        && survey.marks(f.cell()) != DecimalMarks.Reading.POINT);
  }

  private static List<ColumnSummary> summarise(Survey survey, Codec[] codecs, boolean inferred) {
    ColumnSummary[] summaries = new ColumnSummary[survey.table().width()];
    for (int cell = 0; cell < summaries.length; cell++) {
      boolean empty = inferred && survey.facts(cell).isEmpty() && !survey.isPadding(cell);
      summaries[cell] =
          new ColumnSummary(
              Column.leftOut(survey.table().columnName(cell)), null, empty ? survey.rows() : 0);
    }
    for (Codec codec : codecs) {
      ColumnFacts facts = survey.facts(codec.cell());
      double mean = codec.mean(facts);
      summaries[codec.cell()] =
          new ColumnSummary(codec.column(), Double.isNaN(mean) ? null : mean, codec.missing(facts));
    }
    return List.of(summaries);
  }

  /** Reads a file, inferring everything. */
  public static Dataset read(Path file) {
    return read(List.of(Source.of(file)), ReadOptions.DEFAULT, Listener.SILENT);
  }

  /** Reads a later file for a model that has this encoding. */
  public static Dataset read(Path file, Encoding encoding) {
    return read(List.of(Source.of(file)), encoding, ReadOptions.DEFAULT, Listener.SILENT);
  }

  /** Joins the files, infers what the options leave open, and tells the listener in one note. */
  public static Dataset read(List<Source> sources, ReadOptions options, Listener listener) {
    return load(sources, null, options, listener);
  }

  /**
   * Joins later files for a model that has this encoding. Columns are matched by name, else by
   * position; an absent column is refused by name, and so is an unseen label unless the options
   * allow it.
   */
  public static Dataset read(
      List<Source> sources, Encoding encoding, ReadOptions options, Listener listener) {
    return load(sources, encoding, options, listener);
  }

  /**
   * Reads a file that is to be set beside others, with no model. Its {@link #encoding} is the given
   * one with the file's new labels added, and with any dates or times that it lacks left out.
   */
  public static Dataset readBeside(
      Source source, Encoding encoding, ReadOptions options, Listener listener) {
    List<String> names = Matching.tellingNames(encoding);
    return load(
        source.toString(),
        () -> {
          Table table = Formats.open(source.file(), options.request(source, names, listener));
          return match(table, encoding, options, true, listener);
        },
        listener);
  }

  /** A copy of rows in memory, with kinds inferred as for an array in a file. NaN is missing. */
  public static Dataset of(float[][] rows) {
    return of(rows, ReadOptions.DEFAULT);
  }

  /** A copy of rows in memory, with the kinds that the options declare. */
  public static Dataset of(float[][] rows, ReadOptions options) {
    return load("The array", () -> inMemory(rows), null, options, Listener.SILENT);
  }

  /** A copy of rows in memory, in the user's own units, for a model that has this encoding. */
  public static Dataset of(float[][] rows, Encoding encoding) {
    return load("The array", () -> inMemory(rows), encoding, ReadOptions.DEFAULT, Listener.SILENT);
  }

  /** Named cells in memory, with whatever the options leave open inferred as for a file. */
  public static Dataset of(Cells cells, ReadOptions options, Listener listener) {
    return infer(cells.table(), options, listener);
  }

  /**
   * Named cells for a model that has this encoding. A row gets the same units in any company, so no
   * scale is guessed: numbers are on training's, and a date is spelled as there, or year first.
   */
  public static Dataset of(Cells cells, Encoding encoding, ReadOptions options, Listener listener) {
    Table table = cells.table();
    return load(table.name(), () -> table, encoding, options, listener);
  }

  static Dataset infer(Table table, ReadOptions options, Listener listener) {
    return load(table.name(), () -> table, null, options, listener);
  }

  private static Table inMemory(float[][] rows) {
    float[][] copy = Arrays.stream(rows).map(float[]::clone).toArray(float[][]::new);
    for (int row = 0; row < copy.length; row++) {
      if (copy[row].length != copy[0].length) {
        throw Refusal.of(
            "Row %d of the array has %d values, but the first has %d: use NaN for a missing one.",
            row + 1, copy[row].length, copy[0].length);
      }
    }
    long[] dimensions = {copy.length, copy.length == 0 ? 0 : copy[0].length};
    ArrayTable.RowReader reader = (row, into) -> Arrays.setAll(into, cell -> copy[row][cell]);
    return new ArrayTable("The array", dimensions, ElementType.FLOAT32, () -> reader);
  }

  private static Dataset load(
      List<Source> sources, @Nullable Encoding model, ReadOptions options, Listener listener) {
    if (sources.isEmpty()) {
      throw new BadInputException("There is no data: name at least one file.");
    }
    List<String> names = model == null ? List.of() : Matching.tellingNames(model);
    Stream<Table> parts =
        sources.stream().map(s -> Formats.open(s.file(), options.request(s, names, listener)));
    String name = String.join(" + ", sources.stream().map(Source::toString).toList());
    return load(name, () -> JoinedTable.of(parts.toList()), model, options, listener);
  }

  private static Dataset load(
      String name,
      Supplier<Table> table,
      @Nullable Encoding model,
      ReadOptions options,
      Listener listener) {
    return load(
        name,
        () ->
            model == null
                ? new Dataset(
                    Interpretation.infer(table.get(), options, listener), options, true, listener)
                : match(table.get(), model, options, false, listener),
        listener);
  }

  private static Dataset load(String name, IOSupplier<Dataset> reading, Listener listener) {
    try {
      Dataset data = reading.get();
      listener.note(data.summary());
      return data;
    } catch (IOException e) {
      throw Blob.unreadable(name, e);
    } catch (OutOfMemoryError e) {
      throw Limits.heapTooSmall(name, 0);
    }
  }

  private static Dataset match(
      Table table, Encoding model, ReadOptions options, boolean widen, Listener listener)
      throws IOException {
    Interpretation read = Interpretation.match(table, model, options, widen, listener);
    Dataset data = new Dataset(read, options, false, listener);
    if (!widen) {
      Novelties.warnOfFarNumbers(read.survey(), read.codecs(), listener);
    }
    return data;
  }

  /**
   * These rows in a model's terms: this data set if its units mean the same there, or else its
   * cells read again with the model's scales, labels and order of columns.
   */
  public Dataset in(Encoding model) {
    return in(model, false);
  }

  private Dataset in(Encoding model, boolean widen) {
    if (Matching.sameTerms(encoding, model)) {
      return this;
    }
    ReadOptions open = options.withBinary().withGaussian().withNumeric().withCategorical();
    Listener silent = Listener.SILENT;
    boolean thresholded = Interpretation.thresholds(open, model);
    return load(
        name(),
        () ->
            Unbinning.leadsTo(encoding, model)
                ? new Dataset(
                    new Interpretation(
                        plain, survey, model, Unbinning.codecs(codecs, model, thresholded)),
                    open,
                    false,
                    silent)
                : match(plain, model, open, widen, silent),
        silent);
  }

  /** These rows as {@link #readBeside} would read them. */
  public Dataset beside(Encoding others) {
    return in(others, true);
  }

  static Dataset beside(Table table, Encoding others, ReadOptions options, Listener listener) {
    return load(table.name(), () -> match(table, others, options, true, listener), listener);
  }

  /** The file or files, as messages name them. */
  public String name() {
    return table.name();
  }

  /** The encoding that was inferred, or the one that was given. */
  public Encoding encoding() {
    return encoding;
  }

  public Rows rows() {
    return rows;
  }

  /** A SHA-256 digest, in hexadecimal, of the packed unit values: not of the file's bytes. */
  public String digest() {
    return rows.digest();
  }

  /** Every column of the file, in its order. Left-out ones are carried to per-row outputs. */
  public List<ColumnSummary> columns() {
    return columns;
  }

  /** The {@link ColumnSummary#mean} of each modelled column, in the encoding's order. */
  public List<@Nullable Double> means() {
    return Arrays.stream(codecs).<@Nullable Double>map(c -> columns.get(c.cell()).mean()).toList();
  }

  /** How many cells are missing, in modelled columns and in any that inference found empty. */
  public long missing() {
    return columns.stream().mapToLong(ColumnSummary::missing).sum();
  }

  /** For each row, its missing cells among the modelled columns. An unseen label is not one. */
  public List<BitSet> gaps() {
    List<BitSet> gaps = new ArrayList<>();
    try (Cursor row = table.open()) {
      while (row.next()) {
        BitSet missing = new BitSet(codecs.length);
        for (int column = 0; column < codecs.length; column++) {
          missing.set(column, codecs[column].isMissing(row));
        }
        gaps.add(missing);
      }
    } catch (IOException e) {
      throw Blob.unreadable(name(), e);
    }
    return gaps;
  }

  /** Refuses data that has a missing cell, naming the first and pointing to imputation. */
  public void requireComplete() {
    if (!rows.hasMissing()) {
      return;
    }
    try (Cursor row = table.open()) {
      while (row.next()) {
        for (Codec codec : codecs) {
          if (codec.isMissing(row)) {
            throw Refusal.of(
                "%s, %s is missing (%d in all): fill the gaps with %s, or remove those rows.",
                row.place(), table.describe(codec.cell()), missing(), Setting.IMPUTE);
          }
        }
      }
      throw Blob.changed(name());
    } catch (IOException e) {
      throw Blob.unreadable(name(), e);
    }
  }

  /** One line that says how the file was read. */
  public String summary() {
    List<String> kinds = new ArrayList<>();
    for (String noun : Codecs.nouns()) {
      List<String> names =
          columns.stream()
              .map(ColumnSummary::column)
              .filter(c -> Codecs.noun(c).equals(noun))
              .map(Column::name)
              .toList();
      boolean listed =
          noun.equals(Codecs.noun(Kind.LEFT_OUT))
              || (names.size() <= 4 && names.size() < codecs.length);
      if (!names.isEmpty()) {
        kinds.add(names.size() + " " + noun + (listed ? " (" + Refusal.list(names) + ")" : ""));
      }
    }
    String header = table.header().isEmpty() ? ", no header" : " under a header";
    header = plain.account().isEmpty() ? header : " " + plain.account();
    String size = rows.count() + (rows.count() == 1 ? " row" : " rows");
    String gaps = missing() == 0 ? "" : "; missing cells: " + missing();
    return "%s: %s%s; columns: %s%s."
        .formatted(
            name(), size, table.delimiter() == 0 ? "" : header, String.join(", ", kinds), gaps);
  }
}
