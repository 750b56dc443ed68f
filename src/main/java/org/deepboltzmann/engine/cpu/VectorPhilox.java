package org.deepboltzmann.engine.cpu;

import static jdk.incubator.vector.IntVector.fromArray;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;
import static org.deepboltzmann.engine.cpu.Lanes.LANES;
import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.Lanes.TILE;
import static org.deepboltzmann.engine.cpu.VectorKernels.INTS;

import java.util.stream.IntStream;
import jdk.incubator.vector.IntVector;

/**
 * Philox4x32-10 for a whole tile, a round at a time, with one counter in each lane. The four words
 * of the counters lie in four planes of one array.
 */
final class VectorPhilox {
  private static final int M0 = 0xD2511F53;
  private static final int M1 = 0xCD9E8D57;
  private static final int HALF = 0xFFFF;
  private static final int PLANE = TILE / 4;
  private static final int BLOCKS = PANEL / 4;
  private static final int[] BLOCK = IntStream.range(0, PLANE).map(i -> i % BLOCKS).toArray();
  private static final int[] ROW = IntStream.range(0, PLANE).map(i -> i / BLOCKS).toArray();

  private VectorPhilox() {}

  static void fill(Noise noise, int block, int firstRow, int rows, int[] planes, int[] words) {
    int counters = rows * BLOCKS;
    start(block, firstRow, noise.step(), noise.site(), planes, counters);
    int key0 = (int) noise.seed();
    int key1 = (int) (noise.seed() >>> 32);
    for (int round = 0; round < 10; round++) {
      round(key0 + round * 0x9E3779B9, key1 + round * 0xBB67AE85, planes, counters);
    }
    interleave(planes, words, counters);
  }

  private static void start(int block, int row, int step, int site, int[] planes, int counters) {
    for (int i = 0; i < counters; i += LANES) {
      fromArray(INTS, BLOCK, i).add(block).intoArray(planes, i);
      fromArray(INTS, ROW, i).add(row).intoArray(planes, PLANE + i);
      IntVector.broadcast(INTS, step).intoArray(planes, 2 * PLANE + i);
      IntVector.broadcast(INTS, site).intoArray(planes, 3 * PLANE + i);
    }
  }

  /** The Vector API has no high product, so it is built from 16-bit halves. */
  private static void round(int key0, int key1, int[] planes, int counters) {
    for (int i = 0; i < counters; i += LANES) {
      IntVector c0 = fromArray(INTS, planes, i);
      IntVector c1 = fromArray(INTS, planes, PLANE + i);
      IntVector c2 = fromArray(INTS, planes, 2 * PLANE + i);
      IntVector c3 = fromArray(INTS, planes, 3 * PLANE + i);

      // M0's halves add up to less than 2¹⁶, so its middle terms cannot overflow together.
      IntVector low = c0.and(HALF);
      IntVector high = c0.lanewise(LSHR, 16);
      IntVector middle = high.mul(M0 & HALF).add(low.mul(M0 & HALF).lanewise(LSHR, 16));
      middle = middle.add(low.mul(M0 >>> 16));
      IntVector top0 = high.mul(M0 >>> 16).add(middle.lanewise(LSHR, 16));

      low = c2.and(HALF);
      high = c2.lanewise(LSHR, 16);
      middle = high.mul(M1 & HALF).add(low.mul(M1 & HALF).lanewise(LSHR, 16));
      IntVector carry = low.mul(M1 >>> 16).add(middle.and(HALF)).lanewise(LSHR, 16);
      IntVector top1 = high.mul(M1 >>> 16).add(middle.lanewise(LSHR, 16)).add(carry);

      top1.lanewise(XOR, c1.lanewise(XOR, key0)).intoArray(planes, i);
      c2.mul(M1).intoArray(planes, PLANE + i);
      top0.lanewise(XOR, c3.lanewise(XOR, key1)).intoArray(planes, 2 * PLANE + i);
      c0.mul(M0).intoArray(planes, 3 * PLANE + i);
    }
  }

  private static void interleave(int[] planes, int[] words, int counters) {
    for (int i = 0; i < counters; i++) {
      words[4 * i] = planes[i];
      words[4 * i + 1] = planes[PLANE + i];
      words[4 * i + 2] = planes[2 * PLANE + i];
      words[4 * i + 3] = planes[3 * PLANE + i];
    }
  }
}
