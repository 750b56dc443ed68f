package org.deepboltzmann.infer;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.math3.stat.descriptive.moment.Variance;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.PredictionScore;
import org.deepboltzmann.model.PredictionScore.Count;
import org.deepboltzmann.model.Target;
import org.deepboltzmann.model.Targets;

/** Scores predictions against the true targets, a block at a time. Labels match by spelling. */
public final class Scorer {
  private final Target target;
  private final Targets truth;
  private final List<String> labels;

  /** For each of the truth's labels, its place among ours. */
  private final int[] places;

  /** By actual label times the number of labels, plus predicted label. */
  private final Map<Long, Integer> counts = new TreeMap<>();

  private final Variance variance = new Variance(false);
  private double loss;
  private int losses;

  /** The truth is that of all the rows. */
  public Scorer(Target target, Targets truth) {
    List<String> theirs = truth.column().labels();
    Refusal.unless(
        target.isLabel() != theirs.isEmpty(),
        "The model predicts %s, and these targets are not.",
        target.isLabel() ? "labels" : "numbers");
    this.target = target;
    this.truth = truth;
    this.labels = new ArrayList<>(target.column().labels());
    labels.addAll(theirs.stream().filter(label -> !labels.contains(label)).toList());
    this.places = theirs.stream().mapToInt(labels::indexOf).toArray();
  }

  public void add(Predictions block) {
    for (int row = 0; row < block.count(); row++) {
      double value = truth.value(block.firstRow() + row);
      if (Double.isNaN(value)) {
        continue;
      }
      if (!target.isLabel()) {
        variance.increment(value);
        addLoss(Math.pow(block.number(row) - value, 2));
        continue;
      }
      int actual = places[(int) value];
      counts.merge((long) actual * labels.size() + block.likeliest(row), 1, Integer::sum);
      if (actual < target.outputs()) {
        addLoss(-Math.log(Math.max(Double.MIN_NORMAL, block.outputs(row)[actual])));
      }
    }
  }

  private void addLoss(double value) {
    loss += value;
    losses++;
  }

  /** Empty if no target was known. */
  public Optional<PredictionScore> score() {
    double mean = loss / losses;
    if (!target.isLabel()) {
      double r2 = variance.getResult() > 0 ? 1 - mean / variance.getResult() : Double.NaN;
      return losses == 0
          ? Optional.empty()
          : Optional.of(new PredictionScore.OfNumbers(losses, r2, Math.sqrt(mean)));
    }
    List<Count> cells = new ArrayList<>();
    counts.forEach(
        (cell, rows) ->
            cells.add(
                new Count(
                    labels.get((int) (cell / labels.size())),
                    labels.get((int) (cell % labels.size())),
                    rows)));
    return cells.isEmpty()
        ? Optional.empty()
        : Optional.of(new PredictionScore.OfLabels(labels, cells, mean));
  }
}
