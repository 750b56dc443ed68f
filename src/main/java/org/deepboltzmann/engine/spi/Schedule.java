package org.deepboltzmann.engine.spi;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * All that differs between the consecutive steps of a program: one step for each tick.
 *
 * @param firstStep the first step's number in the random counter; the others follow on
 * @param rows each step's batch of table rows, one batch after another; empty if none is gathered
 * @param streams each matrix row's word of the random counter; past their end, the row's own number
 */
@SuppressWarnings("ArrayRecordComponent")
public record Schedule(long seed, int firstStep, List<Tick> ticks, int[] rows, int[] streams) {
  public Schedule {
    if (ticks.isEmpty() || rows.length % ticks.size() != 0) {
      throw new IllegalArgumentException(
          rows.length + " rows do not make " + ticks.size() + " equal batches.");
    }
    ticks = List.copyOf(ticks);
    rows = rows.clone();
    streams = streams.clone();
  }

  /** One in which each row draws by its own number. */
  public Schedule(long seed, int firstStep, List<Tick> ticks, int[] rows) {
    this(seed, firstStep, ticks, rows, new int[0]);
  }

  /** Steps that neither learn, anneal nor gather. */
  public static Schedule plain(long seed, int firstStep, int steps) {
    return new Schedule(seed, firstStep, Collections.nCopies(steps, Tick.PLAIN), new int[0]);
  }

  /** One step on the given rows. */
  public static Schedule batch(long seed, int step, int[] rows) {
    return new Schedule(seed, step, List.of(Tick.PLAIN), rows);
  }

  /** The streams of chains that are numbers {@code first} on of a larger run. */
  public static int[] streamsFrom(int first, int chains) {
    return first == 0 ? new int[0] : IntStream.range(first, first + chains).toArray();
  }

  public Schedule withStreams(int[] words) {
    return new Schedule(seed, firstStep, ticks, rows, words);
  }

  /** A matrix row's word of the random counter. */
  public int stream(int row) {
    return row < streams.length ? streams[row] : row;
  }

  public int steps() {
    return ticks.size();
  }

  /** The tick of step {@code firstStep() + index}. */
  public Tick tick(int index) {
    return ticks.get(index);
  }

  public int batchSize() {
    return rows.length / ticks.size();
  }

  /** The table row at one position of the batch of step {@code firstStep() + index}. */
  public int row(int index, int position) {
    return rows[index * batchSize() + position];
  }
}
