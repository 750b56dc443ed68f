package org.deepboltzmann.infer;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Heap;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.predict.FeatureMap;
import org.deepboltzmann.internal.predict.ForwardPass;
import org.deepboltzmann.internal.predict.ForwardPass.Dropout;
import org.deepboltzmann.internal.predict.InputRows;
import org.deepboltzmann.internal.predict.Settling;
import org.deepboltzmann.internal.predict.Stack;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.PredictionScore;
import org.deepboltzmann.model.Predictor;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.model.Target;
import org.deepboltzmann.model.Targets;
import org.deepboltzmann.model.Units;

/**
 * What a model's predictor says of some consecutive rows. The rows may have gaps. They need no
 * target, and one that they have is not used.
 */
public final class Predictions {
  private final Target target;
  private final int firstRow;
  private final double[] values;

  private Predictions(Target target, int firstRow, double[] values) {
    this.target = target;
    this.firstRow = firstRow;
    this.values = values;
  }

  /** Those of all the rows. */
  public static Predictions of(Dbm model, Rows rows, Engine engine) {
    Target target = predictor(model).target();
    long count = (long) rows.count() * target.outputs();
    Heap.require(Double.BYTES * count, "Holding these predictions");
    DoubleBuffer all = DoubleBuffer.allocate(Math.toIntExact(count));
    stream(model, rows, engine, Listener.SILENT, block -> all.put(block.values));
    return new Predictions(target, 0, all.array());
  }

  /** Hands them over in the rows' order, a block at a time. */
  public static void stream(
      Dbm model, Rows given, Engine engine, Listener listener, Consumer<Predictions> blocks) {
    Predictor predictor = predictor(model);
    Target target = predictor.target();
    Rows rows = new InputRows(model.encoding(), target, given.in(target.inputs(model.encoding())));
    FeatureMap map =
        new FeatureMap(model.encoding(), target, predictor.flagged(), predictor.context());
    try (Scope scope = new Scope(engine)) {
      Matrix features = scope.matrix(Math.min(Settling.BLOCK, rows.count()), map.count());
      List<ForwardPass> passes =
          predictor.members().stream()
              .map(m -> new ForwardPass(Stack.load(m, scope), features, Dropout.NONE, true, scope))
              .toList();
      Program forward = scope.program(() -> passes.forEach(ForwardPass::run));
      float[] block = new float[features.rows() * map.count()];
      Settling.Visitor predict =
          (first, count, layers) -> {
            float[][] inferred = map.inferred(rows, first, count, layers);
            for (int row = 0; row < count; row++) {
              map.write(rows, first + row, inferred[row], block, row * map.count());
            }
            features.write(block);
            forward.run(Schedule.plain(0, 0, 1));
            blocks.accept(new Predictions(target, first, combine(predictor, passes, count)));
          };
      Settling.forEachBlock(model, rows, scope, "Predicting", listener, predict);
    }
  }

  /** The model's predictor, which it must have. */
  public static Predictor predictor(Dbm model) {
    return model
        .predictor()
        .orElseThrow(
            () ->
                Refusal.of(
                    "This model has no target to predict: train it with %s or %s. With %s and %s,"
                        + " only the predictor is fitted.",
                    Setting.TARGET, Setting.LABELS, Setting.INITIAL_MODEL, Setting.EPOCHS.with(0)));
  }

  private static double[] combine(Predictor predictor, List<ForwardPass> passes, int rows) {
    int width = predictor.target().outputs();
    double[] sums = new double[rows * width];
    for (ForwardPass pass : passes) {
      float[] outputs = pass.outputs().read();
      Arrays.setAll(sums, cell -> sums[cell] + (double) outputs[cell] / passes.size());
    }
    Refusal.unless(
        Arrays.stream(sums).allMatch(Double::isFinite),
        "A row lies too far from the training data to predict for: check its numbers' units.");
    if (!predictor.target().isLabel()) {
      return Arrays.stream(sums).map(sum -> predictor.mean() + predictor.scale() * sum).toArray();
    }
    Units labels = new Units(List.of(new Units.Segment(Units.Kind.SOFTMAX, 0, width)));
    for (int at = 0; at < sums.length; at += width) {
      System.arraycopy(labels.means(Arrays.copyOfRange(sums, at, at + width)), 0, sums, at, width);
    }
    return sums;
  }

  public Target target() {
    return target;
  }

  /** The number of the first row among all those given. The methods below count from it, as 0. */
  public int firstRow() {
    return firstRow;
  }

  public int count() {
    return values.length / target.outputs();
  }

  /** Each label's probability, in the order of the target's labels; or else the one number. */
  public double[] outputs(int row) {
    int start = Objects.checkIndex(row, count()) * target.outputs();
    return Arrays.copyOfRange(values, start, start + target.outputs());
  }

  /** The likeliest label. */
  public String label(int row) {
    Refusal.unless(target.isLabel(), "The target is a number, so it has no label.");
    return target.column().labels().get(likeliest(row));
  }

  /** The number's mean, in its own units. */
  public double number(int row) {
    Refusal.unless(!target.isLabel(), "The target is a label, so it has no number.");
    return outputs(row)[0];
  }

  /** The score against these rows' true targets, of which some must be known. */
  public PredictionScore score(Targets truth) {
    Refusal.unless(
        truth.count() == count(), "There are %d targets for %d rows.", truth.count(), count());
    Scorer scorer = new Scorer(target, truth);
    scorer.add(new Predictions(target, 0, values));
    return scorer.score().orElseThrow(() -> Refusal.of("None of the targets is known."));
  }

  int likeliest(int row) {
    double[] shares = outputs(row);
    int best = 0;
    for (int label = 1; label < shares.length; label++) {
      best = shares[label] > shares[best] ? label : best;
    }
    return best;
  }
}
