package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DampedRecipeTest {
  private final Choices choices = new Choices();

  DampedRecipeTest() {
    choices.hidden = List.of(30, 10, 20);
    choices.recipe = Recipe.DAMPED;
  }

  /** Half of the rows have their first cells on, and all have their last. */
  private static Rows rows(int width, int clustered, int constant) {
    float[] cells = new float[2 * width];
    Arrays.fill(cells, 0, clustered, 1);
    Arrays.fill(cells, width - constant, width, 1);
    Arrays.fill(cells, 2 * width - constant, 2 * width, 1);
    int[] halves = IntStream.range(0, 20_000).map(row -> row / 10_000).toArray();
    return Rows.of(Units.binary(width), cells).select(halves);
  }

  private Plan plan(Rows rows, boolean pretrain) {
    return new Planner(choices, Encoding.of(rows.units()), rows, false).plan(pretrain);
  }

  @Test
  void onlyANarrowerUpperLayerIsCentredAndStartsSparse() {
    Plan plan = plan(rows(2048, 0, 200), true);
    assertEquals(List.of(-4.0, -2.0, 0.0), plan.initialBiases());
    assertEquals(
        List.of(true, true, false),
        plan.pretraining().stream().map(stage -> stage.optimiser().centred()).toList());
    assertEquals(0.3, plan.fineTuning().optimiser().damping());
  }

  @ParameterizedTest
  @CsvSource({"75, 1", "76, 0.5"})
  void everyRunTakesFifteenSweepsAndALongOneHalfTheRate(int epochs, double rate) {
    choices.epochs = epochs;
    Stage stage = plan(rows(256, 20, 0), true).fineTuning();
    assertEquals(15, stage.negative().sweeps());
    assertEquals(rate, stage.pace().rate());
  }

  @Test
  void theDefaultRecipeIsNotDamped() {
    choices.recipe = Recipe.DEFAULT;
    Plan plan = plan(rows(256, 20, 0), true);
    assertEquals(0, plan.fineTuning().optimiser().damping());
    assertEquals(List.of(0.0, 0.0, 0.0), plan.initialBiases());
  }

  @ParameterizedTest
  @CsvSource({
    "256, 28, 0, 20, 100, 100, true, vary together",
    "256, 0, 60, 20, 100, 100, true, cells on",
    "2048, 0, 201, 20, 100, 100, true, cells on",
    "256, 20, 0, 9, 100, 100, true, pretrain",
    "256, 20, 0, 20, 100, 100, false, Trainer.from",
    "256, 20, 0, 20, 99, 100, true, under 100",
    "256, 20, 0, 20, 100, 99, true, under 100"
  })
  void aRunThatTheRateCouldRuinNeedsARateOfItsOwn(
      int width,
      int clustered,
      int constant,
      int epochs,
      int batch,
      int chains,
      boolean pretrain,
      String cause) {
    Rows rows = rows(width, clustered, constant);
    choices.pretrainEpochs = epochs;
    choices.batchSize = batch;
    choices.chains = chains;
    String said = assertThrows(BadInputException.class, () -> plan(rows, pretrain)).getMessage();
    assertTrue(said.contains(cause) && said.contains("Trainer.learningRate"), said);
    choices.learningRate = 0.1;
    Stage stage = plan(rows, pretrain).fineTuning();
    assertEquals(0.1, stage.pace().rate());
    assertEquals(0.3, stage.optimiser().damping());
  }

  @Test
  void gapsDoNotHideClusters() {
    Random random = new Random(1);
    float[] cells = new float[500 * 256];
    for (int cell = 0; cell < cells.length; cell++) {
      boolean on = cell < cells.length / 2 && cell % 256 < 48;
      cells[cell] = random.nextBoolean() ? Float.NaN : on ? 1 : 0;
    }
    int[] repeated = IntStream.range(0, 20_000).map(row -> row / 40).toArray();
    Rows rows = Rows.of(Units.binary(256), cells).select(repeated);
    assertTrue(Spread.of(rows) < 6);
    String said = assertThrows(BadInputException.class, () -> plan(rows, true)).getMessage();
    assertTrue(said.contains("vary together"), said);
  }

  @ParameterizedTest
  @CsvSource({"DAMPED, 0.01", "DEFAULT, 1"})
  void aDampedBatchOfOneRowTakesItsShareOfTheRate(Recipe recipe, double share) {
    choices.recipe = recipe;
    Stage stage = plan(rows(256, 20, 0), true).fineTuning();
    assertEquals(share * stage.pace().rate(), stage.tick(200, 1000, 1).rate(), 1e-7);
    assertEquals(stage.pace().rate(), stage.tick(200, 1000, 100).rate(), 1e-7);
  }

  @Test
  void aRunWithNoFineTuningNeedsNoRate() {
    choices.epochs = 0;
    assertEquals(0, plan(rows(256, 0, 60), true).fineTuning().epochs());
  }

  @ParameterizedTest
  @CsvSource({"BINARY, 255, 10000", "BINARY, 256, 9999", "GAUSSIAN, 256, 10000"})
  void otherKindsOfDataAreRefused(Units.Kind kind, int width, int count) {
    Units units = new Units(List.of(new Units.Segment(kind, 0, width)));
    Rows rows = Rows.of(units, new float[width]).select(new int[count]);
    choices.learningRate = 0.1;
    String said = assertThrows(BadInputException.class, () -> plan(rows, true)).getMessage();
    assertTrue(said.contains("This run has " + count + " rows"), said);
  }

  /** Each of four causes, on in a third of the rows, raises 16 cells from 0.02 to 0.4. */
  @Test
  void dampedStepsNearTheTrueLikelihood() {
    Random random = new Random(1);
    float[] cells = new float[10_000 * 256];
    for (int start = 0; start < cells.length; start += 16) {
      double chance = start % 256 < 64 && random.nextInt(3) == 0 ? 0.4 : 0.02;
      for (int cell = start; cell < start + 16; cell++) {
        cells[cell] = random.nextDouble() < chance ? 1 : 0;
      }
    }
    Rows rows = Rows.of(Units.binary(256), cells);
    Rows some = rows.select(IntStream.range(0, 500).toArray());
    try (Engine engine = Engines.open("cpu")) {
      Trainer trainer = Trainer.layers(8, 3).recipe(Recipe.DAMPED).pretrainEpochs(20);
      Training training = trainer.gibbsSteps(2).epochs(5).run(Encoding.binary(256), rows, engine);
      Evaluator exact = Evaluator.defaults().exact(true);
      double before = exact.evaluate(training.pretrained(), some, engine).logProb();
      double after = exact.evaluate(training.model(), some, engine).logProb();
      double truth =
          IntStream.range(0, 500 * 16).mapToDouble(i -> truth(cells, 16 * i)).sum() / 500;
      assertEquals(truth, after, 0.5);
      assertTrue(after > before + 0.2, before + " became " + after);
    }
  }

  /** The log-probability of 16 cells under the process that drew them. */
  private static double truth(float[] cells, int start) {
    double on = IntStream.range(start, start + 16).mapToDouble(cell -> cells[cell]).sum();
    double share = start % 256 < 64 ? 1 / 3.0 : 0;
    return Math.log(
        share * Math.pow(0.4, on) * Math.pow(0.6, 16 - on)
            + (1 - share) * Math.pow(0.02, on) * Math.pow(0.98, 16 - on));
  }
}
