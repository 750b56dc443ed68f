package org.deepboltzmann.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.deepboltzmann.model.RunFailedException;
import org.jspecify.annotations.Nullable;

/**
 * The log of a model's partition function, and how far to trust it.
 *
 * @param low log(Ẑ − 3 standard errors), which is undefined when that is not positive
 * @param high log(Ẑ + 3 standard errors)
 * @param reverse the estimate from annealing backwards, if that was run
 * @param effectiveChains how many of the forward chains carry the weight; 0 for an exact sum
 */
public record Partition(
    double logZ,
    OptionalDouble low,
    double high,
    OptionalDouble reverse,
    double effectiveChains,
    List<String> warnings) {
  private static final double MAX_GAP = 1;
  private static final double MIN_EFFECTIVE_SHARE = 0.1;
  private static final double MAX_REVERSE_SPREAD = 3;

  public Partition {
    warnings = List.copyOf(warnings);
    if (!Double.isFinite(logZ + high + reverse.orElse(0))) {
      throw new RunFailedException("log Z overflowed: the model's weights are too large.");
    }
  }

  static Partition exact(double logZ) {
    return new Partition(logZ, OptionalDouble.of(logZ), logZ, OptionalDouble.empty(), 0, List.of());
  }

  static Partition annealed(double logZ0, double[] forward, double @Nullable [] backward) {
    LogWeights weights = LogWeights.of(forward);
    double logZ = logZ0 + weights.logMean();
    double margin = 3 * weights.relativeError();
    List<String> warnings = new ArrayList<>();
    // One chain's weight alone gives 1, so that few chains in all are never enough.
    if (weights.effective() < Math.max(3, MIN_EFFECTIVE_SHARE * forward.length)) {
      warnings.add(
          format(
              "Only %.1f of %d chains carry the weight, so log Z is probably too low and the"
                  + " log-probability too high: use more chains and temperatures.",
              weights.effective(), forward.length));
    }
    OptionalDouble reverse = OptionalDouble.empty();
    if (backward != null) {
      LogWeights back = LogWeights.of(backward);
      reverse = OptionalDouble.of(logZ0 - back.logMean());
      warnings.addAll(disagreements(logZ, reverse.getAsDouble(), back.spread()));
    }
    OptionalDouble low =
        margin < 1 ? OptionalDouble.of(logZ + Math.log1p(-margin)) : OptionalDouble.empty();
    return new Partition(
        logZ, low, logZ + Math.log1p(margin), reverse, weights.effective(), warnings);
  }

  private static List<String> disagreements(double forward, double reverse, double spread) {
    List<String> warnings = new ArrayList<>();
    if (Math.abs(reverse - forward) > MAX_GAP) {
      warnings.add(
          format(
              "Annealing forwards gives log Z = %.2f and backwards %.2f, so the result cannot be"
                  + " trusted: use more temperatures.",
              forward, reverse));
    }
    if (spread > MAX_REVERSE_SPREAD) {
      warnings.add(
          format(
              "The backward chains disagree among themselves by %.1f nats, as they do when they sit"
                  + " in different modes, so the result cannot be trusted.",
              spread));
    }
    return warnings;
  }

  static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
