package org.deepboltzmann.internal.infer;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.deepboltzmann.model.Rows;

/**
 * Gives equal rows equal answers, which noise and rounding would not: a row that comes again takes
 * the answer that it had first, which is the mean over its repeats in that block. Only such rows'
 * answers are kept, and only until they last occur.
 */
public final class Repeats {
  private final long[] fingerprints;
  private final Map<Long, Integer> due = new HashMap<>();
  private final Map<Long, float[]> answers = new HashMap<>();

  public Repeats(Rows rows) {
    float[] values = new float[rows.units().count()];
    fingerprints = new long[rows.count()];
    for (int row = 0; row < fingerprints.length; row++) {
      rows.read(row, values, 0);
      fingerprints[row] = fingerprint(values, 0, values.length);
    }
    long[] sorted = fingerprints.clone();
    Arrays.sort(sorted);
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        due.merge(sorted[i], 1, Integer::sum);
      }
    }
  }

  /** 64 bits that tell distinct rows apart. */
  public static long fingerprint(float[] values, int start, int count) {
    long hash = 0;
    for (int i = start; i < start + count; i++) {
      hash = (hash + Float.floatToIntBits(values[i] + 0f) + 1) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    return hash;
  }

  /** For each of these rows, a random stream that depends on its values alone. */
  public int[] streams(int firstRow, int count) {
    return IntStream.range(firstRow, firstRow + count)
        .map(row -> Long.hashCode(fingerprints[row]))
        .toArray();
  }

  /** Takes the row-major answers of the next rows, and overwrites those that are repeats. */
  public float[] settle(int firstRow, float[] block, int width) {
    for (int at = 0; at < block.length; at += width) {
      long key = fingerprints[firstRow + at / width];
      float[] first = answers.get(key);
      if (first != null) {
        System.arraycopy(first, 0, block, at, width);
        if (due.merge(key, -1, Integer::sum) == 0) {
          answers.remove(key);
        }
      } else if (due.containsKey(key)) {
        float[] mean = mean(firstRow, block, width, key);
        System.arraycopy(mean, 0, block, at, width);
        answers.put(key, mean);
      }
    }
    return block;
  }

  private float[] mean(int firstRow, float[] block, int width, long key) {
    int[] equal =
        IntStream.range(0, block.length / width)
            .filter(row -> fingerprints[firstRow + row] == key)
            .toArray();
    float[] mean = new float[width];
    for (int cell = 0; cell < width; cell++) {
      double sum = 0;
      for (int row : equal) {
        sum += block[row * width + cell];
      }
      mean[cell] = (float) (sum / equal.length);
    }
    return mean;
  }
}
