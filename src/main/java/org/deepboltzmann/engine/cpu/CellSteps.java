package org.deepboltzmann.engine.cpu;

import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.Lanes.TILE_ROWS;

import java.util.Arrays;
import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Sum;
import org.jspecify.annotations.Nullable;

/** The operations that have no product. Their loops are plain enough for Java to vectorise. */
record CellSteps(Workers workers) {
  private static final Kernels KERNELS = Kernels.BEST;

  /** What a cell costs, in multiply-adds. */
  private static final int COST = 32;

  void activate(Activation step) {
    Panels into = Panels.of(step.into());
    forEachBand(
        into,
        (band, scratch) -> {
          for (int panel = 0; panel < into.panels(); panel++) {
            Tile tile = band(into, band, panel);
            float[] values = respond(step, tile, scratch);
            multiply(values, step.mask(), tile, scratch);
            multiply(values, step.errors(), tile, scratch);
            into.store(tile, values, null);
          }
        });
  }

  void add(Sum sum) {
    Panels into = Panels.of(sum.into());
    Panels direction = Panels.of(sum.direction());
    forEachBand(
        into,
        (band, scratch) -> {
          float[] factors = factors(sum, band, scratch);
          for (int panel = 0; panel < into.panels(); panel++) {
            Tile tile = band(into, band, panel);
            float[] values = copy(sum.start(), tile, scratch.inputs);
            for (int row = 0; row < tile.rows(); row++) {
              int from = direction.at(panel, tile.firstRow() + row);
              KERNELS.addScaled(values, row * PANEL, factors[row], direction.cells, from, PANEL);
            }
            into.store(tile, values, null);
          }
        });
  }

  /** The factor on each of a band's rows of the direction. */
  private static float[] factors(Sum sum, int band, Scratch scratch) {
    float[] factors = scratch.row(TILE_ROWS);
    Arrays.fill(factors, 0, TILE_ROWS, sum.scale());
    if (!sum.normalised()) {
      return factors;
    }
    Panels direction = Panels.of(sum.direction());
    float[] squares = scratch.means;
    Scratch.clear(squares, Lanes.TILE);
    for (int panel = 0; panel < direction.panels(); panel++) {
      Tile tile = band(direction, band, panel);
      addSquares(copy(direction, tile, scratch.slopes), squares, tile.count());
    }
    for (int row = 0; row < TILE_ROWS; row++) {
      float total = 0;
      for (int cell = row * PANEL; cell < (row + 1) * PANEL; cell++) {
        total += squares[cell];
      }
      factors[row] /= (float) Math.sqrt(total) + Sum.SHORTEST;
    }
    return factors;
  }

  private static void addSquares(float[] values, float[] sums, int count) {
    for (int i = 0; i < count; i++) {
      sums[i] += values[i] * values[i];
    }
  }

  /** The scale times f, or times f′. */
  private static float[] respond(Activation step, Tile tile, Scratch scratch) {
    float[] values = copy(step.inputs(), tile, scratch.inputs);
    boolean up = step.errors() == null;
    if (step.curve() == Activation.Curve.RECTIFIER) {
      rectify(values, up ? step.scale() : 1, tile.count());
      if (!up) {
        toSigns(values, step.scale(), tile.count());
      }
      return values;
    }
    KERNELS.logistic(values, scratch.means, tile.count());
    if (up) {
      centre(scratch.means, step.scale(), tile.count());
    } else {
      toSlopes(scratch.means, step.scale(), tile.count());
    }
    return scratch.means;
  }

  private static void rectify(float[] values, float scale, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = scale * Math.max(values[i], 0);
    }
  }

  /** For values of 0 or more. Two factors bring the least float past 1, with no branch. */
  private static void toSigns(float[] values, float scale, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = scale * Math.min(values[i] * 0x1p100f * 0x1p100f, 1);
    }
  }

  private static void centre(float[] means, float scale, int count) {
    for (int i = 0; i < count; i++) {
      means[i] = scale * (means[i] - 0.5f);
    }
  }

  private static void toSlopes(float[] means, float scale, int count) {
    for (int i = 0; i < count; i++) {
      means[i] = scale * means[i] * (1 - means[i]);
    }
  }

  private static void multiply(float[] values, @Nullable Matrix by, Tile tile, Scratch scratch) {
    if (by != null) {
      float[] factors = copy(by, tile, scratch.slopes);
      int count = tile.count();
      for (int i = 0; i < count; i++) {
        values[i] *= factors[i];
      }
    }
  }

  private static float[] copy(Matrix matrix, Tile tile, float[] into) {
    Panels from = Panels.of(matrix);
    System.arraycopy(from.cells, from.at(tile.panel(), tile.firstRow()), into, 0, tile.count());
    return into;
  }

  private static Tile band(Panels matrix, int band, int panel) {
    return new Tile(panel, 0, matrix.rows()).from(band * TILE_ROWS);
  }

  private void forEachBand(Panels into, Workers.Task task) {
    workers.run(Lanes.parts(into.rows(), TILE_ROWS), (long) COST * into.count, task);
    into.changed();
  }
}
