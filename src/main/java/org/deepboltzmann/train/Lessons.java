package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.internal.infer.Spacing;
import org.deepboltzmann.internal.predict.Answers;
import org.deepboltzmann.internal.predict.Backpropagation;
import org.deepboltzmann.internal.predict.Examples;
import org.deepboltzmann.internal.predict.FeatureMap;
import org.deepboltzmann.internal.predict.Gapped;
import org.deepboltzmann.internal.predict.InputRows;
import org.deepboltzmann.internal.predict.LinearModel;
import org.deepboltzmann.internal.predict.Moments;
import org.deepboltzmann.internal.predict.Separation;
import org.deepboltzmann.internal.predict.Transfer;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Predictor;
import org.deepboltzmann.model.Predictor.Member;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Target;

/**
 * What a predictor's networks share: their examples and answers, and where they start. A resumed
 * run makes it all again, to the same bits.
 */
final class Lessons {
  private static final int ROWS_FOR_MOMENTS = 2000;

  final Examples examples;
  final Answers answers;
  final RowStore exampleStore;
  final RowStore answerStore;

  private final PredictorPlan plan;
  private final Supervision given;
  private final Gapped rows;
  private final Transfer transfer;
  private final double radius;
  private final List<LinearModel.Fit> linear;
  private final Layout layout;

  Lessons(
      PredictorPlan plan, Dbm model, Supervision given, long seed, Scope scope, Listener listener) {
    this.plan = plan;
    this.given = given;
    Rows inputs = new InputRows(model.encoding(), given.target, given.rows);
    Rows sample = Spacing.atMost(ROWS_FOR_MOMENTS, inputs);
    List<Moments> layers = Moments.ofLayers(model, sample, scope, Pacer.quiet(listener));
    layout = layout(model, given, plan, layers);
    FeatureMap map = new FeatureMap(model.encoding(), given.target, layout.flagged, layout.context);
    rows = new Gapped(inputs, map.inputs(), plan.copies(), seed);
    boolean pixels = model.encoding().imageShape().isPresent();
    examples = new Examples(model, map, rows, pixels, scope, listener);
    answers = answers();
    exampleStore = scope.own(scope.engine().rowStore(examples));
    answerStore = scope.own(scope.engine().rowStore(answers));
    transfer = new Transfer(model, layers, examples, seed);
    int[] order =
        Philox.permutation(seed, inputs.count(), 0, Site.of(Site.Purpose.PREDICTION, 0).at(2, 0));
    radius = plan.forImages() ? plan.reach() * Separation.of(examples, answers, order) : 0;
    linear =
        plan.forImages()
            ? List.of()
            : new LinearModel(examples, answers, order, given::fold).fit(plan.members(), listener);
  }

  /** All of a predictor but its networks. */
  private record Layout(double mean, double scale, List<Integer> flagged, List<Integer> context) {}

  private static Layout layout(
      Dbm model, Supervision given, PredictorPlan plan, List<Moments> layers) {
    Target target = given.target;
    int columns = plan.copies() > 0 ? target.inputs(model.encoding()).modelled().size() : 0;
    List<Integer> flagged = IntStream.range(0, columns).boxed().toList();
    List<Integer> context = model.depth() > 1 ? layers.get(2).varying() : List.of();
    if (target.isLabel()) {
      return new Layout(0, 1, flagged, context);
    }
    SummaryStatistics numbers = new SummaryStatistics();
    IntStream.range(0, given.targets.count())
        .mapToDouble(given.targets::value)
        .forEach(numbers::addValue);
    return new Layout(numbers.getMean(), numbers.getStandardDeviation(), flagged, context);
  }

  /** The given rows' weights have a mean of 1, so that a penalty means the same on any scale. */
  private Answers answers() {
    int count = given.rows.count();
    double each = count / WeightedRows.worth(given.rows);
    double copied = plan.gapped() / (1 - plan.gapped()) * count / Math.max(1, plan.copies());
    double[] values = new double[rows.count()];
    double[] weights = new double[rows.count()];
    for (int row = 0; row < values.length; row++) {
      int original = rows.original(row);
      values[row] = (given.targets.value(original) - layout.mean) / layout.scale;
      weights[row] =
          each * WeightedRows.weight(given.rows, original) * (rows.isCopy(row) ? copied : 1);
    }
    return new Answers(Answers.units(given.target.column().labels().size()), values, weights);
  }

  /** The examples that are in a member's fold, or those that are not. */
  int[] examples(int member, boolean heldOut) {
    return IntStream.range(0, rows.count())
        .filter(row -> (given.fold(rows.original(row)) == member) == heldOut)
        .toArray();
  }

  /** Those examples, with their weights. */
  Rows weighted(int[] chosen) {
    double[] weights = Arrays.stream(chosen).mapToDouble(row -> answers.weights()[row]).toArray();
    return WeightedRows.of(answers.select(chosen), weights);
  }

  Backpropagation start(int member, Site site, Scope scope) {
    LinearModel.Fit fit = linear.isEmpty() ? null : linear.get(member);
    Backpropagation.Settings settings =
        new Backpropagation.Settings(
            plan.batch(),
            plan.kept(),
            plan.decay(),
            fit == null ? Double.NaN : fit.decay(),
            radius,
            PredictorPlan.SMOOTHING);
    Member start = transfer.member(answers.units().count(), fit, site);
    return new Backpropagation(start, answers.units(), settings, scope);
  }

  Predictor predictor(List<Member> members) {
    return new Predictor(
        given.target, layout.mean, layout.scale, layout.flagged, layout.context, members, null);
  }
}
