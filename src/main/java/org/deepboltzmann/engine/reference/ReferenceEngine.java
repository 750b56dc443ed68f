package org.deepboltzmann.engine.reference;

import static org.deepboltzmann.engine.reference.PlainMatrix.cells;

import java.util.Objects;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Annealing;
import org.deepboltzmann.engine.spi.Ascent;
import org.deepboltzmann.engine.spi.Heap;
import org.deepboltzmann.engine.spi.HeapMemo;
import org.deepboltzmann.engine.spi.HeapTally;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Memo;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Sum;
import org.deepboltzmann.engine.spi.Tally;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.jspecify.annotations.Nullable;

/** Each operation, one row at a time, exactly as its record defines it. */
public final class ReferenceEngine implements Engine {
  private @Nullable Schedule running;
  private int index;

  @Override
  public String name() {
    return "reference";
  }

  @Override
  public String detail() {
    return "plain loops in double precision";
  }

  @Override
  public void requireMemory(long bytes, String purpose) {
    Heap.require(bytes, purpose);
  }

  @Override
  public Matrix matrix(int rows, int columns) {
    return new PlainMatrix(rows, columns, new float[rows][columns]);
  }

  @Override
  public Tally tally(int rows) {
    return new HeapTally(new double[rows]);
  }

  @Override
  public Memo memo(int rows, int columns) {
    return new HeapMemo(rows, columns, new short[Math.multiplyExact(rows, columns)]);
  }

  @Override
  public RowStore rowStore(Rows rows) {
    return () -> rows;
  }

  @Override
  public Program program(Runnable step) {
    return schedule -> {
      running = schedule;
      try {
        for (index = 0; index < schedule.steps(); index++) {
          step.run();
        }
      } finally {
        running = null;
      }
    };
  }

  @Override
  public void input(Input input, Matrix into) {
    for (int row = 0; row < input.rows(); row++) {
      store(inputOf(input, row), into, row, null);
    }
  }

  @Override
  public void update(Update update) {
    for (int row = 0; row < update.input().rows(); row++) {
      double[] means = update.units().means(inputOf(update.input(), row));
      if (update.means() != null) {
        store(means, update.means(), row, update.clamped());
      }
      Update.Draw draw = update.draw();
      if (draw != null) {
        store(sample(update.units(), means, row, draw.site()), draw.into(), row, update.clamped());
      }
    }
  }

  @Override
  public void anneal(Annealing annealing) {
    Tick tick = schedule().tick(index);
    Units units = annealing.units();

    float[] bias = cells(Objects.requireNonNull(annealing.input().bias()))[0];
    double[] logWeights = ((HeapTally) annealing.logWeights()).sums();
    for (int row = 0; row < logWeights.length; row++) {
      float[] base = cells(annealing.base())[row];
      double[] input = inputOf(annealing.input(), row);
      double[] now = temper(input, base, tick.beta());
      double[] state = sample(units, units.means(now), row, annealing.draw().site());
      store(state, annealing.draw().into(), row, null);
      if (annealing.role() == Annealing.Role.SUMMED_OUT) {
        logWeights[row] += units.logSum(now) - units.logSum(temper(input, base, tick.betaBefore()));
      } else {
        double stride = (double) tick.betaAfter() - tick.beta();
        for (int unit = 0; unit < state.length; unit++) {
          logWeights[row] += stride * ((double) bias[unit] - base[unit]) * state[unit];
        }
      }
    }
  }

  @Override
  public void ascend(Ascent ascent) {
    GradientStep.take(ascent, schedule().tick(index));
  }

  @Override
  public void activate(Activation activation) {
    schedule();
    CellSteps.activate(activation);
  }

  @Override
  public void add(Sum sum) {
    schedule();
    CellSteps.add(sum);
  }

  @Override
  public void gather(RowStore store, Matrix into, @Nullable Site draw, @Nullable Matrix present) {
    for (int row = 0; row < into.rows(); row++) {
      float[] values = cells(into)[row];
      store.source().read(schedule().row(index, row), values, 0);
      for (Units.Segment segment : store.source().units().segments()) {
        for (int unit = segment.start(); unit < segment.end(); unit++) {
          boolean missing = Float.isNaN(values[unit]);
          if (present != null) {
            cells(present)[row][unit] = missing ? 0 : 1;
          }
          if (missing) {
            values[unit] = 0;
          } else if (draw != null && segment.kind() == Units.Kind.BINARY) {
            values[unit] = uniform(unit, row, draw) < values[unit] ? 1 : 0;
          }
        }
      }
    }
  }

