package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.internal.infer.Spacing;
import org.deepboltzmann.internal.predict.Backpropagation;
import org.deepboltzmann.internal.predict.Watch;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.RunFailedException;
import org.jspecify.annotations.Nullable;

/** Takes one of a predictor's networks to its end: stepping, measuring and saving. */
final class MemberRun {
  private static final int MEASUREMENTS = 30;
  private static final int TRAINING_ROWS_TO_SCORE = 500;

  private final RunState run;
  private final PredictorState state;
  private final PredictorPlan plan;
  private final @Nullable RunFolder folder;
  private final Listener listener;
  private final Lessons lessons;
  private final Site site;
  private final Backpropagation network;
  private final Program program;
  private final Watch onTraining;
  private final Watch onHeldOut;
  private final int[] training;
  private final Rows weighted;
  private final int rows;
  private int orderedEpoch = -1;
  private int[] order = new int[0];

  MemberRun(PredictorRun whole, Lessons lessons, Scope scope) {
    this.run = whole.run();
    this.state = whole.state();
    this.plan = state.plan;
    this.folder = whole.folder();
    this.listener = whole.listener();
    this.lessons = lessons;
    this.rows = whole.given().rows.count();
    this.site = Site.of(Site.Purpose.PREDICTION, state.finished + 1);
    this.network = lessons.start(state.finished, site, scope);
    Runnable step = network.step(lessons.exampleStore, lessons.answerStore, site);
    this.program = scope.own(scope.engine().trainingProgram(step));
    this.training = lessons.examples(state.finished, false);
    this.weighted = lessons.weighted(training);
    int[] some = Spacing.of(training.length, Math.min(training.length, TRAINING_ROWS_TO_SCORE));
    this.onTraining = watch(Arrays.stream(some).map(at -> training[at]).toArray(), scope);
    this.onHeldOut = watch(lessons.examples(state.finished, true), scope);
  }

  private Watch watch(int[] examples, Scope scope) {
    return new Watch(network.averages(), lessons.exampleStore, lessons.answers, examples, scope);
  }

  void complete() {
    Resumable resumable = network::state;
    if (run.saved.isEmpty()) {
      measure();
    } else {
      Checkpoint.restore(run.saved, resumable);
      run.saved = Map.of();
    }
    Pacer pacer = new Pacer();
    int interval = plan.steps() / MEASUREMENTS + 1;
    while (state.step < plan.steps() && !pastItsBest(state.step / interval * interval)) {
      long start = System.nanoTime();
      int due = Math.min(plan.steps(), (state.step / interval + 1) * interval);
      state.step += pacer.next(state.step, due - state.step, this::step);
      run.seconds += (System.nanoTime() - start) / 1e9;
      if (state.step == due) {
        measure();
      }
      long done = (long) state.finished * plan.steps() + state.step;
      listener.progress("Fitting the predictor", done, (long) plan.members() * plan.steps());
      StageRun.pause(folder, listener, state.step == due, files -> files.save(run, resumable));
    }
  }

  private boolean pastItsBest(int measured) {
    return measured > 2L * state.bestStep + plan.steps() / 3;
  }

  /** Batches run on from one epoch into the next. */
  private void step(int firstStep, int steps) {
    int[] chosen = new int[steps * plan.batch()];
    for (int i = 0; i < chosen.length; i++) {
      long position = (long) firstStep * plan.batch() + i;
      int epoch = (int) (position / training.length);
      if (epoch != orderedEpoch) {
        order = WeightedRows.epoch(weighted, run.plan.seed(), epoch, site);
        orderedEpoch = epoch;
      }
      chosen[i] = training[order[(int) (position % training.length)]];
    }
    List<Tick> ticks = IntStream.range(firstStep, firstStep + steps).mapToObj(plan::tick).toList();
    program.run(new Schedule(run.plan.seed(), firstStep, ticks, chosen));
  }

  /** On images the loss hangs on a few rows, so a later network is kept unless clearly worse. */
  private void measure() {
    Watch.Loss held = onHeldOut.measure(plan.forImages());
    if (!Double.isFinite(held.mean())) {
      throw new RunFailedException(
          "The predictor diverged by step "
              + state.step
              + ": look for extreme numbers in the data.");
    }
    if (held.mean() <= state.bestLoss + (plan.forImages() ? held.error() : 0)) {
      state.keep(lessons.examples.plain(network.averages().read(), held.sharpening()), held.mean());
    }
    if (state.finished == 0) {
      run.history.add(
          new Metric(
              Metric.PREDICTOR,
              state.step,
              (double) state.step * plan.batch() / rows,
              run.seconds,
              state.step == 0 ? 0 : plan.rateAt(state.step - 1),
              onTraining.measure(plan.forImages()).mean(),
              held.mean()));
    }
  }
}
