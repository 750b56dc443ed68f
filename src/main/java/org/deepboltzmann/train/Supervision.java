package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.LineUp;
import org.deepboltzmann.internal.tensors.Digest;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Target;
import org.deepboltzmann.model.Targets;
import org.jspecify.annotations.Nullable;

/**
 * The rows whose target is known, dealt into folds that each have their share of every value.
 *
 * <p>A model that has learned a row's target gives it away through its weights. So the first fold,
 * whose score is reported, is kept from the model too, unless there are validation rows to score.
 */
final class Supervision {
  private static final int USUAL_FOLDS = 10;
  private static final int MOST_IN_A_FOLD = 2000;

  final Target target;

  /** Those whose target is known. */
  final Rows rows;

  final Targets targets;
  final int folds;

  /** The most that a network may take, if the user has said. */
  final @Nullable Integer epochs;

  /** Validation rows of which some have the target. */
  final @Nullable Rows validation;

  private final Encoding encoding;
  private final Rows all;
  private final int[] known;
  private final int[] foldOf;

  Supervision(
      Encoding encoding,
      int place,
      Targets given,
      Rows all,
      @Nullable Rows watched,
      Choices choices) {
    this.epochs = choices.predictorEpochs;
    this.encoding = encoding;
    this.all = all;
    this.known = known(given);
    this.target = new Target(given.column(), place);
    this.targets = given.select(known);
    String name = Refusal.quote(given.column().name());
    Refusal.unless(known.length > 0, "The target %s is missing in every row: give some.", name);
    Refusal.unless(
        Arrays.stream(known).anyMatch(row -> given.value(row) != targets.value(0)),
        "The target %s has only one value, so there is nothing to predict.",
        name);
    Refusal.unless(
        place == Target.APART || encoding.modelled().size() > 1,
        "The target %s is the only column, so there is nothing to predict it from.",
        name);
    this.rows = known.length == all.count() ? all : all.select(known);
    this.folds = Math.max(Math.min(USUAL_FOLDS, known.length), known.length / MOST_IN_A_FOLD);
    this.foldOf = deal(choices.seed);
    boolean scored =
        watched != null
            && place != Target.APART
            && known(Targets.inColumn(encoding, place, watched)).length > 0;
    this.validation = scored ? watched : null;
  }

  /** The index of the modelled column that has this name or, failing that, this position. */
  static int place(Encoding encoding, String name) {
    List<String> names = encoding.columns().stream().map(Column::name).toList();
    return checked(encoding, LineUp.find(name, names), Refusal.quote(name));
  }

  static int checked(Encoding encoding, int place, String name) {
    Refusal.unless(
        place >= 0
            && place < encoding.columns().size()
            && encoding.columns().get(place).unitCount() > 0,
        "%s names %s, which is no modelled column: use one of %s, or give its values by %s.",
        Setting.TARGET,
        name,
        Refusal.list(encoding.modelled().stream().map(Column::name).toList()),
        Setting.LABELS);
    return place;
  }

  private static int[] known(Targets targets) {
    return IntStream.range(0, targets.count())
        .filter(r -> !Double.isNaN(targets.value(r)))
        .toArray();
  }

  /** The first fold takes the middle of each round, so that it gets no rare label or extreme. */
  private int[] deal(long seed) {
    Site site = Site.of(Site.Purpose.PREDICTION, 0).at(1, 0);
    List<Integer> sorted =
        Arrays.stream(Philox.permutation(seed, known.length, 0, site))
            .boxed()
            .sorted(Comparator.comparingDouble(targets::value))
            .toList();
    int[] dealt = new int[known.length];
    for (int at = 0; at < dealt.length; at++) {
      dealt[sorted.get(at)] = (at + folds / 2) % folds;
    }
    return dealt;
  }

  int fold(int row) {
    return foldOf[row];
  }

  int[] firstFold() {
    return IntStream.range(0, known.length).filter(row -> foldOf[row] == 0).toArray();
  }

  /** The rows that the model itself may learn from. */
  Rows forModel() {
    if (target.place() == Target.APART || validation != null) {
      return all;
    }
    int[] withheld = Arrays.stream(firstFold()).map(row -> known[row]).toArray();
    return all.select(
        IntStream.range(0, all.count())
            .filter(row -> Arrays.binarySearch(withheld, row) < 0)
            .toArray());
  }

  /** As a setting that a resumed run must repeat. The rows' own digest sees only their bins. */
  String digest() {
    List<Column> columns = encoding.columns();
    int[] binned =
        IntStream.range(0, columns.size())
            .filter(column -> columns.get(column).bins() != null)
            .map(encoding::firstUnit)
            .toArray();
    double[] hashes = new double[known.length + 1];
    for (int row = 0; row < known.length; row++) {
      int hash = 31 * known[row] + Double.hashCode(targets.value(row));
      for (int unit : binned) {
        hash = 31 * hash + Double.hashCode(rows.number(row, unit));
      }
      hashes[row] = hash;
    }
    hashes[known.length] = target.column().labels().hashCode();
    return target.column().name() + ":" + Digest.of(hashes);
  }
}
