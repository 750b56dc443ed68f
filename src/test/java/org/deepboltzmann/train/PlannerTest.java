package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.internal.sequence.Locus;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
  private static final Rows LARGE =
      Rows.of(Units.binary(784), new float[784]).select(new int[60_000]);

  @ParameterizedTest
  @CsvSource({
    "true, 10, 30, 1, 5",
    "true, 10, 100, 1, 15",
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

  /** Rows have their first cells on in one of two clusters, and their last cells in both. */
  @ParameterizedTest
  @CsvSource({"20, 0, , 1, 0.3", "28, 0, , 0.171, 0", "0, 60, , 0.2, 0", "20, 0, 0.1, 0.1, 0"})
  void onlySparseRowsWithoutStrongClustersAreDamped(
      int clustered, int constant, Double given, double rate, double damping) {
    float[] cells = new float[512];
    Arrays.fill(cells, 0, clustered, 1);
    Arrays.fill(cells, 256 - constant, 256, 1);
    Arrays.fill(cells, 512 - constant, 512, 1);
    int[] halves = IntStream.range(0, 20_000).map(row -> row / 10_000).toArray();
    Rows rows = Rows.of(Units.binary(256), cells).select(halves);
    Choices choices = new Choices();
    choices.hidden = List.of(30, 10);
    choices.learningRate = given;
    Plan plan = new Planner(choices, Encoding.of(rows.units()), rows, false).plan(true);
    assertEquals(rate, plan.fineTuning().pace().rate(), 0.001);
    assertEquals(damping, plan.fineTuning().optimiser().damping());
    assertEquals(damping > 0 ? List.of(-4.0, -2.0) : List.of(0.0, 0.0), plan.initialBiases());
  }

  @ParameterizedTest
  @CsvSource({
    "200, 100, 100, , 0.3",
    "201, 100, 100, , 0",
    "200, 99, 100, , 0",
    "200, 100, 99, , 0",
    "200, 100, 100, 0.0002, 0"
  })
  void noisyStepsAndAGivenDecayAreNotDamped(
      int on, int batch, int chains, Double decay, double damping) {
    float[] cells = new float[2048];
    Arrays.fill(cells, 0, on, 1);
    Rows rows = Rows.of(Units.binary(2048), cells).select(new int[20_000]);
    Choices choices = new Choices();
    choices.hidden = List.of(30, 10);
    choices.batchSize = batch;
    choices.chains = chains;
    choices.weightDecay = decay;
    Plan plan = new Planner(choices, Encoding.of(rows.units()), rows, false).plan(true);
    assertEquals(damping, plan.fineTuning().optimiser().damping());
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
    "BINARY, 10000, DEFAULT, -2",
    "BINARY, 10000, PAPER, 0"
  })
  void onlyLargeDataStartsItsFirstLayerSparse(
      Units.Kind kind, int count, Recipe recipe, float bias) {
    Units units = new Units(List.of(new Units.Segment(kind, 0, 256)));
    Choices choices = new Choices();
    choices.hidden = List.of(3, 4);
    choices.shares = Shares.parse("1/2,1/2");
    choices.recipe = recipe;
    Rows rows = Rows.of(units, new float[256]).select(new int[count]);
    Plan plan = new Planner(choices, Encoding.of(rows.units()), rows, false).plan(true);
    assertEquals(bias, Pretraining.untrained(plan, 1, Encoding.of(units)).biases(1)[0]);
    assertEquals(0, Pretraining.untrained(plan, 2, Encoding.binary(3)).biases(1)[0]);
  }
}
