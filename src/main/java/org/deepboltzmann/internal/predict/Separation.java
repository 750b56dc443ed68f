package org.deepboltzmann.internal.predict;

import java.util.Arrays;
import org.deepboltzmann.internal.infer.Points;

/** How far apart the labels lie among the features. */
public final class Separation {
  private static final int ROWS = 600;

  private Separation() {}

  /**
   * The median distance from an example to the nearest that has another label; 0 if none has.
   *
   * @param order examples, of which the first few are used
   */
  public static double of(Examples examples, Answers answers, int[] order) {
    float[][] points = new float[Math.min(ROWS, order.length)][examples.units().count()];
    double[] nearest = new double[points.length];
    Arrays.fill(nearest, Double.POSITIVE_INFINITY);
    for (int i = 0; i < points.length; i++) {
      examples.read(order[i], points[i], 0);
      for (int j = 0; j < i; j++) {
        if (answers.values()[order[i]] != answers.values()[order[j]]) {
          double distance = Points.distance(points[i], points[j]);
          nearest[i] = Math.min(nearest[i], distance);
          nearest[j] = Math.min(nearest[j], distance);
        }
      }
    }
    Arrays.sort(nearest);
    double median = nearest[nearest.length / 2];
    return Double.isFinite(median) ? Math.sqrt(median) : 0;
  }
}
