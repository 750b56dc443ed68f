package org.deepboltzmann.engine.cpu;

import static jdk.incubator.vector.IntVector.broadcast;
import static jdk.incubator.vector.IntVector.fromArray;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;
import static org.deepboltzmann.engine.cpu.Lanes.LANES;
import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.Lanes.TILE;
import static org.deepboltzmann.engine.cpu.VectorKernels.INTS;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/**
 * Philox4x32-10 for a whole tile, half a round at a time, with one counter in each lane. Each of a
 * counter's four words lies in a plane of its own. A round works in place, and so leaves word w in
 * the plane that held word w + 1.
 */
final class VectorPhilox {
  private static final int ROUNDS = 10;
  private static final int[] MULTIPLIERS = {0xCD9E8D57, 0xD2511F53};
  private static final int[] KEY_STEPS = {0x9E3779B9, 0xBB67AE85};
  private static final int HALF = 0xFFFF;
  private static final long WORD = 0xFFFF_FFFFL;

  /** Where a plane's counters start, so that a load may begin a few lanes before them. */
  private static final int START = LANES;

  /** Whether 64-bit lanes multiply in one instruction. Java 24 finds AVX2's for 32-bit factors. */
  private static final boolean LONG_PRODUCTS =
      Lanes.WIDE || (Lanes.BITS == 256 && Runtime.version().feature() >= 24);

  /**
   * A vector of counters yields four vectors of words, and each fourth lane belongs to one of them.
   * For each number of vectors in a tile's row: each counter's row, and its block in that row.
   */
  private static final int[][] ROW = new int[PANEL / LANES + 1][];

  private static final int[][] BLOCK = new int[ROW.length][];

  /** From index 3 − w on, a mask of the lanes that hold a word w. */
  private static final int[] FOURTHS = table(i -> i % 4 == 3 ? -1 : 0);

  private static final int[] LANE = table(i -> i);

  static {
    IntUnaryOperator vector = i -> i / LANES * 4 + i % 4;
    for (int vectors = 1; vectors < ROW.length; vectors++) {
      int each = vectors;
      ROW[each] = table(i -> vector.applyAsInt(i) / each);
      BLOCK[each] = table(i -> (vector.applyAsInt(i) % each * LANES + i % LANES) / 4);
    }
  }

  private VectorPhilox() {}

  static void fill(Noise noise, int block, Tile tile, int width, int[][] planes, int[] words) {
    int vectors = Lanes.parts(width, LANES);
    int counters = Lanes.parts(tile.rows() * vectors, 4) * LANES;
    OutOfLine.run(
        () -> {
          add(BLOCK[vectors], block, planes[0], counters);
          add(ROW[vectors], tile.firstRow(), planes[1], counters);
        });
    encrypt(noise, planes, counters);
    OutOfLine.run(() -> interleave(planes, tile.rows(), vectors, words));
  }

  static void fillSlots(
      Noise noise, int[] units, int from, int count, int firstRow, int[][] planes, int[] words) {
    OutOfLine.run(() -> countSlots(units, from, count, firstRow, planes[0], planes[1]));
    encrypt(noise, planes, count * LANES);
    for (int i = 0; i < count; i++) {
      int[] plane = planes[(ROUNDS + units[from + i]) % 4];
      System.arraycopy(plane, START + i * LANES, words, (from + i) * LANES, LANES);
    }
  }

  private static int[] table(IntUnaryOperator entry) {
    return IntStream.range(0, TILE / 4).map(entry).toArray();
  }

  private static void add(int[] table, int first, int[] plane, int counters) {
    for (int i = 0; i < counters; i += LANES) {
      fromArray(INTS, table, i).add(first).intoArray(plane, START + i);
    }
  }

  private static void countSlots(
      int[] units, int from, int count, int firstRow, int[] blocks, int[] rows) {
    for (int i = 0; i < count; i++) {
      broadcast(INTS, units[from + i] / 4).intoArray(blocks, START + i * LANES);
      fromArray(INTS, LANE, 0).add(firstRow).intoArray(rows, START + i * LANES);
    }
  }

