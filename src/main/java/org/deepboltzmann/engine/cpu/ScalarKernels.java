package org.deepboltzmann.engine.cpu;

import static org.deepboltzmann.engine.cpu.Lanes.DEPTH;
import static org.deepboltzmann.engine.cpu.Lanes.LANES;
import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.Lanes.STRIP;

import org.deepboltzmann.engine.spi.Parameter;
import org.deepboltzmann.engine.spi.Philox;

/** The kernels as plain loops, for a Java without the Vector API or a processor without FMA. */
final class ScalarKernels implements Kernels {
  @Override
  public boolean mark(float[] panel, int from, int rows, float cutoff, long[] bits, int at) {
    boolean binary = true;
    for (int i = 0; i < rows * PANEL; i++) {
      int cell = at + i / PANEL * DEPTH + i % PANEL;
      float value = panel[from + i];
      bits[cell / Long.SIZE] |= Math.abs(value) < cutoff ? 0 : 1L << cell;
      binary &= value == 0 || value == 1;
    }
    return binary;
  }

  @Override
  public void pack(float[] panel, int from, int rows, float cutoff, float[] strip, int at) {
    for (int i = 0; i < rows * PANEL; i++) {
      float value = panel[from + i];
      strip[at + i / PANEL * DEPTH + i % PANEL] = Math.abs(value) < cutoff ? 0 : value;
    }
  }

  @Override
  public void takeChanges(
      float[] values, float[] before, int at, float least, float[] changes, int count) {
    for (int i = 0; i < count; i++) {
      changes[i] = values[at + i] - before[at + i];
      before[at + i] = Math.abs(changes[i]) < least ? before[at + i] : values[at + i];
    }
  }

  @Override
  public void addDense(
      float[] strip, int depth, float[] panel, int top, int width, float[] sums, int at, int turn) {
    for (int row = 0; row < STRIP; row++) {
      for (int k = 0; k < depth; k++) {
        addScaled(sums, at + row * PANEL, strip[row * DEPTH + k], panel, top + k * PANEL, width);
      }
    }
  }

  @Override
  public void addSparse(
      long terms, float[] factors, int first, float[] panel, int top, float[] sums, int at) {
    for (long rest = terms; rest != 0; rest &= rest - 1) {
      int k = Long.numberOfTrailingZeros(rest);
      addScaled(sums, at, factors[first + k], panel, top + k * PANEL, PANEL);
    }
  }

  @Override
  public void addRows(long terms, float[] panel, int top, int width, float[] sums, int at) {
    for (long rest = terms; rest != 0; rest &= rest - 1) {
      addScaled(sums, at, 1, panel, top + Long.numberOfTrailingZeros(rest) * PANEL, width);
    }
  }

  @Override
  public void addListed(
      int[] offsets, int from, int to, float[] panel, int top, int width, float[] sums, int at) {
    for (int i = from; i < to; i++) {
      addScaled(sums, at, 1, panel, top + offsets[i], width);
    }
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
    for (int i = 0; i < count; i++) {
      into[i] = scale * values[from + i] + rowScale * row[at + i % PANEL];
    }
  }

  @Override
  public void temper(float[] inputs, float[] base, int at, float beta, float[] slopes, int count) {
    for (int i = 0; i < count; i++) {
      slopes[i] = inputs[i] - base[at + i];
      inputs[i] = base[at + i] + beta * slopes[i];
    }
  }

  @Override
  public void dotRows(float[] tile, int rows, float[] row, int from, double[] into, int at) {
    for (int r = 0; r < rows; r++) {
      double sum = 0;
      for (int i = 0; i < PANEL; i++) {
        sum += (double) tile[r * PANEL + i] * row[from + i];
      }
      into[at + r] = sum;
    }
  }