  @Override
  public void recall(Memo memo, Matrix into) {
    short[] codes = ((HeapMemo) memo).codes();
    for (int row = 0; row < into.rows(); row++) {
      int start = schedule().row(index, row) * memo.columns();
      for (int unit = 0; unit < memo.columns(); unit++) {
        cells(into)[row][unit] = Short.toUnsignedInt(codes[start + unit]) / 65535f;
      }
    }
  }

  @Override
  public void remember(Matrix values, Memo memo) {
    short[] codes = ((HeapMemo) memo).codes();
    for (int row = 0; row < values.rows(); row++) {
      int start = schedule().row(index, row) * memo.columns();
      for (int unit = 0; unit < memo.columns(); unit++) {
        codes[start + unit] = (short) Math.round(cells(values)[row][unit] * 65535.0);
      }
    }
  }

  @Override
  public void close() {}

  private Schedule schedule() {
    if (running == null) {
      throw new IllegalStateException("An operation was called outside a program.");
    }
    return running;
  }

  private static double[] inputOf(Input input, int row) {
    double[] sums = new double[input.units()];
    if (input.below() != null) {
      float[] states = cells(input.below().states())[row];
      float[][] weights = cells(input.below().weights());
      for (int other = 0; other < states.length; other++) {
        for (int unit = 0; unit < sums.length; unit++) {
          sums[unit] += (double) states[other] * weights[other][unit];
        }
      }
    }
    if (input.above() != null) {
      float[] states = cells(input.above().states())[row];
      float[][] weights = cells(input.above().weights());
      for (int unit = 0; unit < sums.length; unit++) {
        for (int other = 0; other < states.length; other++) {
          sums[unit] += (double) states[other] * weights[unit][other];
        }
      }
    }
    for (int unit = 0; unit < sums.length; unit++) {
      double partial = input.partial() == null ? 0 : cells(input.partial())[row][unit];
      double bias = input.bias() == null ? 0 : cells(input.bias())[0][unit];
      sums[unit] = input.scale() * (sums[unit] + partial) + input.biasScale() * bias;
    }
    return sums;
  }

  private static double[] temper(double[] input, float[] base, double beta) {
    double[] tempered = new double[input.length];
    for (int unit = 0; unit < input.length; unit++) {
      tempered[unit] = base[unit] + beta * (input[unit] - base[unit]);
    }
    return tempered;
  }

  private double[] sample(Units units, double[] means, int row, Site site) {
    double[] state = new double[means.length];
    for (Units.Segment segment : units.segments()) {
      if (segment.kind() == Units.Kind.SOFTMAX) {
        int chosen = segment.start();
        double rest = uniform(chosen, row, site) - means[chosen];
        while (rest >= 0 && chosen < segment.end() - 1) {
          chosen++;
          rest -= means[chosen];
        }
        state[chosen] = 1;
        continue;
      }
      for (int unit = segment.start(); unit < segment.end(); unit++) {
        if (segment.kind() == Units.Kind.GAUSSIAN) {
          state[unit] =
              means[unit]
                  + Philox.normal(seed(), unit, schedule().stream(row), step(), site.code());
        } else {
          state[unit] = uniform(unit, row, site) < means[unit] ? 1 : 0;
        }
      }
    }
    return state;
  }

  private float uniform(int unit, int row, Site site) {
    return Philox.uniform(seed(), unit, schedule().stream(row), step(), site.code());
  }

  private long seed() {
    return schedule().seed();
  }

  private int step() {
    return schedule().firstStep() + index;
  }

  private static void store(double[] values, Matrix into, int row, @Nullable Matrix clamped) {
    for (int unit = 0; unit < values.length; unit++) {
      if (clamped == null || cells(clamped)[row][unit] == 0) {
        cells(into)[row][unit] = (float) values[unit];
      }
    }
  }
}
