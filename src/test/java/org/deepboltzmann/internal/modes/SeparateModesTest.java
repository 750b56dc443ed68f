package org.deepboltzmann.internal.modes;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.deepboltzmann.Clustered;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.infer.Features;
import org.deepboltzmann.infer.Imputer;
import org.deepboltzmann.internal.infer.Annealer;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Mode;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Models whose chains never cross, with no kept chains, against exact sums. */
class SeparateModesTest {
  private static final Evaluator BRIEF = Evaluator.defaults().temperatures(500).chains(60);

  @AutoClose private final Engine engine = Engines.open("cpu");

  private static Clustered table(int binary, int groups, int gaussian) {
    return new Clustered(3, Clustered.units(binary, groups, gaussian), 2.2, 0.5, 0.3, 0.2);
  }

  private static Dbm deepened(Dbm rbm) {
    Random random = new Random(5);
    return Dbm.of(
        rbm.encoding(),
        List.of(rbm.weights(0), Tiny.normals(random, rbm.size(1) * 4, 0.7)),
        List.of(rbm.biases(0), rbm.biases(1), Tiny.normals(random, 4, 0.5)));
  }

  private static Rows copies(Clustered table, int count, Supplier<float[]> row) {
    return Tiny.rows(table.units, Stream.generate(row).limit(count).toList());
  }

  @ParameterizedTest
  @CsvSource({"cpu,100,0,0,false", "cpu,60,10,20,true", "reference,90,3,3,true"})
  void logZIsRightThoughTheRowsAreAllOfTheLightestMode(
      String name, int binary, int groups, int gaussian, boolean deep) {
    Clustered table = table(binary, groups, gaussian);
    Dbm model = deep ? deepened(table.model(-12, 9, 8)) : table.model(-12, 9, 8);
    Clustered.Exact exact = table.new Exact(model);
    try (Engine chosen = Engines.open(name)) {
      Likelihood result = BRIEF.evaluate(model, copies(table, 10, () -> table.row(0, 1)), chosen);
      assertEquals(exact.logZ(), result.partition().logZ(), 0.3);
      assertEquals(exact.logZ(), result.partition().reverse().orElseThrow(), 0.3);
      assertEquals(List.of(), result.warnings());
      assertEquals(1, result.modes().get(0).share());
      assertEquals(Math.log(exact.weights()[0]), Math.log(result.modes().get(0).weight()), 0.5);
    }
  }

  @Test
  void modesHaveTheRowsSharesAndTheModelsWeights() {
    Clustered table = table(100, 0, 0);
    Dbm model = table.model(10, 12, 11);
    double[] weights = table.new Exact(model).weights();
    List<Mode> modes = BRIEF.evaluate(model, table.rows(100, 1), engine).modes();

    for (int c = 0; c < 3; c++) {
      assertEquals(table.shares[c], modes.get(c).share(), 1e-9);
      assertEquals(weights[c], modes.get(c).weight(), 0.05);
    }
  }

  @Test
  void byDefaultASmallModelIsSummedAndStillHasItsModes() {
    Clustered table = table(100, 0, 0);
    Dbm model = table.model(10, 12, 11);
    Clustered.Exact exact = table.new Exact(model);
    Likelihood result = Evaluator.defaults().evaluate(model, table.rows(100, 1), engine);
    assertEquals(exact.logZ(), result.partition().logZ(), 1e-6);
    assertEquals(List.of(), result.warnings());
    assertArrayEquals(
        exact.weights(),
        result.modes().stream().limit(3).mapToDouble(Mode::weight).toArray(),
        0.05);
  }

  /** Rough weights leave a tenth of the temperatures imprecise, and faint ones do not. */
  @ParameterizedTest
  @CsvSource({"0.05,100", "1.5,1000"})
  void aTenthOfTheTemperaturesStandOnlyIfPrecise(double scale, int expected) {
    Dbm model = Tiny.model(1, scale, Units.binary(30), 13);
    Rows rows = Tiny.clusters(1, 5, 30);
    Modes modes = new ModeSearch(model, 1000, 1, Listener.SILENT).find(rows, engine);
    Weights weights =
        new Weighing(model, modes, 1000, 40, 1, Listener.SILENT)
            .weighThriftily(new double[modes.count()], true, Annealer.on(engine));
    assertEquals(expected, weights.temperatures());
    Likelihood exact = Evaluator.defaults().exact(true).evaluate(model, rows, engine);
    assertEquals(exact.partition().logZ(), weights.logZ(), 0.1);
  }

