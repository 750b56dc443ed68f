package org.deepboltzmann.jobs;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/**
 * Turns NORB's stereo pairs into standardised Gaussian units. A 96×96 image is first foveated to
 * 4,488 values (Salakhutdinov and Hinton 2009): the central 64×64 is kept, and rings of width 8, 4,
 * 2 and 2, from the outside in, are averaged in squares of that width.
 */
final class NorbPixels {
  private static final int SIDE = 96;

  /** For each pixel, the unit that it adds to. */
  private final int[] targets;

  private final Units units;
  private final double[] means;
  private final double[] scales;

  /** Takes each unit's mean and deviation from the training rows. */
  NorbPixels(Rows training) {
    int pixels = training.units().count();
    this.targets = pixels == 2 * SIDE * SIDE ? fovea() : IntStream.range(0, pixels).toArray();
    int count = Arrays.stream(targets).max().orElseThrow() + 1;
    this.units = new Units(List.of(new Units.Segment(Units.Kind.GAUSSIAN, 0, count)));
    this.means = new double[count];
    this.scales = new double[count];
    double[] squares = new double[count];
    for (int row = 0; row < training.count(); row++) {
      double[] sums = sums(training, row);
      for (int unit = 0; unit < count; unit++) {
        means[unit] += sums[unit] / training.count();
        squares[unit] += sums[unit] * sums[unit] / training.count();
      }
    }
    for (int unit = 0; unit < count; unit++) {
      double variance = squares[unit] - means[unit] * means[unit];
      scales[unit] = variance > 1e-9 ? 1 / Math.sqrt(variance) : 1;
    }
  }

  Units units() {
    return units;
  }

  boolean foveated() {
    return units.count() < targets.length;
  }

  /** A view, since the values as floats would take four times the images' memory. */
  Rows of(Rows images) {
    return new Rows() {
      @Override
      public int count() {
        return images.count();
      }

      @Override
      public Units units() {
        return units;
      }

      @Override
      public Precision precision() {
        return Precision.FLOAT;
      }

      @Override
      public boolean hasMissing() {
        return images.hasMissing();
      }

      @Override
      public void read(int row, float[] into, int offset) {
        double[] sums = sums(images, row);
        for (int unit = 0; unit < sums.length; unit++) {
          into[offset + unit] = (float) ((sums[unit] - means[unit]) * scales[unit]);
        }
      }
    };
  }

  /** Standardising makes a square's sum and its average the same. */
  private double[] sums(Rows images, int row) {
    float[] pixels = new float[targets.length];
    images.read(row, pixels, 0);
    double[] sums = new double[means.length];
    for (int pixel = 0; pixel < pixels.length; pixel++) {
      sums[targets[pixel]] += pixels[pixel];
    }
    return sums;
  }

  /** Squares are numbered in the order of their top left pixels. */
  static int[] fovea() {
    Map<Integer, Integer> squares = new HashMap<>();
    int[] targets = new int[2 * SIDE * SIDE];
    for (int pixel = 0; pixel < targets.length; pixel++) {
      int y = pixel / SIDE % SIDE;
      int x = pixel % SIDE;
      int inset = Math.min(Math.min(x, SIDE - 1 - x), Math.min(y, SIDE - 1 - y));
      int width = inset < 8 ? 8 : inset < 12 ? 4 : inset < 16 ? 2 : 1;
      int corner = pixel - y % width * SIDE - x % width;
      squares.putIfAbsent(corner, squares.size());
      targets[pixel] = squares.getOrDefault(corner, 0);
    }
    return targets;
  }
}