  /** Given each counter's first word, and its row. */
  private static void encrypt(Noise noise, int[][] planes, int counters) {
    if (noise.streams().length > 0) {
      int[] rows = planes[1];
      for (int i = START; i < START + counters; i++) {
        rows[i] = noise.stream(rows[i]);
      }
    }
    Arrays.fill(planes[2], START, START + counters, noise.step());
    Arrays.fill(planes[3], START, START + counters, noise.site());
    OutOfLine.run(() -> rounds(noise.seed(), planes, START + counters));
  }

  private static void rounds(long seed, int[][] planes, int end) {
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
      int round = turn / 2;
      int half = turn % 2;
      int key = (int) (seed >>> (Integer.SIZE * half)) + round * KEY_STEPS[half];
      int[] factors = planes[(round + 2 * half + 2) % 4];
      int[] others = planes[(round + 2 * half + 1) % 4];
      if (LONG_PRODUCTS) {
        mixAsLongs(factors, MULTIPLIERS[half], others, key, end);
      } else {
        mixAsHalves(factors, MULTIPLIERS[half], others, key, end);
      }
    }
  }

  /**
   * Replaces each factor by the low word of its product, and adds the high word and the key to the
   * other word, bitwise. The Vector API has no high product, so it is built from 16-bit halves.
   */
  private static void mixAsHalves(int[] factors, int multiplier, int[] others, int key, int end) {
    IntVector mask = broadcast(INTS, HALF);
    IntVector lower = broadcast(INTS, multiplier & HALF);
    IntVector upper = broadcast(INTS, multiplier >>> 16);
    for (int i = START; i < end; i += LANES) {
      IntVector factor = fromArray(INTS, factors, i);
      IntVector low = factor.and(mask);
      IntVector high = factor.lanewise(LSHR, 16);
      IntVector middle = high.mul(lower).add(low.mul(lower).lanewise(LSHR, 16));
      IntVector carry = low.mul(upper).add(middle.and(mask)).lanewise(LSHR, 16);
      IntVector top = high.mul(upper).add(middle.lanewise(LSHR, 16)).add(carry);
      fromArray(INTS, others, i).lanewise(XOR, key).lanewise(XOR, top).intoArray(others, i);
      factor.mul(multiplier).intoArray(factors, i);
    }
  }

  /** The same, from whole products of the even lanes and of the odd ones. */
  private static void mixAsLongs(int[] factors, int multiplier, int[] others, int key, int end) {
    LongVector by = broadcast(INTS, multiplier).reinterpretAsLongs().and(WORD);
    for (int i = START; i < end; i += LANES) {
      IntVector factor = fromArray(INTS, factors, i);
      LongVector even = factor.reinterpretAsLongs().and(WORD).mul(by);
      LongVector odd = factor.reinterpretAsLongs().lanewise(LSHR, Integer.SIZE).mul(by);
      IntVector top = even.lanewise(LSHR, Integer.SIZE).or(odd.and(~WORD)).reinterpretAsInts();
      fromArray(INTS, others, i).lanewise(XOR, key).lanewise(XOR, top).intoArray(others, i);
      factor.mul(multiplier).intoArray(factors, i);
    }
  }

  /** Brings each counter's words side by side, by loads that are a lane apart. */
  private static void interleave(int[][] planes, int rows, int vectors, int[] words) {
    int[] first = planes[ROUNDS % 4];
    int[] second = planes[(ROUNDS + 1) % 4];
    int[] third = planes[(ROUNDS + 2) % 4];
    int[] fourth = planes[(ROUNDS + 3) % 4];
    int[] row = ROW[vectors];
    int[] block = BLOCK[vectors];
    IntVector firsts = fromArray(INTS, FOURTHS, 3);
    IntVector seconds = fromArray(INTS, FOURTHS, 2);
    IntVector thirds = fromArray(INTS, FOURTHS, 1);
    IntVector fourths = fromArray(INTS, FOURTHS, 0);
    for (int vector = 0; vector < rows * vectors; vector++) {
      int counter = (vector >> 2) * LANES + (vector & 3);
      int i = START + counter;
      fromArray(INTS, first, i)
          .and(firsts)
          .or(fromArray(INTS, second, i - 1).and(seconds))
          .or(fromArray(INTS, third, i - 2).and(thirds))
          .or(fromArray(INTS, fourth, i - 3).and(fourths))
          .intoArray(words, row[counter] * PANEL + 4 * block[counter]);
    }
  }
}
