package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    Stage stage = new Planner(choices, LARGE, false).plan(pretrain).fineTuning();
    assertEquals(rate, stage.pace().rate());
    assertEquals(sweeps, stage.negative().sweeps());
  }
}
