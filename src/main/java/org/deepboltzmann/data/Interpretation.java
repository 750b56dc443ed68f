package org.deepboltzmann.data;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.deepboltzmann.data.ReadOptions.Binarize;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.columns.Codes;
import org.deepboltzmann.internal.columns.Declarations;
import org.deepboltzmann.internal.columns.FixedKinds;
import org.deepboltzmann.internal.columns.KindGuess;
import org.deepboltzmann.internal.columns.Matching;
import org.deepboltzmann.internal.columns.Respelling;
import org.deepboltzmann.internal.columns.Survey;
import org.deepboltzmann.internal.columns.Times;
import org.deepboltzmann.internal.columns.Widening;
import org.deepboltzmann.internal.table.Reread;
import org.deepboltzmann.internal.table.Spellings;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Column.Kind;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;

/**
 * What a table's cells mean: inferred from them, or matched to a model's columns.
 *
 * @param plain the table before any cell is taken as missing or as a code
 */
@SuppressWarnings("ArrayRecordComponent")
record Interpretation(Table plain, Survey survey, Encoding encoding, Codec[] codecs) {
  static Interpretation infer(Table table, ReadOptions options, Listener listener)
      throws IOException {
    Declarations declared = new Declarations(table, options.selectors(), true);
    List<String> gaps = Objects.requireNonNullElse(options.missing(), List.of());
    Survey first =
        new Survey(
            withGaps(table, options, List.of()),
            c -> declared.kind(c) == Kind.CATEGORICAL,
            listener);
    boolean free = table.fixedColumns().isEmpty();
    Times dated =
        free
            ? Times.infer(first, declared, options.binned(), listener)
            : new Times(first, Map.of());
    Survey survey = Codes.infer(dated.survey(), declared, options.missing() == null, listener);
    boolean thresholded = options.binarize() == Binarize.THRESHOLD;
    List<Column> columns =
        free
            ? new KindGuess(
                    new Times(survey, dated.spellings()),
                    declared,
                    options.binned(),
                    thresholded,
                    options.missing() == null,
                    listener)
                .columns()
            : FixedKinds.of(table, declared);
    List<Integer> shape = table.shape().size() > 1 ? table.shape() : List.of();
    Encoding encoding =
        Encoding.of(columns, !table.header().isEmpty(), shape, thresholded)
            .withMissing(gaps.stream().filter(gap -> !Spellings.isMissing(gap)).toList());
    int[] cells =
        IntStream.range(0, columns.size()).filter(c -> columns.get(c).unitCount() > 0).toArray();
    Codec[] codecs = Codecs.of(encoding.modelled(), cells, thresholded);
    return new Interpretation(table, survey, encoding, codecs);
  }

  static Interpretation match(
      Table given, Encoding wanted, ReadOptions options, boolean widen, Listener listener)
      throws IOException {
    Table table = given.in(wanted);
    Encoding model = widen ? Widening.withoutAbsentTimes(wanted, table, listener) : wanted;
    Matching.named(model, table); // Refuses an absent column before any row is read.
    // The user's positions are those of the file as it stands.
    Declarations declared =
        new Declarations(table, table.equals(given) ? options.selectors() : Map.of(), false);
    Survey first = new Survey(withGaps(table, options, model.missing()), column -> false, listener);
    int[] cells = Matching.of(model, first, declared, listener);
    List<String> gaps = Objects.requireNonNullElse(options.missing(), List.of());
    Survey coded = Codes.match(first, model.modelled(), cells, gaps, listener);
    Times dated = Times.match(coded, model.modelled(), cells, table.mayBePart(), listener);
    boolean thresholded = thresholds(options, model);
    List<Column> spelled =
        table.mayBePart()
            ? Respelling.ofTimes(model.modelled(), cells, dated)
            : Respelling.of(model.modelled(), cells, dated, listener);
    Codec[] codecs = Codecs.of(spelled, cells, thresholded);
    if (widen) {
      Encoding wider = Widening.withNewLabels(model, dated.survey(), codecs, listener);
      return wider.equals(model)
          ? new Interpretation(table, dated.survey(), model, codecs)
          : match(given, wider, options, true, listener);
    }
    return new Interpretation(table, dated.survey(), model, codecs);
  }

  static boolean thresholds(ReadOptions options, Encoding model) {
    return options.binarize() == Binarize.AUTO
        ? model.thresholded()
        : options.binarize() == Binarize.THRESHOLD;
  }

  /**
   * The user's spellings of a gap replace the usual ones. Those that a model remembers add to them.
   */
  static Table withGaps(Table table, ReadOptions options, List<String> remembered) {
    List<String> declared = options.missing();
    return declared == null
        ? Reread.withGaps(table, remembered)
        : Reread.withGaps(Reread.withLabels(table, (column, text) -> true), declared);
  }
}
