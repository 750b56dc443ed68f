package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleBiFunction;

/**
 * Minimises a smooth convex function by limited-memory BFGS (Liu and Nocedal 1989). Commons Math's
 * conjugate gradients search each line exactly, which takes many times the evaluations.
 */
final class Lbfgs {
  private static final int MEMORY = 10;
  private static final int MOST_STEPS = 200;
  private static final double SHORTEST_STRIDE = 1e-9;

  /** A step, the change that it made in the gradient, and their dot product. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Pair(double[] step, double[] change, double curvature) {}

  private final double[] diagonal;
  private final List<Pair> pairs = new ArrayList<>();

  /** Takes the rough diagonal of the Hessian. */
  Lbfgs(double[] diagonal) {
    this.diagonal = diagonal;
  }

  /**
   * The minimum, once the fall that a step promises is below the tolerance.
   *
   * @param function gives the value at its first argument, and puts the gradient in its second
   */
  double[] minimise(
      ToDoubleBiFunction<double[], double[]> function, double[] start, double tolerance) {
    double[] point = start;
    double[] gradient = new double[point.length];
    double value = function.applyAsDouble(point, gradient);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
      double[] newton = solve(gradient);
      double promised = dot(newton, gradient);
      if (!(promised > tolerance)) {
        break;
      }
      double[] next;
      double[] slope = new double[point.length];
      double reached;
      double stride = 2;
      do {
        stride /= 2;
        next = sum(point, -stride, newton);
        reached = function.applyAsDouble(next, slope);
      } while (!(reached <= value - 1e-4 * stride * promised) && stride > SHORTEST_STRIDE);
      if (!(reached < value)) {
        break;
      }
      remember(sum(next, -1, point), sum(slope, -1, gradient));
      point = next;
      gradient = slope;
      value = reached;
    }
    return point;
  }

  private void remember(double[] step, double[] change) {
    double curvature = dot(step, change);
    if (curvature > 0) {
      pairs.add(new Pair(step, change, curvature));
      pairs.subList(0, Math.max(0, pairs.size() - MEMORY)).clear();
    }
  }

  /** The inverse Hessian times a vector, by the two-loop recursion. */
  private double[] solve(double[] vector) {
    double[] rest = vector;
    double[] shares = new double[pairs.size()];
    for (int i = pairs.size() - 1; i >= 0; i--) {
      Pair pair = pairs.get(i);
      shares[i] = dot(pair.step(), rest) / pair.curvature();
      rest = sum(rest, -shares[i], pair.change());
    }
    Pair last = pairs.isEmpty() ? null : pairs.get(pairs.size() - 1);
    double scale = last == null ? 1 : last.curvature() / dot(last.change(), over(last.change(), 1));
    double[] solution = over(rest, scale);
    for (int i = 0; i < pairs.size(); i++) {
      Pair pair = pairs.get(i);
      double share = shares[i] - dot(pair.change(), solution) / pair.curvature();
      solution = sum(solution, share, pair.step());
    }
    return solution;
  }

  private double[] over(double[] vector, double scale) {
    double[] result = new double[vector.length];
    Arrays.setAll(result, i -> scale * vector[i] / diagonal[i]);
    return result;
  }

  private static double[] sum(double[] start, double scale, double[] direction) {
    double[] result = new double[start.length];
    for (int i = 0; i < result.length; i++) {
      result[i] = start[i] + scale * direction[i];
    }
    return result;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