  @Override
  public boolean isFinite(float[] values, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (!Float.isFinite(values[from + i])) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void logistic(float[] inputs, float[] into, int count) {
    for (int i = 0; i < count; i++) {
      into[i] = (float) (1 / (1 + StrictMath.exp(Math.min(-inputs[i], SATURATION))));
    }
  }

  @Override
  public void softplusGain(float[] inputs, float[] means, float stride, float[] slopes, int count) {
    for (int i = 0; i < count; i++) {
      slopes[i] = (float) (softplus(inputs[i]) - softplus(inputs[i] - (double) stride * slopes[i]));
    }
  }

  @Override
  public void philox(Noise noise, int block, Tile tile, int width, int[][] planes, int[] words) {
    for (int r = 0; r < tile.rows(); r++) {
      int row = noise.stream(tile.firstRow() + r);
      for (int i = 0; i < width; i++) {
        words[r * PANEL + i] =
            Philox.word(noise.seed(), block + i / 4, row, noise.step(), noise.site(), i % 4);
      }
    }
  }

  @Override
  public void philoxOfUnits(
      Noise noise, int[] units, int from, int count, int firstRow, int[][] planes, int[] words) {
    for (int i = from * LANES; i < (from + count) * LANES; i++) {
      int unit = units[i / LANES];
      int row = noise.stream(firstRow + i % LANES);
      words[i] = Philox.word(noise.seed(), unit / 4, row, noise.step(), noise.site(), unit % 4);
    }
  }

  @Override
  public void softmax(float[] inputs, int[] starts, float[] into) {
    for (int cell = 0; cell < (starts.length - 1) * LANES; cell++) {
      int from = starts[cell / LANES] * LANES + cell % LANES;
      int to = starts[cell / LANES + 1] * LANES;
      float largest = Float.NEGATIVE_INFINITY;
      for (int i = from; i < to; i += LANES) {
        largest = Math.max(largest, inputs[i]);
      }
      float total = 0;
      for (int i = from; i < to; i += LANES) {
        into[i] = (float) StrictMath.exp(Math.max(inputs[i] - largest, -SATURATION));
        total += into[i];
      }
      for (int i = from; i < to; i += LANES) {
        into[i] /= total;
      }
    }
  }

  @Override
  public void choose(float[] probabilities, int[] starts, int[] words) {
    for (int cell = 0; cell < (starts.length - 1) * LANES; cell++) {
      int slot = starts[cell / LANES];
      float rest = uniform(words[cell]) - probabilities[slot * LANES + cell % LANES];
      while (rest >= 0 && slot < starts[cell / LANES + 1] - 1) {
        slot++;
        rest -= probabilities[slot * LANES + cell % LANES];
      }
      words[cell] = slot;
    }
  }

  @Override
  public void meanExpm1(
      float[] probabilities, int[] starts, float scale, float[] values, float[] into) {
    for (int cell = 0; cell < (starts.length - 1) * LANES; cell++) {
      double mean = 0;
      for (int slot = starts[cell / LANES]; slot < starts[cell / LANES + 1]; slot++) {
        int i = slot * LANES + cell % LANES;
        float x = scale * values[i];
        mean += Math.abs(x) > LONGEST_STEP ? Double.NaN : probabilities[i] * StrictMath.expm1(x);
      }
      into[cell] = (float) mean;
    }
  }

  @Override
  public void copyUnmasked(float[] values, float[] mask, float[] cells, int at, int count) {
    for (int i = 0; i < count; i++) {
      cells[at + i] = mask[at + i] == 0 ? values[i] : cells[at + i];
    }
  }

  @Override
  public void bernoulli(int[] words, float[] probabilities, float[] into, int count) {
    for (int i = 0; i < count; i++) {
      into[i] = uniform(words[i]) < probabilities[i] ? 1 : 0;
    }
  }

  @Override
  public void normal(int[] radii, int[] angles, float[] into, int count) {
    for (int i = 0; i < count; i++) {
      double radius = Math.sqrt(-2 * StrictMath.log(1 - uniform(radii[i])));
      into[i] = (float) (radius * StrictMath.cos(2 * Math.PI * uniform(angles[i])));
    }
  }

  @Override
  public void contrast(float[] data, float dataScale, float[] model, float modelScale, int count) {
    for (int i = 0; i < count; i++) {
      data[i] = dataScale * data[i] - modelScale * model[i];
    }
  }

  @Override
  public void subtractOuter(
      float[] tile, int rows, float[] column, int top, float[] row, int from) {
    for (int r = 0; r < rows; r++) {
      addScaled(tile, r * PANEL, -column[top + r], row, from, PANEL);
    }
  }

  @Override
  public void addScaled(float[] values, int at, float scale, float[] others, int from, int count) {
    for (int i = 0; i < count; i++) {
      values[at + i] += scale * others[from + i];
    }
  }

  @Override
  public void accelerate(
      float[] velocity, int at, float keep, float gain, float[] gradient, int count) {
    for (int i = 0; i < count; i++) {
      velocity[at + i] = flush(keep * velocity[at + i] + gain * gradient[i]);
      gradient[i] = velocity[at + i];
    }
  }

  @Override
  public void adam(
      float[] velocity, float[] variance, int at, float keep, float[] gradient, int count) {
    for (int i = 0; i < count; i++) {
      float g = gradient[i];
      float v = flush(keep * velocity[at + i] + (1 - keep) * g);
      float s = flush(variance[at + i] + Parameter.VARIANCE_RATE * (g * g - variance[at + i]));
      velocity[at + i] = v;
      variance[at + i] = s;
      gradient[i] = v / ((float) Math.sqrt(s) + Parameter.EPSILON);
    }
  }

  @Override
  public void follow(float[] average, float[] values, int at, float share, int count) {
    for (int i = at; i < at + count; i++) {
      average[i] += share * (values[i] - average[i]);
    }
  }

  private static double softplus(double t) {
    return Math.max(t, 0) + StrictMath.log1p(StrictMath.exp(-Math.abs(t)));
  }

  private static float uniform(int word) {
    return (word >>> 8) * 0x1p-24f;
  }

  private static float flush(float value) {
    return Math.abs(value) < VANISHING ? 0 : value;
  }
}
