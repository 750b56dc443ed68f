package org.deepboltzmann.jobs;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.tensors.Digest;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.train.Trainer;
import org.jspecify.annotations.Nullable;

/**
 * A candidate's rows: those that train it, and those that rank it. Which are held out depends on
 * the number of rows alone, and so not on the seed, the bins or the kinds of column.
 */
final class Split {
  private static final int ONE_IN = 10;
  private static final int MAX_HELD_OUT = 10_000;

  /** No run's seed: a trainer holds out rows of its own by the same kind of shuffle. */
  private static final long SEED = 0x5357_4545_5000L;

  final Dataset data;
  final Rows training;

  /** Only complete rows have a log-probability. */
  final Rows scored;

  /** In ascending order; none if there is a validation file. */
  final int[] heldOut;

  private final Candidate candidate;
  private final int[] kept;

  Split(Candidate candidate, List<Source> sources, @Nullable Source validation, Listener listener) {
    this.candidate = candidate;
    data = candidate.read(sources, listener);
    int count = data.rows().count();
    Rows unseen;
    if (validation == null) {
      Refusal.unless(
          count >= ONE_IN,
          "%s has only %d rows, too few to hold out a tenth: give others to rank by, with %s.",
          data.name(),
          count,
          Setting.VALIDATION);
      int[] order = Philox.permutation(SEED, count, 0, Site.of(Site.Purpose.SHUFFLE, 0));
      int held = Math.min(MAX_HELD_OUT, count / ONE_IN);
      heldOut = Arrays.stream(order, 0, held).sorted().toArray();
      kept = Arrays.stream(order, held, count).sorted().toArray();
      training = data.rows().select(kept);
      unseen = data.rows().select(heldOut);
      String text = "Holding out %d of the %d rows to rank the runs; %s names others.";
      listener.note(Message.of(text, held, count, Setting.VALIDATION).spell(listener::spell));
    } else {
      heldOut = new int[0];
      kept = IntStream.range(0, count).toArray();
      training = data.rows();
      unseen = candidate.read(validation, data.encoding(), listener).rows();
    }
    scored = complete(unseen, listener);
  }

  private static Rows complete(Rows rows, Listener listener) {
    float[] values = new float[rows.units().count()];
    IntStream.Builder whole = IntStream.builder();
    for (int row = 0; row < rows.count(); row++) {
      rows.read(row, values, 0);
      if (IntStream.range(0, values.length).noneMatch(unit -> Float.isNaN(values[unit]))) {
        whole.add(row);
      }
    }
    Rows complete = rows.select(whole.build().toArray());
    Refusal.unless(
        complete.count() > 0,
        "None of the %d rows that are to rank the runs is complete: give complete ones with %s, or"
            + " leave out the emptiest columns with %s.",
        rows.count(),
        Setting.VALIDATION,
        Setting.IGNORED);
    if (complete.count() < rows.count()) {
      String text = "Only complete rows have a log-probability, so %d of the %d rank the runs.";
      listener.note(Message.of(text, complete.count(), rows.count()).toString());
    }
    return complete;
  }

  Trainer trainer() {
    return candidate.trainer(data, kept.clone());
  }

  /** Changes if the training rows do, or what their units mean. */
  String digest() {
    return digest(data.encoding(), training);
  }

  /** What the figure of a model with this encoding is the probability of. */
  Ranking.Terms terms(Encoding encoding) {
    Rows rows = scored.in(encoding);
    double[] withinBins =
        IntStream.range(0, rows.count()).mapToDouble(rows::logDensityInBins).toArray();
    String columns =
        encoding.modelled().stream()
            .collect(groupingBy(Codecs::noun, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(kind -> kind.getValue() + " " + kind.getKey())
            .collect(joining(", "));
    return new Ranking.Terms(
        digest(encoding, rows) + ":" + Digest.of(withinBins), rows.count(), columns);
  }

  private static String digest(Encoding encoding, Rows rows) {
    return String.join(":", Digest.of(rows), Digest.of(encoding), Digest.ofBins(encoding));
  }
}
