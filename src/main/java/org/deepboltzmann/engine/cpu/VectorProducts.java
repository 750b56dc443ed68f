package org.deepboltzmann.engine.cpu;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.deepboltzmann.engine.cpu.Lanes.DEPTH;
import static org.deepboltzmann.engine.cpu.Lanes.LANES;
import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.VectorKernels.FLOATS;
import static org.deepboltzmann.engine.cpu.VectorKernels.INTS;

import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** The two product kernels. Each running sum is a local variable, so that it is a register. */
final class VectorProducts {
  private static final int[] POWERS = IntStream.range(0, Integer.SIZE).map(i -> 1 << i).toArray();

  private VectorProducts() {}

  /** Packs 32 cells, and returns a bit for each that is kept. As integers, NaN is the largest. */
  static int pack(float[] panel, int from, float cutoff, float[] strip, int at) {
    IntVector zero = IntVector.zero(INTS);
    IntVector bits = zero;
    for (int i = 0; i < Integer.SIZE; i += LANES) {
      IntVector values = fromArray(FLOATS, panel, from + i).reinterpretAsInts();
      VectorMask<Integer> negligible =
          values.and(Integer.MAX_VALUE).lt(Float.floatToRawIntBits(cutoff));
      values.blend(zero, negligible).reinterpretAsFloats().intoArray(strip, at + i);
      bits = bits.or(IntVector.fromArray(INTS, POWERS, i).blend(zero, negligible));
    }
    return bits.reduceLanes(VectorOperators.OR);
  }

  /**
   * Four rows by two vectors. The JIT compiler loads all six operands before it uses one, so with a
   * fifth row AVX2's sixteen registers would spill, at a third of the speed.
   */
  static void addDense(float[] strip, int depth, float[] panel, int top, float[] sums, int at) {
    FloatVector left0 = fromArray(FLOATS, sums, at);
    FloatVector right0 = fromArray(FLOATS, sums, at + LANES);
    FloatVector left1 = fromArray(FLOATS, sums, at + PANEL);
    FloatVector right1 = fromArray(FLOATS, sums, at + PANEL + LANES);
    FloatVector left2 = fromArray(FLOATS, sums, at + 2 * PANEL);
    FloatVector right2 = fromArray(FLOATS, sums, at + 2 * PANEL + LANES);
    FloatVector left3 = fromArray(FLOATS, sums, at + 3 * PANEL);
    FloatVector right3 = fromArray(FLOATS, sums, at + 3 * PANEL + LANES);
    for (int k = 0; k < depth; k++) {
      FloatVector left = fromArray(FLOATS, panel, top + k * PANEL);
      FloatVector right = fromArray(FLOATS, panel, top + k * PANEL + LANES);
      FloatVector factor = broadcast(FLOATS, strip[k]);
      left0 = left.fma(factor, left0);
      right0 = right.fma(factor, right0);
      factor = broadcast(FLOATS, strip[k + DEPTH]);
      left1 = left.fma(factor, left1);
      right1 = right.fma(factor, right1);
      factor = broadcast(FLOATS, strip[k + 2 * DEPTH]);
      left2 = left.fma(factor, left2);
      right2 = right.fma(factor, right2);
      factor = broadcast(FLOATS, strip[k + 3 * DEPTH]);
      left3 = left.fma(factor, left3);
      right3 = right.fma(factor, right3);
    }
    left0.intoArray(sums, at);
    right0.intoArray(sums, at + LANES);
    left1.intoArray(sums, at + PANEL);
    right1.intoArray(sums, at + PANEL + LANES);
    left2.intoArray(sums, at + 2 * PANEL);
    right2.intoArray(sums, at + 2 * PANEL + LANES);
    left3.intoArray(sums, at + 3 * PANEL);
    right3.intoArray(sums, at + 3 * PANEL + LANES);
  }