  @Test
  void twoModesTakenForOneAreWarnedOf() {
    Clustered table = table(100, 0, 0);
    Dbm model = table.model(-5, 12, -40);
    Modes found = new ModeSearch(model, 500, 1, Listener.SILENT).find(table.rows(30, 1), engine);
    List<float[]> draws = found.draws().stream().map(mode -> mode.get(0)).toList();
    Modes lumped = new Modes(List.of(found.usual()), List.of(draws), found.usual());
    String warnings =
        new Weighing(model, lumped, 100, 20, 1, Listener.SILENT)
            .weigh(new double[] {1}, true, Annealer.on(engine))
            .warnings()
            .toString();
    assertTrue(warnings.contains("disagree among themselves"), warnings);
    assertTrue(warnings.contains("and backwards"), warnings);
  }

  @Test
  void tooFewChainsForTheModesAreWarnedOf() {
    Clustered table = table(100, 0, 0);
    Likelihood result =
        BRIEF.chains(2).evaluate(table.model(10, 10, 10), table.rows(30, 1), engine);
    assertTrue(
        result.warnings().toString().contains("No chain reached"), result.warnings()::toString);
  }

  @ParameterizedTest
  @CsvSource({"100,0,0,false", "60,10,20,true"})
  void gapsAreFilledAcrossTheModes(int binary, int groups, int gaussian, boolean deep) {
    Clustered table = table(binary, groups, gaussian);
    Dbm model = deep ? deepened(table.model(10, 12, 11)) : table.model(10, 12, 11);
    assertEquals(
        0, table.new Exact(model).imputationError(model, table.rows(60, 0.04), engine), 0.01);
  }

  @Test
  void drawsForAnEmptyRowFollowTheModesWeights() {
    Clustered table = table(100, 0, 0);
    Dbm model = table.model(10, 12, 11);
    double[] found = new double[3];
    Imputer.defaults().draws(2).stream(
        model,
        copies(table, 200, () -> table.row(0, 0)),
        engine,
        block -> {
          for (float[] draw : block.draws()) {
            double[] shares = table.sharesOf(draw);
            Arrays.setAll(found, c -> found[c] + shares[c] / 2);
          }
        });
    assertArrayEquals(table.new Exact(model).weights(), found, 0.07);
  }

  @Test
  void featuresAreThoseOfTheLikeliestMode() {
    Clustered table = table(100, 0, 0);
    Dbm model = deepened(table.model(10, 10, 10));
    for (int cluster = 0; cluster < 3; cluster++) {
      int own = cluster;
      for (float[] features :
          Features.of(model, copies(table, 10, () -> table.row(own, 0.3)), 1, engine)) {
        assertEquals(1, features[cluster], 0.01);
      }
    }
  }

  /** The chains of this model do wander, so that each row's noise would show. */
  @Test
  void equalRowsGetEqualAnswersInEveryBlock() {
    Dbm model = Tiny.model(1, 1, Tiny.MIXED, 3, 2);
    float[] row = {Float.NaN, 1, Float.NaN, Float.NaN, Float.NaN};
    float[] other = {0.5f, Float.NaN, 0, 1, 0};
    Rows rows =
        Tiny.rows(
            Tiny.MIXED, IntStream.range(0, 450).mapToObj(i -> i % 3 == 0 ? other : row).toList());
    Set<String> means = new HashSet<>();
    Set<String> draws = new HashSet<>();
    Imputer.defaults().draws(1).stream(
        model,
        rows,
        engine,
        block -> {
          for (int at = 0; at < block.means().length; at += 5) {
            means.add(Arrays.toString(Arrays.copyOfRange(block.means(), at, at + 5)));
            draws.add(Arrays.toString(Arrays.copyOfRange(block.draws().get(0), at, at + 5)));
          }
        });
    assertEquals(2, means.size());
    assertTrue(draws.size() > 290);
    assertEquals(
        2,
        Arrays.stream(Features.of(model, rows, 2, engine))
            .map(Arrays::toString)
            .distinct()
            .count());
  }
}
