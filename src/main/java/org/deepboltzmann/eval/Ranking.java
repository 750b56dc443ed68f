package org.deepboltzmann.eval;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Runs in order of merit. Only figures that have no warning take a rank, and only among those of
 * the same rows under the same encoding.
 */
public final class Ranking {
  /**
   * A model's mean log-probability of the rows that rank it.
   *
   * @param logProb for a deep model, {@link Likelihood#logProbTight}
   * @param warnings every reason to doubt it
   */
  public record Score(double logProb, Likelihood.Kind kind, Terms terms, List<String> warnings)
      implements Serializable {
    public Score {
      warnings = List.copyOf(warnings);
    }
  }

  /**
   * What a figure is the probability of. Two figures can be compared only if these are equal.
   *
   * @param digest of the encoding and the rows
   * @param columns how many there are of each kind, in words
   */
  public record Terms(String digest, int rows, String columns) implements Serializable {}

  /** A point of fine-tuning's curve: the training rows' mean log-probability of a masked cell. */
  public record Point(double epoch, double score) implements Serializable {}

  /**
   * One candidate on one seed.
   *
   * @param folder its training folder, relative to the sweep's, with {@code /} between names
   * @param score null if it failed
   * @param remarks why it failed; or else training's warnings, which leave the figure standing
   */
  public record Entry(
      String candidate,
      long seed,
      String folder,
      @Nullable Score score,
      List<String> remarks,
      List<Point> curve)
      implements Serializable {
    public Entry {
      remarks = List.copyOf(remarks);
      curve = List.copyOf(curve);
    }

    /** Whether it has a figure, and no reason to doubt it. */
    public boolean trusted() {
      return score != null && score.warnings().isEmpty();
    }

    /** NaN if it failed. */
    public double logProb() {
      return score == null ? Double.NaN : score.logProb();
    }

    /** Why it takes no rank: its figure's warnings, or its failure. */
    public List<String> warnings() {
      return score == null ? remarks : score.warnings();
    }
  }

  /**
   * A candidate's trusted figures, over its seeds. What too few figures leave undefined is NaN.
   *
   * @param runs all of its runs, the best first
   */
  public record Spread(
      String candidate, List<Entry> runs, int trusted, double mean, double deviation) {}

  private final List<Terms> encodings;
  private final List<Entry> entries;

  /** Encodings are numbered, and ties are broken, in the given order. */
  public Ranking(List<Entry> runs) {
    encodings =
        runs.stream()
            .map(Entry::score)
            .filter(Objects::nonNull)
            .map(Score::terms)
            .distinct()
            .toList();
    Comparator<Entry> order =
        Comparator.comparingInt((Entry run) -> run.trusted() ? 0 : run.score() != null ? 1 : 2)
            .thenComparingInt(run -> encoding(run).orElse(0))
            .thenComparingDouble(run -> -run.logProb());
    entries = runs.stream().sorted(order).toList();
  }

  /** The ranked runs, an encoding at a time; then those with a warning; then those that failed. */
  public List<Entry> entries() {
    return entries;
  }

  public List<Terms> encodings() {
    return encodings;
  }

  /** The run's place in {@link #encodings}, from 1; none if it failed. */
  public OptionalInt encoding(Entry run) {
    Score score = run.score();
    return score == null
        ? OptionalInt.empty()
        : OptionalInt.of(1 + encodings.indexOf(score.terms()));
  }

  /** The run's place among those of its encoding, from 1; none unless it is trusted. */
  public OptionalInt rank(Entry run) {
    int rank = 0;
    for (Entry other : entries) {
      rank += encoding(other).equals(encoding(run)) ? 1 : 0;
      if (other.trusted() && other.folder().equals(run.folder())) {
        return OptionalInt.of(rank);
      }
    }
    return OptionalInt.empty();
  }

  /** The best run of each encoding that has a trusted one. */
  public List<Entry> winners() {
    return entries.stream().filter(run -> rank(run).orElse(0) == 1).toList();
  }

  /** The winner, if there is just one. */
  public Optional<Entry> best() {
    List<Entry> winners = winners();
    return winners.size() == 1 ? Optional.of(winners.get(0)) : Optional.empty();
  }

  /** One for each candidate, in the order of their best runs. */
  public List<Spread> spreads() {
    return entries.stream().map(Entry::candidate).distinct().map(this::spread).toList();
  }

  private Spread spread(String candidate) {
    List<Entry> runs = entries.stream().filter(run -> run.candidate().equals(candidate)).toList();
    double[] figures = runs.stream().filter(Entry::trusted).mapToDouble(Entry::logProb).toArray();
    DescriptiveStatistics statistics = new DescriptiveStatistics(figures);
    double deviation = figures.length > 1 ? statistics.getStandardDeviation() : Double.NaN;
    return new Spread(candidate, runs, figures.length, statistics.getMean(), deviation);
  }

  /** What a reader of the ranking must know. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (encodings.size() > 1) {
      warnings.add(
          Partition.format(
              "The candidates read the rows under %d different encodings, whose figures are not"
                  + " compared: each encoding is ranked by itself.",
              encodings.size()));
    }
    long failed = entries.stream().filter(run -> run.score() == null).count();
    long doubted = entries.stream().filter(run -> !run.trusted()).count() - failed;
    if (doubted > 0) {
      warnings.add(
          Partition.format(
              "Figures with a warning are not ranked (%d of %d): repeat the sweep with more"
                  + " temperatures, which trains nothing again.",
              doubted, entries.size()));
    }
    if (failed > 0) {
      warnings.add(Partition.format("%d of %d runs failed.", failed, entries.size()));
    }
    return warnings;
  }
}
