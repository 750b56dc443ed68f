package org.deepboltzmann.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.apache.commons.math3.stat.StatUtils;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.infer.Sampler;
import org.deepboltzmann.internal.infer.Annealer;
import org.deepboltzmann.internal.modes.ModeSearch;
import org.deepboltzmann.internal.modes.Modes;
import org.deepboltzmann.internal.modes.Weighing;
import org.deepboltzmann.internal.modes.Weights;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AisTest {
  @AutoClose private final Engine engine = Engines.open("cpu");

  @ParameterizedTest
  @MethodSource("org.deepboltzmann.eval.ExactTest#models")
  void bothDirectionsFindTheExactLogZ(Dbm model) {
    Likelihood result =
        Evaluator.defaults().temperatures(1000).seed(2).evaluate(model, draws(model), engine);
    Partition partition = result.partition();
    double exact = Tiny.logZ(model);
    assertEquals(exact, partition.logZ(), 0.03);
    assertEquals(exact, partition.reverse().orElseThrow(), 0.03);
    assertTrue(partition.low().orElseThrow() < exact && exact < partition.high());
    assertEquals(List.of(), result.warnings());
  }

  /** One interval misses now and then by chance. Over many seeds, errors are of the stated size. */
  @Test
  void standardErrorIsTheSpreadOverSeeds() {
    Dbm model = Tiny.model(4, 1, Units.binary(4), 2, 3, 2);
    Modes modes = new ModeSearch(model, 20, 1, Listener.SILENT).find(null, engine);
    double exact = Tiny.logZ(model);
    double[] errors = new double[200];
    for (int seed = 0; seed < errors.length; seed++) {
      Weights weights =
          new Weighing(model, modes, 20, 100, seed, Listener.SILENT)
              .weigh(new double[modes.count()], false, Annealer.on(engine));
      errors[seed] = (weights.logZ() - exact) / weights.relativeError();
    }
    assertEquals(0, StatUtils.mean(errors), 0.25);
    assertEquals(1, Math.sqrt(StatUtils.variance(errors)), 0.2);
  }

  /** With three temperatures, a weight that is off by one step is off by a third of the way. */
  @ParameterizedTest
  @MethodSource("org.deepboltzmann.eval.ExactTest#models")
  void weightsAreUnbiasedHoweverFewTheTemperatures(Dbm model) {
    Evaluator coarse = Evaluator.defaults().temperatures(3).chains(10_000);
    Partition partition = coarse.evaluate(model, draws(model), engine).partition();
    assertEquals(Tiny.logZ(model), partition.logZ(), 0.02);
    assertEquals(Tiny.logZ(model), partition.reverse().orElseThrow(), 0.02);
  }

  @Test
  void oneWeightOfAHundredGivesAFiniteCorrectLogZ() {
    Dbm model =
        Dbm.of(
            Encoding.binary(2),
            List.of(new float[] {100, 0, 0, 0}),
            List.of(new float[2], new float[2]));
    Rows rows = Rows.of(Units.binary(2), new float[] {1, 0, 1, 1});
    Evaluator evaluator = Evaluator.defaults().temperatures(5000);
    assertEquals(
        100 + Math.log(4), evaluator.evaluate(model, rows, engine).partition().logZ(), 0.05);
    assertEquals(
        100 + Math.log(4),
        evaluator.exact(true).evaluate(model, rows, engine).partition().logZ(),
        1e-9);
  }

  /** A heavy mode of 20 units, which any other unit destroys, and which one row in 3,000 is in. */
  @Test
  void missedModeIsReported() {
    float[] weights = new float[40 * 40];
    float[] bias = new float[40];
    for (int cell = 0; cell < weights.length; cell++) {
      int inside = (cell / 40 < 20 ? 1 : 0) + (cell % 40 < 20 ? 1 : 0);
      weights[cell] = inside == 2 ? 1 : -10 * inside;
    }
    Arrays.fill(bias, -9.5f);
    Dbm model = Dbm.of(Encoding.binary(40), List.of(weights), List.of(bias, bias));
    float[] values = new float[40 * 3000];
    Arrays.fill(values, 0, 20, 1);
    Rows rows = Rows.of(Units.binary(40), values);
    Evaluator evaluator = Evaluator.defaults().temperatures(200);
    String warnings = evaluator.evaluate(model, rows, engine).warnings().toString();
    assertTrue(warnings.contains("certainly wrong"), warnings);

    // This bottom RBM passes each row up as it is.
    BeliefNetwork network = new BeliefNetwork(model, model);
    Partition partition = network.partition(rows, evaluator, engine);
    warnings = network.bound(rows, partition, evaluator, engine).warnings().toString();
    assertTrue(warnings.contains("certainly wrong"), warnings);
  }

  /** The model is the very distribution that the rows are drawn from, so nothing can beat it. */
  @Test
  void scoreAboveTheRowsOwnEntropyIsReported() {
    float[] bias = new float[200];
    Arrays.fill(bias, (float) Math.log(0.2 / 0.8));
    Dbm model = Dbm.of(Encoding.binary(200), List.of(new float[200]), List.of(bias, new float[1]));
    float[] values = new float[200 * 300];
    Arrays.fill(values, 0.2f);
    Rows rows = Rows.of(Units.binary(200), values);
    double logZ = Math.log(2) - 200 * Math.log(0.8);
    Evaluator evaluator = Evaluator.defaults();
    assertEquals(
        List.of(), evaluator.evaluate(model, rows, Partition.exact(logZ), engine).warnings());
    List<String> warnings =
        evaluator.evaluate(model, rows, Partition.exact(logZ - 1), engine).warnings();
    assertEquals(1, warnings.size());
    assertTrue(warnings.get(0).contains("too low by at least 0.90 nats"), warnings.toString());
  }

  /** Only the middle unit is uncertain, and only in the rows of the short second block. */
  @Test
  void chanceOfTheDrawsIsTakenFromEachRowAndUnit() {
    float[] values = new float[3 * 210];
    for (int row = 0; row < 210; row++) {
      values[3 * row] = row % 2;
      values[3 * row + 1] = row < 200 ? 1 : 0.5f;
      values[3 * row + 2] = 1e-30f;
    }
    Dbm model =
        Dbm.of(Encoding.binary(3), List.of(new float[3]), List.of(new float[3], new float[1]));
    Rows rows = Rows.of(Units.binary(3), values);
    assertEquals(
        10 * Math.log(0.5) + 210 * Math.log1p(-0x1p-24),
        new Bound(model, rows, null, null, Evaluator.defaults(), engine).logChance,
        1e-9);
  }

  @Test
  void intervalFollowsTheError() {
    Partition even =
        Partition.annealed(
            new Weights(new double[] {5, 5}, 0.1, 4, OptionalDouble.empty(), 1, List.of()));
    assertEquals(5 + Math.log(2), even.logZ(), 1e-12);
    assertEquals(5 + Math.log(1.4), even.low().orElseThrow(), 1e-12);
    assertEquals(5 + Math.log(2.6), even.high(), 1e-12);
    assertFalse(
        Partition.annealed(
                new Weights(new double[] {5}, 0.4, 1, OptionalDouble.empty(), 1, List.of()))
            .low()
            .isPresent());
  }

  private Rows draws(Dbm model) {
    Sampler sampler = Sampler.defaults().burnIn(50);
    return Rows.of(model.units(0), sampler.sample(model, 200, engine).values());
  }
}
