package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.deepboltzmann.train.Stage.Origin;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RecipeTest {
  private static final Rows ROWS = Tiny.clusters(1, 200, 9);
  private static final Encoding ENCODING = Encoding.binary(9);

  @AutoClose private final Engine engine = Engines.open("cpu");

  @Test
  void matlabsUpperRbmTakesAnotherSweepEveryTwentyEpochsAtALowerRate() {
    Choices choices = new Choices();
    choices.hidden = List.of(3, 2);
    choices.shares = Shares.parse("1/2,1/2");
    choices.recipe = Recipe.MATLAB;
    Plan plan = new Planner(choices, ENCODING, ROWS, false).plan(true);
    Stage first = plan.pretraining().get(0);
    assertEquals(Origin.SAMPLED_RECONSTRUCTION, first.negative().source());
    assertEquals(1, first.sweepsAt(199, 200));
    Stage upper = plan.pretraining().get(1);
    assertEquals(400, upper.steps(ROWS.count()));
    int[] sweeps = IntStream.of(0, 39, 40, 399).map(step -> upper.sweepsAt(step, 400)).toArray();
    assertArrayEquals(new int[] {1, 1, 2, 10}, sweeps);
    assertEquals(0.05, upper.rateAt(39, 400), 1e-12);
    assertEquals(0.005, upper.rateAt(399, 400), 1e-12);
    assertTrue(plan.fineTuning().optimiser().sparse());
  }

  @Test
  void sparsityPullsTheRunningMeansTowardsEachLayersTarget() {
    try (Scope scope = new Scope(engine)) {
      Network network = Network.load(Tiny.model(1, 1, Units.binary(2), 1, 1), scope);
      Sparsity sparsity = new Sparsity(network, scope);
      Matrix states = scope.matrix(2, new float[] {1, 0.4f});
      for (int layer = 1; layer <= 2; layer++) {
        var penalty = sparsity.of(layer, 2);
        Matrix[] out = new Matrix[1];
        engine.run(Schedule.plain(0, 0, 2), () -> out[0] = penalty.apply(states));
        float taken = 0.001f * (1 - 0.9f * 0.9f) * (0.7f - (layer == 1 ? 0.2f : 0.1f));
        assertArrayEquals(new float[] {1 - taken, 0.4f - taken}, out[0].read(), 2e-7f);
      }
    }
  }

  @Test
  void allZeroWeightsTrain() {
    Dbm blank =
        Dbm.of(
            ENCODING,
            List.of(new float[36], new float[8]),
            List.of(new float[9], new float[4], new float[2]));
    Dbm model = Trainer.from(blank).epochs(400).gibbsSteps(2).run(ENCODING, ROWS, engine).model();
    double score = Evaluator.defaults().exact(true).evaluate(model, ROWS, engine).logProb();
    assertTrue(score > -9 * Math.log(2) + 1.5, "scored " + score);
    assertNotEquals(model.weights(0)[0], model.weights(0)[1]);
    assertNotEquals(model.weights(1)[0], model.weights(1)[1]);
  }

  /** Units 0 and 1 are twins. Unit 2 differs from them only above. */
  @Test
  void onlyTheLaterOfTwoTwinsIsMoved() {
    float[] lower = {1, 1, 1, 0f, -0f, 0f};
    float[] upper = {2, 2, 3};
    Dbm given =
        Dbm.of(
            Encoding.binary(2),
            List.of(lower, upper),
            List.of(new float[2], new float[3], new float[1]));
    Dbm parted = Twins.parted(given, 1);
    for (int cell = 0; cell < lower.length; cell++) {
      assertEquals(cell % 3 == 1, parted.weights(0)[cell] != lower[cell]);
    }
    assertArrayEquals(upper, parted.weights(1));
  }
}
