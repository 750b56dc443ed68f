package org.deepboltzmann.engine.cpu;

import java.util.concurrent.atomic.AtomicBoolean;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Annealing;
import org.deepboltzmann.engine.spi.Ascent;
import org.deepboltzmann.engine.spi.Heap;
import org.deepboltzmann.engine.spi.HeapMemo;
import org.deepboltzmann.engine.spi.HeapTally;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Memo;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Sum;
import org.deepboltzmann.engine.spi.Tally;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/** Runs each operation as it is called, on all the threads that it is worth. */
public final class CpuEngine implements Engine {
  private static final AtomicBoolean ADVISED = new AtomicBoolean();

  private final int threads;
  private final Workers workers;
  private final LayerSteps layers;

  /** The step in progress. */
  private @Nullable Batch current;

  /** An engine that adds a thread for each {@code grain} of multiply-adds in an operation. */
  CpuEngine(int threads, long grain) {
    this.threads = threads;
    workers = new Workers(threads, grain);
    layers = new LayerSteps(workers);
  }

  @SuppressWarnings("ReferenceEquality") // Advice that nobody hears must not use up the one time.
  public static Engine open(EngineOptions options, Listener listener) {
    if (!VectorModule.PRESENT && listener != Listener.SILENT && !ADVISED.getAndSet(true)) {
      listener.note(
          "The cpu engine is several times faster if Java is started with"
              + " --add-modules jdk.incubator.vector.");
    }
    return new CpuEngine(options.threads(), Workers.GRAIN);
  }

  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public String detail() {
    return threads
        + (threads == 1 ? " thread, " : " threads, ")
        + (Lanes.BITS == 0 ? "no vectors" : Lanes.BITS + "-bit vectors");
  }

  @Override
  public void requireMemory(long bytes, String purpose) {
    Heap.require(bytes, purpose);
  }

  @Override
  public Matrix matrix(int rows, int columns) {
    return new Panels(rows, columns);
  }

  @Override
  public Tally tally(int rows) {
    return new HeapTally(new double[rows]);
  }

  @Override
  public Memo memo(int rows, int columns) {
    int length = Panels.checkedLength((long) rows * columns, Short.BYTES);
    return new HeapMemo(rows, columns, new short[length]);
  }

  @Override
  public RowStore rowStore(Rows rows) {
    return new RowSource(rows);
  }

  @Override
  public Program program(Runnable step) {
    return schedule -> {
      try {
        for (int index = 0; index < schedule.steps(); index++) {
          current = new Batch(schedule, index, workers);
          step.run();
        }
      } finally {
        current = null;
      }
    };
  }

  @Override
  public void input(Input input, Matrix into) {
    batch();
    layers.input(input, Panels.of(into));
  }

  @Override
  public void update(Update update) {
    batch();
    layers.update(update, update.draw() == null ? null : noise(update.draw().site()));
  }

  @Override
  public void settle(int times, Runnable sweep) {
    layers.settle(times, sweep);
  }

  @Override
  public void anneal(Annealing annealing) {
    layers.anneal(annealing, tick(), noise(annealing.draw().site()));
  }

  @Override
  public void ascend(Ascent ascent) {
    new GradientStep(ascent, tick(), workers).take();
  }

  @Override
  public void activate(Activation activation) {
    batch();
    new CellSteps(workers).activate(activation);
  }

  @Override
  public void add(Sum sum) {
    batch();
    new CellSteps(workers).add(sum);
  }

  @Override
  public void gather(RowStore store, Matrix into, @Nullable Site draw, @Nullable Matrix present) {
    Noise noise = draw == null ? null : noise(draw);
    batch()
        .gather(
            (RowSource) store, Panels.of(into), noise, present == null ? null : Panels.of(present));
  }

  @Override
  public void recall(Memo memo, Matrix into) {
    batch().recall((HeapMemo) memo, Panels.of(into));
  }

  @Override
  public void remember(Matrix values, Memo memo) {
    batch().remember(Panels.of(values), (HeapMemo) memo);
  }

  @Override
  public void close() {
    workers.close();
  }

  private Batch batch() {
    if (current == null) {
      throw new IllegalStateException("An operation is legal only inside a program's step.");
    }
    return current;
  }

  private Tick tick() {
    return batch().schedule().tick(batch().index());
  }

  private Noise noise(Site site) {
    Schedule schedule = batch().schedule();
    return new Noise(
        schedule.seed(), schedule.firstStep() + batch().index(), site.code(), schedule.streams());
  }
}
