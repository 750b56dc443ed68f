package org.deepboltzmann.train;

import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;
import org.jspecify.annotations.Nullable;

/** Takes one stage from where it stands to its end: stepping, measuring and saving. */
final class StageRun {
  private final RunState run;
  private final @Nullable RunFolder folder;
  private final Listener listener;
  private final boolean fineTuning;
  private final int number;
  private final Stage stage;
  private final Rows data;
  private final int rows;
  private final int total;

  StageRun(RunState run, Rows data, @Nullable RunFolder folder, Listener listener) {
    int done = run.rbms.size();
    this.run = run;
    this.folder = folder;
    this.listener = listener;
    this.fineTuning = done == run.plan.pretraining().size();
    this.number = fineTuning ? Plan.FINE_TUNING : done + 1;
    this.stage = fineTuning ? run.plan.fineTuning() : run.plan.pretraining().get(done);
    this.data = data;
    this.rows = data.count();
    this.total = stage.steps(rows);
  }

  void complete(Learner learner, Scope scope) {
    if (run.saved.isEmpty()) {
      learner.start();
      measure(learner);
    } else {
      Checkpoint.restore(run.saved, learner);
      run.saved = Map.of();
    }
    Batches batches = new Batches(learner, stage, number, run.plan.seed(), data, scope);
    Pacer pacer = new Pacer();
    String task = fineTuning ? "Fine-tuning" : "Pretraining layer " + number;
    Workload workload = new Workload(run.plan, data.units().count(), rows);
    int perEpoch = stage.stepsPerEpoch(rows);
    while (run.step < total && !pastItsBest()) {
      long start = System.nanoTime();
      int epoch = run.step / perEpoch;
      int due = nextMeasurement();
      run.step += pacer.next(run.step, due - run.step, batches::run);
      run.seconds += (System.nanoTime() - start) / 1e9;
      if (run.step == due) {
        measure(learner);
      }
      workload.report(listener, task, run.rbms.size(), run.step, total);
      Consumer<RunFolder> save =
          files -> {
            requireFinite(learner);
            files.save(run, learner);
          };
      pause(folder, listener, run.step / perEpoch > epoch, save);
    }
  }

  /** Between blocks of steps: saves if that is due, and stops if that is asked. */
  static void pause(
      @Nullable RunFolder folder, Listener listener, boolean epochEnded, Consumer<RunFolder> save) {
    boolean cancelled = listener.cancelled();
    if (folder != null && (cancelled || folder.saveIsDue(epochEnded))) {
      save.accept(folder);
    }
    if (cancelled) {
      throw new CancellationException(
          "Stopped on request." + (folder == null ? "" : " The checkpoint is saved."));
    }
  }

  /** When watching, early and often, since a small table may be at its best after 200 steps. */
  private int nextMeasurement() {
    int usual = Math.max(Math.min(total / 10 + 1, 250), total / 100);
    long due = 0;
    while (due <= run.step) {
      due += watching() ? Math.min(usual, Math.max(25, due / 4)) : usual;
    }
    return (int) Math.min(due, total);
  }

  private boolean watching() {
    return fineTuning && run.plan.keepBest() && !opening();
  }

  /** A model of the opening has not weighed its modes, and so is never the one to keep. */
  private boolean opening() {
    int steps = stage.opening().steps(total);
    return steps > 0 && run.step <= steps;
  }

  /** Judged at measurements alone, since other blocks end where the clock has them end. */
  private boolean pastItsBest() {
    int measured = run.history.get(run.history.size() - 1).step();
    return watching() && measured > 2L * run.bestStep + total / 3;
  }

  private void measure(Learner learner) {
    long start = System.nanoTime();
    requireFinite(learner);
    Learner.Scores scores = learner.measure();
    // The score cannot see how the modes are weighted, which later steps go on improving. So a
    // later model is kept unless it is clearly worse.
    if (watching() && scores.valid() >= run.bestScore - scores.validError()) {
      run.best = learner.model();
      run.bestScore = Math.max(run.bestScore, scores.valid());
      run.bestStep = run.step;
    }
    run.seconds += (System.nanoTime() - start) / 1e9;
    run.history.add(
        new Metric(
            fineTuning ? Metric.FINE_TUNING : "pretrain-" + number,
            run.step,
            run.step / (double) stage.stepsPerEpoch(rows),
            run.seconds,
            run.step == 0 ? 0 : stage.rateAt(run.step - 1, total),
            scores.train(),
            scores.valid()));
  }

  private void requireFinite(Learner learner) {
    if (learner.parameters().diverged()) {
      String advice = folder == null ? "" : folder.advice();
      throw new RunFailedException(
          fineTuning
              ? Message.of(
                  "Fine-tuning diverged by step %d: use a lower %s.%s",
                  run.step, Setting.LEARNING_RATE, advice)
              : Message.of(
                  "Pretraining layer %d diverged: use %s.%s",
                  number, Setting.PRETRAIN_EPOCHS.with(0), advice));
    }
  }
}
