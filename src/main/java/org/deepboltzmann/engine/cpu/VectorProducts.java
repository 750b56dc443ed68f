package org.deepboltzmann.engine.cpu;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.deepboltzmann.engine.cpu.Lanes.DEPTH;
import static org.deepboltzmann.engine.cpu.Lanes.LANES;
import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.VectorKernels.FLOATS;

import jdk.incubator.vector.FloatVector;

/** The two product kernels. Each running sum is a local variable, so that it is a register. */
final class VectorProducts {
  private VectorProducts() {}

  /** Five rows by two vectors: ten sums, which leaves AVX2 room for the operands. */
  static void addDense(
      float[] strip, int from, int depth, float[] panel, int top, float[] sums, int at) {
    FloatVector left0 = fromArray(FLOATS, sums, at);
    FloatVector right0 = fromArray(FLOATS, sums, at + LANES);
    FloatVector left1 = fromArray(FLOATS, sums, at + PANEL);
    FloatVector right1 = fromArray(FLOATS, sums, at + PANEL + LANES);
    FloatVector left2 = fromArray(FLOATS, sums, at + 2 * PANEL);
    FloatVector right2 = fromArray(FLOATS, sums, at + 2 * PANEL + LANES);
    FloatVector left3 = fromArray(FLOATS, sums, at + 3 * PANEL);
    FloatVector right3 = fromArray(FLOATS, sums, at + 3 * PANEL + LANES);
    FloatVector left4 = fromArray(FLOATS, sums, at + 4 * PANEL);
    FloatVector right4 = fromArray(FLOATS, sums, at + 4 * PANEL + LANES);
    for (int k = 0; k < depth; k++) {
      FloatVector left = fromArray(FLOATS, panel, top + k * PANEL);
      FloatVector right = fromArray(FLOATS, panel, top + k * PANEL + LANES);
      FloatVector factor = broadcast(FLOATS, strip[from + k]);
      left0 = left.fma(factor, left0);
      right0 = right.fma(factor, right0);
      factor = broadcast(FLOATS, strip[from + k + DEPTH]);
      left1 = left.fma(factor, left1);
      right1 = right.fma(factor, right1);
      factor = broadcast(FLOATS, strip[from + k + 2 * DEPTH]);
      left2 = left.fma(factor, left2);
      right2 = right.fma(factor, right2);
      factor = broadcast(FLOATS, strip[from + k + 3 * DEPTH]);
      left3 = left.fma(factor, left3);
      right3 = right.fma(factor, right3);
      factor = broadcast(FLOATS, strip[from + k + 4 * DEPTH]);
      left4 = left.fma(factor, left4);
      right4 = right.fma(factor, right4);
    }
    left0.intoArray(sums, at);
    right0.intoArray(sums, at + LANES);
    left1.intoArray(sums, at + PANEL);
    right1.intoArray(sums, at + PANEL + LANES);
    left2.intoArray(sums, at + 2 * PANEL);
    right2.intoArray(sums, at + 2 * PANEL + LANES);
    left3.intoArray(sums, at + 3 * PANEL);
    right3.intoArray(sums, at + 3 * PANEL + LANES);
    left4.intoArray(sums, at + 4 * PANEL);
    right4.intoArray(sums, at + 4 * PANEL + LANES);
  }

  /** One row by a whole panel. */
  static void addSparse(
      float[] factors, int[] rows, int from, int to, float[] panel, int top, float[] sums, int at) {
    FloatVector sum0 = fromArray(FLOATS, sums, at);
    FloatVector sum1 = fromArray(FLOATS, sums, at + LANES);
    FloatVector sum2 = fromArray(FLOATS, sums, at + 2 * LANES);
    FloatVector sum3 = fromArray(FLOATS, sums, at + 3 * LANES);
    FloatVector sum4 = fromArray(FLOATS, sums, at + 4 * LANES);
    FloatVector sum5 = fromArray(FLOATS, sums, at + 5 * LANES);
    FloatVector sum6 = fromArray(FLOATS, sums, at + 6 * LANES);
    FloatVector sum7 = fromArray(FLOATS, sums, at + 7 * LANES);
    for (int k = from; k < to; k++) {
      FloatVector factor = broadcast(FLOATS, factors[k]);
      int row = top + rows[k] * PANEL;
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
}
