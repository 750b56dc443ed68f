package org.deepboltzmann.eval;

import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;

/**
 * A summary of importance weights, computed from their logarithms.
 *
 * @param logMean the log of the mean weight
 * @param relativeError the mean's standard error, as a share of the mean
 * @param effective (Σw)² / Σw²: how many chains carry the weight
 * @param spread the standard deviation of the log-weights
 */
record LogWeights(double logMean, double relativeError, double effective, double spread) {
  static LogWeights of(double[] logWeights) {
    int count = logWeights.length;
    double logMean = logSumExp(logWeights) - Math.log(count);
    double[] relative = Arrays.stream(logWeights).map(w -> Math.exp(w - logMean)).toArray();
    return new LogWeights(
        logMean,
        Math.sqrt(StatUtils.variance(relative) / count),
        (double) count * count / StatUtils.sumSq(relative),
        Math.sqrt(StatUtils.variance(logWeights)));
  }

  static double logSumExp(double[] values) {
    double largest = Arrays.stream(values).max().orElseThrow();
    return largest + Math.log(Arrays.stream(values).map(v -> Math.exp(v - largest)).sum());
  }
}
