package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.sequence.Locus;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PlannerTest {
  private static final Rows LARGE =
      Rows.of(Units.binary(784), new float[784]).select(new int[60_000]);

  @ParameterizedTest
  @CsvSource({
    "true, 10, 30, 0.2, 5",
    "true, 10, 100, 0.2, 15",
    "true, 1, 1, 0.05, 5",
    "false, 10, 30, 0.05, 5"
  })
  void largeRecipeFollowsTheLengthOfEachStage(
      boolean pretrain, int pretrainEpochs, int epochs, double rate, int sweeps) {
    Choices choices = new Choices();
    choices.hidden = List.of(500, 500, 1000);
    choices.pretrainEpochs = pretrainEpochs;
    choices.epochs = epochs;
    Stage stage =
        new Planner(choices, Encoding.of(LARGE.units()), LARGE, false).plan(pretrain).fineTuning();
    assertEquals(rate, stage.pace().rate());
    assertEquals(sweeps, stage.negative().sweeps());
  }

  @ParameterizedTest
  @EnumSource(Recipe.class)
  void theRateScaleMovesEveryRbmAndNotFineTuning(Recipe recipe) {
    Choices choices = new Choices();
    choices.hidden = List.of(500, 500, 1000);
    choices.recipe = recipe;
    Plan usual = new Planner(choices, Encoding.of(LARGE.units()), LARGE, false).plan(true);
    choices.rateScale = 0.25;
    Plan slow = new Planner(choices, Encoding.of(LARGE.units()), LARGE, false).plan(true);
    for (int rbm = 0; rbm < 3; rbm++) {
      assertEquals(
          usual.pretraining().get(rbm).pace().rate() / 4,
          slow.pretraining().get(rbm).pace().rate());
    }
    assertEquals(usual.fineTuning(), slow.fineTuning());
  }

  @ParameterizedTest
  @CsvSource({"16, 50, 25", "16, 200, 100", "256, 50, 100"})
  void onlyATinyNarrowTableHasFewerChains(int columns, int count, int chains) {
    Choices choices = new Choices();
    choices.hidden = List.of(3);
    Rows rows = Rows.of(Units.binary(columns), new float[columns]).select(new int[count]);
    Plan plan = new Planner(choices, Encoding.of(rows.units()), rows, false).plan(true);
    assertEquals(chains, plan.fineTuning().negative().chains());
  }

  @ParameterizedTest
  @CsvSource({"20, 0.7", "1000, 0"})
  void sitesKeepAllTheirRowsAndTheirShares(int count, double opening) {
    List<Column> sites =
        IntStream.range(0, count)
            .mapToObj(at -> new Locus("1", at, "A", "G", ".").column(false))
            .toList();
    Encoding encoding = new Encoding(sites, true, List.of(), false, Units.binary(count));
    Rows rows = Rows.of(encoding.units(), new float[count]).select(new int[600]);
    Choices choices = new Choices();
    choices.hidden = List.of(20, 10);
    Plan plan = new Planner(choices, encoding, rows, false).plan(true);
    assertEquals(0, plan.heldOutRows());
    assertFalse(plan.mindsModes());
    assertEquals(opening, plan.fineTuning().opening().share());
  }

  /** An input of −4 is a bias of −2, since the first RBM doubles it. */
  @ParameterizedTest
  @CsvSource({
    "GAUSSIAN, 10000, DEFAULT, -2",
    "GAUSSIAN, 10000, PAPER, 0",
    "GAUSSIAN, 9999, DEFAULT, 0",
    "BINARY, 10000, DEFAULT, 0"
  })
  void onlyLargeGaussianDataStartsItsFirstLayerSparse(
      Units.Kind kind, int count, Recipe recipe, float bias) {
    Units units = new Units(List.of(new Units.Segment(kind, 0, 256)));
    Choices choices = new Choices();
    choices.hidden = List.of(3, 2);
    choices.shares = Shares.parse("1/2,1/2");
    choices.recipe = recipe;
    Rows rows = Rows.of(units, new float[256]).select(new int[count]);
    Plan plan = new Planner(choices, Encoding.of(rows.units()), rows, false).plan(true);
    assertEquals(bias, Pretraining.untrained(plan, 1, Encoding.of(units)).biases(1)[0]);
    assertEquals(0, Pretraining.untrained(plan, 2, Encoding.binary(3)).biases(1)[0]);
  }
}
