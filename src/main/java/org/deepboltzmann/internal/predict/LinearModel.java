package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.model.Listener;

/**
 * Ridge or logistic regression on the columns themselves, with no ramps and no hidden units. A
 * network starts from it, and so has only to add what it misses. It is fitted once without each
 * fold, under the penalty that does best on those folds.
 */
public final class LinearModel {
  private static final double STRONGEST = 1000;
  private static final double WEAKEST = 0.01;
  private static final double PENALTY_RATIO = Math.sqrt(10);

  /** Keeps an intercept finite where a fold has all the rows of its label. */
  private static final double ON_INTERCEPTS = 0.01;

  /** In nats, summed over the rows. */
  private static final double TOLERANCE = 0.002;

  /** The most multiply-adds in a pass. Further rows are left to the network. */
  private static final long MOST_WORK = 1_500_000;

  private static final int FEWEST_ROWS = 300;

  /**
   * Parameters over the features as {@link Examples} gives them.
   *
   * @param decay the penalty, as a weight decay beside a mean over rows
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Fit(float[] readout, float[] biases, double decay) {}

  /** An example's features that are not 0, with the constant 1 as one more. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Sparse(int example, int fold, double weight, int[] features, float[] values) {}

  private final Examples examples;
  private final Answers answers;
  private final int outputs;
  private final int constant;
  private final double totalWeight;
  private final List<Sparse> rows = new ArrayList<>();

  /** Takes the examples in the given order, which should be random, as far as work allows. */
  public LinearModel(Examples examples, Answers answers, int[] order, IntUnaryOperator folds) {
    this.examples = examples;
    this.answers = answers;
    this.outputs = answers.units().count();
    this.constant = examples.units().count();
    this.totalWeight = Arrays.stream(order).mapToDouble(row -> answers.weights()[row]).sum();
    BitSet used = new BitSet();
    used.set(0, examples.map().firstContext());
    used.set(constant);
    for (FeatureMap.Input input : examples.map().inputs()) {
      if (input.column().bins() != null) {
        used.clear(input.feature() + 1, input.feature() + input.column().unitCount());
      }
    }
    float[] plain = new float[constant + 1];
    plain[constant] = 1;
    long work = 0;
    for (int at = 0; at < order.length && (work < MOST_WORK || at < FEWEST_ROWS); at++) {
      int row = order[at];
      examples.readPlain(row, plain);
      int[] features = used.stream().filter(feature -> plain[feature] != 0).toArray();
      float[] values = new float[features.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = features[i] == constant ? 1 : plain[features[i]] * examples.gain(features[i]);
      }
      rows.add(new Sparse(row, folds.applyAsInt(row), answers.weights()[row], features, values));
      work += (features.length + 10L) * outputs;
    }
  }

  /** The fits without each of the first so many folds. */
  public List<Fit> fit(int folds, Listener listener) {
    double[][] best = new double[folds][outputs * (constant + 1)];
    double[][] fits = best;
    double bestLoss = Double.POSITIVE_INFINITY;
    double bestPenalty = STRONGEST;
    for (double penalty = STRONGEST; penalty > 0.9 * WEAKEST; penalty /= PENALTY_RATIO) {
      fits = fits.clone();
      double loss = 0;
      for (int fold = 0; fold < folds; fold++) {
        Pacer.checkCancelled(listener);
        fits[fold] = minimise(fold, penalty, fits[fold]);
        loss += lossOn(fold, fits[fold]);
      }
      if (loss < bestLoss) {
        best = fits;
        bestLoss = loss;
        bestPenalty = penalty;
      } else if (loss > bestLoss + 1) {
        break;
      }
    }
    double decay = bestPenalty / totalWeight;
    return Arrays.stream(best).map(fit -> centred(fit, decay)).toList();
  }

  private double[] minimise(int fold, double penalty, double[] start) {
    List<Sparse> training = rows.stream().filter(row -> row.fold() != fold).toList();
    double[] penalties = new double[start.length];
    Arrays.setAll(penalties, i -> i / outputs == constant ? ON_INTERCEPTS : penalty);
    double[] diagonal = penalties.clone();
    double curvature = answers.areLabels() ? 0.25 : 1;
    for (Sparse row : training) {
      for (int i = 0; i < row.features().length * outputs; i++) {
        diagonal[row.features()[i / outputs] * outputs + i % outputs] +=
            curvature * row.weight() * Math.pow(row.values()[i / outputs], 2);
      }
    }
    return new Lbfgs(diagonal)
        .minimise((at, slope) -> objective(training, penalties, at, slope), start, TOLERANCE);
  }

  private double objective(List<Sparse> training, double[] penalties, double[] at, double[] slope) {
    double total = 0;
    for (int i = 0; i < at.length; i++) {
      slope[i] = penalties[i] * at[i];
      total += slope[i] * at[i] / 2;
    }
    float[] wanted = new float[outputs];
    for (Sparse row : training) {
      double[] given = outputs(row, at);
      total += row.weight() * answers.loss(row.example(), given);
      answers.read(row.example(), wanted, 0);
      double[] means = answers.units().means(given);
      for (int output = 0; output < outputs; output++) {
        double error = row.weight() * (means[output] - wanted[output]);
        for (int i = 0; i < row.features().length; i++) {
          slope[row.features()[i] * outputs + output] += error * row.values()[i];
        }
      }
    }
    return total;
  }

  private double lossOn(int fold, double[] parameters) {
    return rows.stream()
        .filter(row -> row.fold() == fold)
        .mapToDouble(row -> row.weight() * answers.loss(row.example(), outputs(row, parameters)))
        .sum();
  }

  private double[] outputs(Sparse row, double[] parameters) {
    double[] sums = new double[outputs];
    for (int output = 0; output < outputs; output++) {
      for (int i = 0; i < row.features().length; i++) {
        sums[output] += parameters[row.features()[i] * outputs + output] * row.values()[i];
      }
    }
    return sums;
  }

  private Fit centred(double[] parameters, double decay) {
    float[] readout = new float[outputs * constant];
    float[] biases = new float[outputs];
    for (int output = 0; output < outputs; output++) {
      double bias = parameters[constant * outputs + output];
      for (int feature = 0; feature < constant; feature++) {
        double weight = parameters[feature * outputs + output];
        readout[output * constant + feature] = (float) weight;
        bias += weight * examples.gain(feature) * examples.mean(feature);
      }
      biases[output] = (float) bias;
    }
    return new Fit(readout, biases, decay);
  }
}
