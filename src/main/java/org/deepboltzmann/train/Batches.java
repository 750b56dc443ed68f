package org.deepboltzmann.train;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.model.Rows;

/** Feeds a learner its steps: each epoch is the rows in a new random order, cut into batches. */
final class Batches {
  private final Learner learner;
  private final Stage stage;
  private final Site shuffle;
  private final long seed;
  private final Rows data;
  private final int rows;
  private final Scope scope;
  private final Map<Shape, Program> programs = new HashMap<>();
  private int orderedEpoch = -1;
  private int[] order = new int[0];

  /** What makes one step's calls differ from another's. */
  private record Shape(int rows, int sweeps, boolean firstEpoch, boolean contrastive) {}

  Batches(Learner learner, Stage stage, int stageNumber, long seed, Rows data, Scope scope) {
    this.learner = learner;
    this.stage = stage;
    this.shuffle = Site.of(Site.Purpose.SHUFFLE, stageNumber);
    this.seed = seed;
    this.data = data;
    this.rows = data.count();
    this.scope = scope;
  }

  /** One batch of rows spaced evenly through a table, which may be sorted. */
  static Schedule spread(long seed, RowStore store, int count) {
    return Schedule.batch(seed, 0, WeightedRows.numbers(store.source(), count));
  }

  /** Takes so many gradient steps. A short last batch has a program of its own. */
  void run(int firstStep, int steps) {
    int perEpoch = stage.stepsPerEpoch(rows);
    int total = stage.steps(rows);
    int step = firstStep;
    while (step < firstStep + steps) {
      int start = step % perEpoch * stage.batchSize();
      int size = Math.min(stage.batchSize(), rows - start);
      int count = Math.min(firstStep + steps - step, (rows - start) / size);
      int later = step - stage.opening().steps(total);
      boolean contrastive = later < 0 && step % stage.opening().period() != 0;
      count = Math.min(count, later < 0 ? Math.min(-later, opening(step)) : persist(step, later));
      count = Math.min(count, damp(step));
      List<Tick> ticks =
          IntStream.range(step, step + count).mapToObj(at -> stage.tick(at, total, size)).toList();
      int[] chosen = Arrays.copyOfRange(order(step / perEpoch), start, start + count * size);
      int sweeps = contrastive ? stage.opening().sweeps() : stage.sweepsAt(step, total);
      program(new Shape(size, sweeps, stage.warmStart() && step < perEpoch, contrastive))
          .run(new Schedule(seed, step, ticks, chosen));
      step += count;
    }
  }

  /** Restarts the chains if that is due, and gives the steps that are like this one. */
  private int opening(int step) {
    Opening opening = stage.opening();
    if (step % opening.lifetime() == 0 && step > 0) {
      learner.scatterChains(step);
    }
    return step % opening.period() == 0 ? 1 : opening.period() - step % opening.period();
  }

  /** The same, so many steps after the opening. */
  private int persist(int step, int later) {
    int lifetime = stage.negative().lifetime();
    if (lifetime == 0) {
      return Integer.MAX_VALUE;
    }
    if (later % lifetime == 0 && step > 0) {
      learner.restartChains(step);
    }
    return lifetime - later % lifetime;
  }

  /** Fits the damping if that is due, and gives the steps until it next is. Layers settle down. */
  private int damp(int step) {
    if (stage.optimiser().damping() == 0) {
      return Integer.MAX_VALUE;
    }
    int period = Math.max(64, Math.min(1024, Integer.highestOneBit(step / 4)));
    if (step % period == 0) {
      learner.fitDamping();
    }
    return period - step % period;
  }

  private int[] order(int epoch) {
    if (epoch != orderedEpoch) {
      order = WeightedRows.epoch(data, seed, epoch, shuffle);
      orderedEpoch = epoch;
    }
    return order;
  }

  private Program program(Shape shape) {
    return programs.computeIfAbsent(
        shape, s -> scope.own(scope.engine().trainingProgram(calls(s))));
  }

  private Runnable calls(Shape shape) {
    return shape.contrastive()
        ? learner.contrastiveStep(shape.rows(), shape.sweeps())
        : learner.step(shape.rows(), shape.sweeps(), shape.firstEpoch());
  }
}
