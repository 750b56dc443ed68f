package org.deepboltzmann.engine.cpu;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static org.deepboltzmann.engine.cpu.Lanes.DEPTH;
import static org.deepboltzmann.engine.cpu.Lanes.LANES;
import static org.deepboltzmann.engine.cpu.Lanes.PANEL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;
import org.deepboltzmann.engine.Parameter;

/** The kernels on the Vector API. */
final class VectorKernels implements Kernels {
  static final VectorSpecies<Float> FLOATS =
      VectorSpecies.of(float.class, VectorShape.forBitSize(Lanes.BITS));
  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);

  @Override
  public void pack(
      float[] panel, int from, int rows, float cutoff, float[] strip, int at, int[] bits) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < PANEL; column += Integer.SIZE) {
        int cell = at + row * DEPTH + column;
        bits[cell / Integer.SIZE] =
            VectorProducts.pack(panel, from + row * PANEL + column, cutoff, strip, cell);
      }
    }
  }

  @Override
  public void addDense(
      float[] strip, int depth, float[] panel, int top, int width, float[] sums, int at) {
    for (int column = 0; column < width; column += 2 * LANES) {
      VectorProducts.addDense(strip, depth, panel, top + column, sums, at + column);
    }
  }

  @Override
  public void addSparse(
      float[] factors,
      byte[] terms,
      int from,
      int count,
      float[] panel,
      int top,
      float[] sums,
      int at) {
    VectorProducts.addSparse(factors, terms, from, count, panel, top, sums, at);
  }

  @Override
  public void affine(
      float[] values,
      int from,
      float scale,
      float[] row,
      int at,
      float rowScale,
      float[] into,
      int count) {
    FloatVector factor = broadcast(FLOATS, scale);
    for (int i = 0; i < count; i += LANES) {
      FloatVector shift = fromArray(FLOATS, row, at + (i & (PANEL - 1))).mul(rowScale);
      fromArray(FLOATS, values, from + i).fma(factor, shift).intoArray(into, i);
    }
  }

  @Override
  public void dotRows(float[] tile, int rows, float[] row, int from, double[] into, int at) {
    float[] lanes = new float[LANES];
    for (int r = 0; r < rows; r++) {
      FloatVector sums = FloatVector.zero(FLOATS);
      for (int i = 0; i < PANEL; i += LANES) {
        sums = fromArray(FLOATS, tile, r * PANEL + i).fma(fromArray(FLOATS, row, from + i), sums);
      }
      sums.intoArray(lanes, 0); // reduceLanes adds in no fixed order.
      double sum = 0;
      for (int lane = 0; lane < LANES; lane += 2) {
        sum += lanes[lane] + lanes[lane + 1];
      }
      into[at + r] = sum;
    }
  }

  @Override
  public boolean isFinite(float[] values, int from, int count) {
    IntVector largest = IntVector.zero(INTS);
    for (int i = 0; i < count; i += LANES) {
      largest = largest.max(fromArray(FLOATS, values, from + i).abs().reinterpretAsInts());
    }
    return Float.isFinite(Float.intBitsToFloat(largest.reduceLanes(VectorOperators.MAX)));
  }

  @Override
  public void logistic(float[] inputs, float[] into, int count) {
    VectorFunctions.logistic(inputs, into, count);
  }

  @Override
  public void softplusGain(float[] inputs, float[] means, float stride, float[] slopes, int count) {
    VectorFunctions.softplusGain(inputs, means, stride, slopes, count);
  }

  @Override
  public void philox(Noise noise, int block, int firstRow, int rows, int[] planes, int[] words) {
    VectorPhilox.fill(noise, block, firstRow, rows, planes, words);
  }

  @Override
  public void bernoulli(int[] words, float[] probabilities, float[] into, int count) {
    FloatVector zero = FloatVector.zero(FLOATS);
    for (int i = 0; i < count; i += LANES) {
      IntVector word = IntVector.fromArray(INTS, words, i).lanewise(VectorOperators.LSHR, 8);
      FloatVector uniform = ((FloatVector) word.convert(VectorOperators.I2F, 0)).mul(0x1p-24f);
      zero.blend(1f, uniform.lt(fromArray(FLOATS, probabilities, i))).intoArray(into, i);
    }
  }

  @Override
  public void normal(int[] radii, int[] angles, float[] into, int count) {
    VectorFunctions.normal(radii, angles, into, count);
  }

  @Override
  public void contrast(float[] data, float dataScale, float[] model, float modelScale, int count) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector negative = fromArray(FLOATS, model, i).mul(modelScale);
      fromArray(FLOATS, data, i).mul(dataScale).sub(negative).intoArray(data, i);
    }
  }

  @Override
  public void subtractOuter(
      float[] tile, int rows, float[] column, int top, float[] row, int from) {
    for (int r = 0; r < rows; r++) {
      FloatVector factor = broadcast(FLOATS, -column[top + r]);
      for (int i = 0; i < PANEL; i += LANES) {
        FloatVector cells = fromArray(FLOATS, tile, r * PANEL + i);
        fromArray(FLOATS, row, from + i).fma(factor, cells).intoArray(tile, r * PANEL + i);
      }
    }
  }

  @Override
  public void addScaled(float[] values, int at, float scale, float[] others, int from, int count) {
    FloatVector factor = broadcast(FLOATS, scale);
    for (int i = 0; i < count; i += LANES) {
      FloatVector old = fromArray(FLOATS, values, at + i);
      fromArray(FLOATS, others, from + i).fma(factor, old).intoArray(values, at + i);
    }
  }

  @Override
  public void accelerate(
      float[] velocity, int at, float keep, float gain, float[] gradient, int count) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector push = fromArray(FLOATS, gradient, i).mul(gain);
      FloatVector v = fromArray(FLOATS, velocity, at + i).fma(broadcast(FLOATS, keep), push);
      v = v.blend(0f, v.abs().lt(VANISHING));
      v.intoArray(velocity, at + i);
      v.intoArray(gradient, i);
    }
  }

  @Override
  public void adam(
      float[] velocity, float[] variance, int at, float keep, float[] gradient, int count) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector g = fromArray(FLOATS, gradient, i);
      FloatVector v = fromArray(FLOATS, velocity, at + i).mul(keep).add(g.mul(1 - keep));
      FloatVector s = fromArray(FLOATS, variance, at + i);
      s = g.mul(g).sub(s).fma(broadcast(FLOATS, Parameter.VARIANCE_RATE), s);
      v = v.blend(0f, v.abs().lt(VANISHING));
      s = s.blend(0f, s.lt(VANISHING));
      v.intoArray(velocity, at + i);
      s.intoArray(variance, at + i);
      v.div(s.sqrt().add(Parameter.EPSILON)).intoArray(gradient, i);
    }
  }

  @Override
  public void follow(float[] average, float[] values, int at, float share, int count) {
    FloatVector factor = broadcast(FLOATS, share);
    for (int i = 0; i < count; i += LANES) {
      FloatVector old = fromArray(FLOATS, average, at + i);
      fromArray(FLOATS, values, at + i).sub(old).fma(factor, old).intoArray(average, at + i);
    }
  }
}
