package org.deepboltzmann.infer;

import java.util.Locale;
import java.util.function.Consumer;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Heap;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Draws new rows by Gibbs sampling.
 *
 * @param data the rows that the chains start from, if {@code start} is {@code DATA}
 * @param burnIn sweeps before each chain's first sample
 * @param thin sweeps between a chain's samples, when there are more rows to draw than chains
 */
public record Sampler(
    Start start, @Nullable Rows data, int burnIn, int thin, long seed, Listener listener) {
  private static final int MAX_CHAINS = 1000;

  /** Where the chains start. */
  public enum Start {
    /** The training chains that the model keeps; noise if it keeps none. */
    CHAINS,
    /** Hidden units that are on or off at even odds. */
    NOISE,
    /** Rows of data, chosen at random. */
    DATA
  }

  /**
   * Some rows, row-major.
   *
   * @param values the drawn visible units
   * @param means the probabilities that they were drawn from, which make smoother pictures
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Block(int rows, float[] values, float[] means) {}

  /**
   * How the chains started, and how much of that their first samples remember.
   *
   * @param memory the correlation across chains between start and sample, pooled over the visible
   *     units: 0 if the start is forgotten, 1 if nothing moved; NaN with too few chains to tell
   */
  public record Mixing(Start start, int chains, int burnIn, double memory) {
    private static final double FORGOTTEN = 0.1;

    /** False if the samples still resemble their starts, or if that cannot be told. */
    public boolean forgotStart() {
      return memory < FORGOTTEN;
    }

    /** One or two sentences for the user. */
    public String describe() {
      String origin =
          switch (start) {
            case CHAINS -> "the training chains";
            case NOISE -> "noise";
            case DATA -> "rows of the data";
          };
      String verdict =
          Double.isNaN(memory)
              ? "They are too few or too alike to tell whether they forgot that start."
              : String.format(
                  Locale.ROOT,
                  forgotStart()
                      ? "They forgot that start (correlation %.2f)."
                      : "They did not forget that start (correlation %.2f), so the proportions of"
                          + " clusters are those of the start.",
                  memory);
      return "%s chains started from %s and ran %s sweeps. %s"
          .formatted(chains, origin, burnIn, verdict);
    }
  }

  public Sampler {
    Refusal.unless(
        burnIn >= 0 && thin >= 1, "The burn-in must be 0 or more sweeps, and thinning 1 or more.");
    if ((start == Start.DATA) != (data != null)) {
      throw new BadInputException("Give rows exactly when the chains are to start from data.");
    }
  }

  public static Sampler defaults() {
    return new Sampler(Start.CHAINS, null, 1000, 100, 1, Listener.SILENT);
  }

  public Sampler fromNoise() {
    return new Sampler(Start.NOISE, null, burnIn, thin, seed, listener);
  }

  public Sampler from(Rows rows) {
    return new Sampler(Start.DATA, rows, burnIn, thin, seed, listener);
  }

  public Sampler burnIn(int sweeps) {
    return new Sampler(start, data, sweeps, thin, seed, listener);
  }

  public Sampler thin(int sweeps) {
    return new Sampler(start, data, burnIn, sweeps, seed, listener);
  }

  public Sampler seed(long value) {
    return new Sampler(start, data, burnIn, thin, value, listener);
  }

  public Sampler listener(Listener value) {
    return new Sampler(start, data, burnIn, thin, seed, value);
  }

  /** Draws rows into one block. */
  public Block sample(Dbm model, int count, Engine engine) {
    long cells = (long) Math.max(count, 0) * model.size(0);
    Heap.require(2L * Float.BYTES * cells, "Holding these samples");
    Block all = new Block(count, new float[Math.toIntExact(cells)], new float[(int) cells]);
    int[] next = {0};
    stream(
        model,
        count,
        engine,
        block -> {
          System.arraycopy(block.values(), 0, all.values(), next[0], block.values().length);
          System.arraycopy(block.means(), 0, all.means(), next[0], block.means().length);
          next[0] += block.values().length;
        });
    return all;
  }

  /** Draws rows, handing them over a block at a time. */
  public Mixing stream(Dbm model, int count, Engine engine, Consumer<Block> blocks) {
    try (SampleRounds rounds = rounds(model, count, 0, chains(model, count), engine)) {
      rounds.forEachRemaining(blocks);
      return rounds.mixing();
    }
  }

  /** How many chains draw so many rows. Row r is from chain {@code r % chains}. */
  public int chains(Dbm model, int count) {
    Refusal.unless(count >= 1, "Ask for at least one row, not %s.", count);
    int width = Math.min(count, origin(model) == Start.CHAINS ? model.chainCount() : MAX_CHAINS);
    Refusal.unless(
        sweeps((count - 1) / width + 1) <= Integer.MAX_VALUE,
        "That is over 2³¹ sweeps: ask for fewer rows, or thin less.");
    return width;
  }

  /**
   * Runs only the {@link #chains} from {@code from} up to {@code to}, which draw the rows that they
   * would draw among all the others.
   */
  public SampleRounds rounds(Dbm model, int count, int from, int to, Engine engine) {
    int width = chains(model, count);
    Refusal.unless(
        from >= 0 && from < to && to <= width,
        "Chains %s up to %s are not among the %s that draw these rows.",
        from,
        to,
        width);
    Network.requireMemory(model, width, engine, "Sampling from this model");
    return new SampleRounds(this, model, count, from, to, engine);
  }

  Start origin(Dbm model) {
    return start == Start.CHAINS && model.chainCount() == 0 ? Start.NOISE : start;
  }

  /** Those that a chain makes to draw so many rows. */
  long sweeps(int rows) {
    return 1L + burnIn + (rows - 1L) * thin;
  }
}
