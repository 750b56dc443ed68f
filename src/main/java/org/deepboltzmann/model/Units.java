package org.deepboltzmann.model;

import java.util.List;

/**
 * The units of one layer, as contiguous segments of one kind each.
 *
 * @param segments in order, starting at unit 0, with no gaps
 */
public record Units(List<Segment> segments) {
  /** How a unit responds to its input t. */
  public enum Kind {
    /** 1 with probability σ(t), else 0. */
    BINARY,
    /** Normal, with mean t and variance 1. */
    GAUSSIAN,
    /** The whole segment is one group, in which exactly one unit is 1, with odds exp(t). */
    SOFTMAX
  }

  /** The units from {@code start} up to but not including {@code end}. */
  public record Segment(Kind kind, int start, int end) {}

  public Units {
    segments = List.copyOf(segments);
    int next = 0;
    for (Segment segment : segments) {
      if (segment.start() != next || segment.end() <= next) {
        throw new IllegalArgumentException(segment + " is empty or does not start at " + next);
      }
      next = segment.end();
    }
    if (next == 0) {
      throw new IllegalArgumentException("A layer needs at least one unit.");
    }
  }

  public static Units binary(int count) {
    return new Units(List.of(new Segment(Kind.BINARY, 0, count)));
  }

  public int count() {
    return segments.get(segments.size() - 1).end();
  }

  public boolean has(Kind kind) {
    return segments.stream().anyMatch(segment -> segment.kind() == kind);
  }

  /** Each unit's conditional mean, given its input. */
  public double[] means(double[] input) {
    double[] means = new double[input.length];
    for (Segment segment : segments) {
      double logSum = segment.kind() == Kind.SOFTMAX ? logSumExp(input, segment) : 0;
      for (int unit = segment.start(); unit < segment.end(); unit++) {
        means[unit] =
            switch (segment.kind()) {
              case BINARY -> 1 / (1 + Math.exp(-input[unit]));
              case GAUSSIAN -> input[unit];
              case SOFTMAX -> Math.exp(input[unit] - logSum);
            };
      }
    }
    return means;
  }

  /**
   * The inputs at which independent units have the given means, each first moved to {@code
   * keep·mean + floor} so that no probability is 0 or 1. Gaussian means are left as they are.
   */
  public float[] inputsFor(double[] means, double keep, double floor) {
    float[] inputs = new float[means.length];
    for (Segment segment : segments) {
      for (int unit = segment.start(); unit < segment.end(); unit++) {
        double p = keep * means[unit] + floor;
        inputs[unit] =
            (float)
                switch (segment.kind()) {
                  case BINARY -> Math.log(p / (1 - p));
                  case GAUSSIAN -> means[unit];
                  case SOFTMAX ->
                      Math.log(keep * means[unit] + 2 * floor / (segment.end() - segment.start()));
                };
      }
    }
    return inputs;
  }

  /** The layer summed out: log Σ exp(input·x − Σ v²/2 over Gaussian units), over all states x. */
  public double logSum(double[] input) {
    double sum = 0;
    for (Segment segment : segments) {
      sum +=
          switch (segment.kind()) {
            case BINARY -> softplusSum(input, segment);
            case GAUSSIAN -> gaussianSum(input, segment);
            case SOFTMAX -> logSumExp(input, segment);
          };
    }
    return sum;
  }

  /** Σ log(1 + exp t), with one logarithm for many factors, each of which is at most 2. */
  private static double softplusSum(double[] input, Segment segment) {
    double sum = 0;
    double product = 1;
    for (int unit = segment.start(); unit < segment.end(); unit++) {
      sum += Math.max(input[unit], 0);
      product *= 1 + Math.exp(-Math.abs(input[unit]));
      if (product > 1e300) {
        sum += Math.log(product);
        product = 1;
      }
    }
    return sum + Math.log(product);
  }

  private static double gaussianSum(double[] input, Segment segment) {
    double sum = 0;
    for (int unit = segment.start(); unit < segment.end(); unit++) {
      sum += (input[unit] * input[unit] + Math.log(2 * Math.PI)) / 2;
    }
    return sum;
  }

  private static double logSumExp(double[] input, Segment group) {
    double largest = Double.NEGATIVE_INFINITY;
    for (int unit = group.start(); unit < group.end(); unit++) {
      largest = Math.max(largest, input[unit]);
    }
    double sum = 0;
    for (int unit = group.start(); unit < group.end(); unit++) {
      sum += Math.exp(input[unit] - largest);
    }
    return largest + Math.log(sum);
  }
}