  /** One row by a whole panel. */
  static void addSparse(
      float[] factors,
      byte[] terms,
      int from,
      int count,
      float[] panel,
      int top,
      float[] sums,
      int at) {
    FloatVector sum0 = fromArray(FLOATS, sums, at);
    FloatVector sum1 = fromArray(FLOATS, sums, at + LANES);
    FloatVector sum2 = fromArray(FLOATS, sums, at + 2 * LANES);
    FloatVector sum3 = fromArray(FLOATS, sums, at + 3 * LANES);
    FloatVector sum4 = fromArray(FLOATS, sums, at + 4 * LANES);
    FloatVector sum5 = fromArray(FLOATS, sums, at + 5 * LANES);
    FloatVector sum6 = fromArray(FLOATS, sums, at + 6 * LANES);
    FloatVector sum7 = fromArray(FLOATS, sums, at + 7 * LANES);
    for (int i = from; i < from + count; i++) {
      int k = terms[i] & 0xFF;
      FloatVector factor = broadcast(FLOATS, factors[from + k]);
      int row = top + k * PANEL;
      sum0 = factor.fma(fromArray(FLOATS, panel, row), sum0);
      sum1 = factor.fma(fromArray(FLOATS, panel, row + LANES), sum1);
      sum2 = factor.fma(fromArray(FLOATS, panel, row + 2 * LANES), sum2);
      sum3 = factor.fma(fromArray(FLOATS, panel, row + 3 * LANES), sum3);
      sum4 = factor.fma(fromArray(FLOATS, panel, row + 4 * LANES), sum4);
      sum5 = factor.fma(fromArray(FLOATS, panel, row + 5 * LANES), sum5);
      sum6 = factor.fma(fromArray(FLOATS, panel, row + 6 * LANES), sum6);
      sum7 = factor.fma(fromArray(FLOATS, panel, row + 7 * LANES), sum7);
    }
    sum0.intoArray(sums, at);
    sum1.intoArray(sums, at + LANES);
    sum2.intoArray(sums, at + 2 * LANES);
    sum3.intoArray(sums, at + 3 * LANES);
    sum4.intoArray(sums, at + 4 * LANES);
    sum5.intoArray(sums, at + 5 * LANES);
    sum6.intoArray(sums, at + 6 * LANES);
    sum7.intoArray(sums, at + 7 * LANES);
  }

  /** The same for binary states, with the same bits, and a tenth faster. */
  static void addRows(
      byte[] terms, int from, int count, float[] panel, int top, float[] sums, int at) {
    FloatVector sum0 = fromArray(FLOATS, sums, at);
    FloatVector sum1 = fromArray(FLOATS, sums, at + LANES);
    FloatVector sum2 = fromArray(FLOATS, sums, at + 2 * LANES);
    FloatVector sum3 = fromArray(FLOATS, sums, at + 3 * LANES);
    FloatVector sum4 = fromArray(FLOATS, sums, at + 4 * LANES);
    FloatVector sum5 = fromArray(FLOATS, sums, at + 5 * LANES);
    FloatVector sum6 = fromArray(FLOATS, sums, at + 6 * LANES);
    FloatVector sum7 = fromArray(FLOATS, sums, at + 7 * LANES);
    for (int i = from; i < from + count; i++) {
      int row = top + (terms[i] & 0xFF) * PANEL;
      sum0 = sum0.add(fromArray(FLOATS, panel, row));
      sum1 = sum1.add(fromArray(FLOATS, panel, row + LANES));
      sum2 = sum2.add(fromArray(FLOATS, panel, row + 2 * LANES));
      sum3 = sum3.add(fromArray(FLOATS, panel, row + 3 * LANES));
      sum4 = sum4.add(fromArray(FLOATS, panel, row + 4 * LANES));
      sum5 = sum5.add(fromArray(FLOATS, panel, row + 5 * LANES));
      sum6 = sum6.add(fromArray(FLOATS, panel, row + 6 * LANES));
      sum7 = sum7.add(fromArray(FLOATS, panel, row + 7 * LANES));
    }
    sum0.intoArray(sums, at);
    sum1.intoArray(sums, at + LANES);
    sum2.intoArray(sums, at + 2 * LANES);
    sum3.intoArray(sums, at + 3 * LANES);
    sum4.intoArray(sums, at + 4 * LANES);
    sum5.intoArray(sums, at + 5 * LANES);
    sum6.intoArray(sums, at + 6 * LANES);
    sum7.intoArray(sums, at + 7 * LANES);
  }

  static boolean isBinary(float[] values) {
    IntVector stray = IntVector.zero(INTS);
    for (int i = 0; i < values.length; i += LANES) {
      IntVector bits = fromArray(FLOATS, values, i).reinterpretAsInts();
      stray = stray.or(bits.min(bits.lanewise(VectorOperators.XOR, Float.floatToRawIntBits(1))));
    }
    return stray.reduceLanes(VectorOperators.OR) == 0;
  }
}
