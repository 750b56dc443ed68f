package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.cuda.Emulated;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.train.Stage.Negative;
import org.deepboltzmann.train.Stage.Optimiser;
import org.deepboltzmann.train.Stage.Rule;
import org.junit.jupiter.api.Test;

/** Steps whose states are changed on their way to the gradient, by the CUDA engine's emulator. */
@Emulated
class EmulatedStepsTest {
  private static final Rows ROWS = Tiny.clusters(1, 12, 9);
  private static final Dbm MODEL = Tiny.model(1, 0.5, ROWS.units(), 5, 3);

  @Test
  void dampedStepsAreTheReferences() {
    agrees(new Optimiser(Rule.PLAIN, true, 0, 0, false, 0.1, false));
  }

  @Test
  void sparseStepsAreTheReferences() {
    agrees(new Optimiser(Rule.PLAIN, false, 0, 0, false, 0, true));
  }

  private static void agrees(Optimiser optimiser) {
    float[] right = weights("reference", optimiser);
    assertArrayEquals(right, weights("cuda", optimiser), 5e-6f);
    float[] plain = weights("reference", new Optimiser(Rule.PLAIN, optimiser.centred(), 0, 0));
    assertTrue(
        IntStream.range(0, right.length).anyMatch(i -> Math.abs(right[i] - plain[i]) > 5e-5));
  }

  private static float[] weights(String backend, Optimiser optimiser) {
    Stage stage =
        new Stage(1, 4, Negative.persistent(5, 1), 2, false, optimiser, new Pace(1, 0, 1, 1, 0));
    Plan plan =
        new Plan(
            List.of(5, 3),
            List.of(),
            1,
            List.of(),
            List.of(),
            List.of(),
            true,
            stage,
            0,
            false,
            false);
    try (Engine engine = Engines.open(backend);
        Scope scope = new Scope(engine)) {
      Learner learner = new FineTuning(plan, MODEL, scope.own(engine.rowStore(ROWS)), null, scope);
      learner.start();
      new Batches(learner, stage, Plan.FINE_TUNING, 1, ROWS, scope).run(0, 3);
      return learner.model().weights(0);
    }
  }
}
