package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DampingTest {
  private static final int ROWS = 128;

  @AutoClose private final Engine engine = Engines.open("cpu");

  /** Orthogonal patterns of ±1. */
  private static double walsh(int number, int at) {
    return 1 - 2 * (Integer.bitCount(number & at) & 1);
  }

  /** Rows about a mean of 0.5, with these deviations along orthonormal axes. */
  private static float[] rows(int units, double... deviations) {
    float[] cells = new float[ROWS * units];
    for (int cell = 0; cell < cells.length; cell++) {
      double value = 0.5;
      for (int axis = 0; axis < deviations.length; axis++) {
        double along = deviations[axis] * walsh(axis + 1, cell / units);
        value += along * walsh(axis, cell % units) / Math.sqrt(units);
      }
      cells[cell] = (float) value;
    }
    return cells;
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 128})
  void shrinksOnlyTheAxesAboveItsLevelAndKeepsTheMean(int units) {
    float[] damped = damped(rows(units, 3, 1, 0.2));
    assertArrayEquals(rows(units, 0.25 / 3, 0.25, 0.2), damped, 1e-4f);
  }

  @ParameterizedTest
  @ValueSource(floats = {0, 1, Float.NaN})
  void rowsThatDoNotVaryAreLeftAlone(float value) {
    float[] cells = new float[ROWS * 3];
    Arrays.fill(cells, value);
    assertEquals(value, damped(cells)[0]);
  }

  private float[] damped(float[] cells) {
    try (Scope scope = new Scope(engine)) {
      Matrix states = scope.matrix(ROWS, cells);
      Damping damping = new Damping(states.columns(), 0.25, scope);
      damping.fit(states);
      var view = damping.of(ROWS);
      Matrix[] out = new Matrix[1];
      engine.run(Schedule.plain(0, 0, 1), () -> out[0] = view.apply(states));
      return out[0].read();
    }
  }
}
