package org.deepboltzmann.engine;

import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Annealing;
import org.deepboltzmann.engine.spi.Ascent;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Memo;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Sum;
import org.deepboltzmann.engine.spi.Tally;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic under every algorithm. The reference engine is its definition.
 *
 * <p>State lives in the engine, in the resources that the first group of methods allocates. The
 * operations of the second group are legal only inside a {@link Program}'s step. One thread uses an
 * engine at a time, though not always the same one; separate engines may run side by side.
 *
 * <p>The same calls with the same seed give the same bits on one engine and machine, whatever the
 * thread count, and however the steps are divided among programs and schedules. A result depends
 * only on the values that the resources hold, not on how they came to hold them. NaN propagates.
 */
public interface Engine extends AutoCloseable {
  /** A change in a state that {@link #settle} may hold back: about the rounding of an input. */
  float SETTLED = 0x1p-20f;

  /** {@code cuda}, {@code cpu} or {@code reference}. */
  String name();

  /** The device, or the threads and vector width. */
  String detail();

  /**
   * Fails early, with the bytes needed and free, unless this much more state would fit.
   *
   * @param purpose a noun phrase for the message, such as "Training this model"
   */
  void requireMemory(long bytes, String purpose);

  /** A matrix of zeros. */
  Matrix matrix(int rows, int columns);

  /** A tally of zeros. */
  Tally tally(int rows);

  /** A memo of zeros. */
  Memo memo(int rows, int columns);

  /** Makes rows available to {@link #gather}, streaming them if they do not fit. */
  RowStore rowStore(Rows rows);

  /**
   * A step to be run many times, in full single precision or better. An engine may record the calls
   * once and replay them, so the step must make the same calls each time, and must not allocate,
   * read or write a resource.
   */
  Program program(Runnable step);

  /** As {@link #program}, but its products may use TF32 if the engine's options ask for it. */
  default Program trainingProgram(Runnable step) {
    return program(step);
  }

  /** Whether {@link #trainingProgram}'s products do. */
  default boolean trainsInTf32() {
    return false;
  }

  /** Whether it multiplies binary states on tensor cores, as its options may ask. */
  default boolean usesTensorCores() {
    return false;
  }

  /** Runs a step that is needed for one schedule only. */
  default void run(Schedule schedule, Runnable step) {
    try (Program program = program(step)) {
      program.run(schedule);
    }
  }

  /** Stores a layer's input itself. */
  void input(Input input, Matrix into);

  /** Stores a layer's conditional means, a sample, or both. */
  void update(Update update);

  /** Samples a layer at the step's temperature, and adds its part of the AIS log-weights. */
  void anneal(Annealing annealing);

  /** Takes one gradient step on every parameter. */
  void ascend(Ascent ascent);

  /** Passes a feed-forward layer's values up, or its errors down. */
  void activate(Activation activation);

  /** Adds a multiple of one matrix to another. */
  void add(Sum sum);

  /**
   * Copies the step's rows of the table. A missing cell becomes 0.
   *
   * @param draw if given, each binary unit's value p is replaced by a draw: 1 if its uniform &lt; p
   * @param present if given, set to 0 where the cell is missing and 1 elsewhere
   */
  void gather(RowStore store, Matrix into, @Nullable Site draw, @Nullable Matrix present);

  /** Copies the step's rows of the memo: {@code code / 65535f}. */
  void recall(Memo memo, Matrix into);

  /**
   * Stores values in [0, 1] in the step's rows of the memo, which are distinct: the nearest code.
   */
  void remember(Matrix values, Memo memo);

  /**
   * Runs two parts of a step, of which neither writes what the other reads or writes. They may
   * overlap in time, and may themselves call this method.
   */
  default void concurrently(Runnable first, Runnable second) {
    first.run();
    second.run();
  }

  /**
   * Runs part of a step so many times: updates of means, which converge. An engine may multiply
   * only the changes in the states, and hold a change back until it has reached {@link #SETTLED}.
   */
  default void settle(int times, Runnable sweep) {
    for (int done = 0; done < times; done++) {
      sweep.run();
    }
  }

  /** Frees every resource that is still open. Any thread may call it, more than once. */
  @Override
  void close();
}
