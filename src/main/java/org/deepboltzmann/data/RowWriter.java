package org.deepboltzmann.data;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.format.Sink;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.table.Replay;
import org.deepboltzmann.internal.table.Table;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Target;
import org.jspecify.annotations.Nullable;

/**
 * Streams rows to a .csv, .tsv, .txt, .parquet, .npy, .fasta or .vcf file, gzipped if its name ends
 * in .gz. The file appears, whole, on {@link #commit}; closing without that leaves nothing behind.
 *
 * <pre>{@code
 * try (RowWriter out = RowWriter.samples(file, model.encoding(), count)) {
 *   for (int row = 0; row < count; row++) {
 *     out.write(units, row * width);
 *   }
 *   out.commit();
 * }
 * }</pre>
 */
public abstract sealed class RowWriter implements AutoCloseable
    permits SampleWriter, ScoreWriter, PredictionWriter, ImputedWriter {
  final Sink sink;

  /** The source's cells, for a writer that repeats them. */
  final Replay source;

  RowWriter(Path file, long rows, @Nullable Table table) {
    sink = new Sink(file, rows);
    source = new Replay(table);
  }

  /** Refuses a name that gives no format, so that a job can fail before it does its work. */
  public static void checkName(Path file) {
    new Sink(file, 0).close();
  }

  /**
   * Takes {@code rows} rows of visible units, and writes them in the user's own columns, labels and
   * units. Left-out columns are not written, and NaN is a missing cell.
   */
  public static RowWriter samples(Path file, Encoding encoding, long rows) {
    return samples(file, encoding, rows, 1);
  }

  /** The same, with a seed for the draws of numbers within their bins. */
  public static RowWriter samples(Path file, Encoding encoding, long rows, long seed) {
    requireNumbers(file, encoding.modelled(), false);
    return new SampleWriter(file, encoding, rows, new Random(seed)::nextDouble);
  }

  /**
   * Takes one number for each name, for each row of the source in turn: features or scores. Text
   * has the source's left-out columns first, and a header if the source has one.
   */
  public static RowWriter perRow(Path file, Dataset source, List<String> names) {
    return new ScoreWriter(file, source, names);
  }

  /**
   * Takes a predictor's outputs for each row of the source in turn. Text has the source's left-out
   * columns, the prediction and, if asked, each label's probability; with a header if the source
   * has one. An array has the predictions alone.
   */
  public static RowWriter predictions(Path file, Dataset source, Dbm model, boolean probabilities) {
    Target target =
        model.predictor().orElseThrow(() -> Refusal.of("The model has no predictor.")).target();
    requireNumbers(file, List.of(target.column()), false);
    return new PredictionWriter(file, source, model.encoding(), target, probabilities);
  }

  /**
   * Takes {@code draws} successive rows of completed visible units for each row of the source in
   * turn. Writes the source's row for each, with only its missing cells filled. A binned number is
   * its mean, unless there are several draws.
   *
   * @param probabilities whether the units are means, to be written as such and not as labels
   */
  public static RowWriter imputed(Path file, Dataset source, int draws, boolean probabilities) {
    return completed(file, source, draws, probabilities, draws > 1 ? new Random(1) : null);
  }

  /** The same for units that were drawn: a binned number is then drawn within its bin. */
  public static RowWriter drawn(Path file, Dataset source, int draws, long seed) {
    return completed(file, source, draws, false, new Random(seed));
  }

  private static RowWriter completed(
      Path file, Dataset source, int draws, boolean probabilities, @Nullable Random random) {
    if (draws < 1) {
      throw Refusal.of("There cannot be %d draws for each row: ask for 1 or more.", draws);
    }
    requireNumbers(file, source.encoding().modelled(), probabilities);
    return new ImputedWriter(file, source, draws, probabilities, random);
  }

  private static void requireNumbers(Path file, List<Column> columns, boolean probabilities) {
    for (Column column : new Sink(file, 0).holdsText() ? List.<Column>of() : columns) {
      if (!Codecs.of(column).fitsArray(probabilities)) {
        throw Refusal.of(
            "%s cannot hold the %s of column %s: write a .csv file instead.",
            file,
            column.time() == null ? "categories" : "dates or times",
            Refusal.quote(column.name()));
      }
    }
  }

  /** Writes the next row, from {@code values[offset]} on. */
  public abstract void write(float[] values, int offset);

  /** Writes the next row. Scores keep their full precision. */
  public void write(double... values) {
    float[] narrowed = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      narrowed[i] = (float) values[i];
    }
    write(narrowed, 0);
  }

  /** Puts the file in place, after the last row. */
  public final void commit() {
    sink.commit();
  }

  @Override
  public void close() {
    try (source) {
      sink.close();
    }
  }
}
