package org.deepboltzmann.infer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplingTest {
  private static final float NAN = Float.NaN;
  private static final Dbm MODEL = Tiny.model(1, 0.8, Tiny.DISCRETE, 3, 2, 2);

  @AutoClose private final Engine engine = Engines.open("cpu");

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "reference"})
  void samplesFollowTheExactProbabilities(String name) {
    try (Engine sampling = Engines.open(name)) {
      float[] samples =
          Sampler.defaults().burnIn(20).thin(10).sample(MODEL, 5500, sampling).values();
      assertTrue(fit(Tiny.states(Tiny.DISCRETE), samples) > 0.001);
    }
  }

  @Test
  void gaussianSamplesHaveTheExactMoments() {
    Dbm model = Tiny.model(2, 0.7, Tiny.MIXED, 3, 2);
    float[] samples = Sampler.defaults().burnIn(30).thin(10).sample(model, 20_000, engine).values();
    double logZ = Tiny.logZ(model);
    for (int power : new int[] {1, 2}) {
      double exact =
          Tiny.states(Tiny.MIXED).stream()
              .mapToDouble(v -> Math.pow(v[0], power) * Math.exp(Tiny.logPStar(model, v) - logZ))
              .sum();
      double seen =
          IntStream.range(0, 20_000).mapToDouble(r -> Math.pow(samples[5 * r], power)).sum();
      assertEquals(exact, seen / 20_000, 0.04 * power * power);
    }
  }

  @Test
  void twoDrawsWithOneSeedDifferAndRepeatOnEveryRun() {
    Dbm model = Tiny.model(1, 0.1, Units.binary(64), 4);
    float[] first = Sampler.defaults().burnIn(5).sample(model, 2, engine).values();
    assertFalse(Arrays.equals(first, 0, 64, first, 64, 128));
    assertArrayEquals(first, Sampler.defaults().burnIn(5).sample(model, 2, engine).values());
  }

  @Test
  void chainsSayWhetherTheyForgotTheirStart() {
    float[] weights = new float[20 * 20];
    float[] bias = new float[20];
    Arrays.fill(weights, 1);
    Arrays.fill(bias, -10);
    Dbm stuck = Dbm.of(Encoding.binary(20), List.of(weights), List.of(bias, bias));
    float[] values = new float[40];
    Arrays.fill(values, 0, 20, 1);
    Sampler sampler = Sampler.defaults().burnIn(50).from(Rows.of(Units.binary(20), values));
    assertFalse(sampler.stream(stuck, 500, engine, block -> {}).forgotStart());
    Dbm loose = Tiny.model(1, 0.2, Units.binary(20), 20);
    assertTrue(sampler.stream(loose, 500, engine, block -> {}).forgotStart());
  }

  @Test
  void imputationFollowsTheExactConditionalAndKeepsGivenCells() {
    Rows rows = Rows.of(Tiny.DISCRETE, new float[] {1, NAN, NAN, NAN, NAN}).select(new int[450]);
    List<Imputer.Block> blocks = new ArrayList<>();
    Imputer.defaults().draws(4).stream(MODEL, rows, engine, blocks::add);
    List<float[]> possible = Tiny.states(Tiny.DISCRETE).stream().filter(v -> v[0] == 1).toList();
    float[] draws = joined(blocks.stream().flatMap(block -> block.draws().stream()).toList());
    assertEquals(450 * 4 * 5, draws.length);
    assertTrue(fit(possible, draws) > 0.001);

    float[] means = joined(blocks.stream().map(Imputer.Block::means).toList());
    double total = Tiny.logSum(possible, v -> Tiny.logPStar(MODEL, v));
    for (int unit = 0; unit < 5; unit++) {
      int u = unit;
      double exact =
          possible.stream()
              .mapToDouble(v -> v[u] * Math.exp(Tiny.logPStar(MODEL, v) - total))
              .sum();
      assertEquals(
          exact, IntStream.range(0, 450).mapToDouble(r -> means[5 * r + u]).sum() / 450, 0.01);
    }
  }

  @Test
  void rowsWithNothingMissingComeBackUnchanged() {
    float[] values = {1, 0, 0, 1, 0, 0, 0, 1, 0, 0};
    List<Imputer.Block> blocks = new ArrayList<>();
    Imputer.defaults().draws(1).stream(MODEL, Rows.of(Tiny.DISCRETE, values), engine, blocks::add);
    assertArrayEquals(values, blocks.get(0).means());
    assertArrayEquals(values, blocks.get(0).draws().get(0));
  }

  /** The chi-square test's p-value. Every sample must be one of the states. */
  private static double fit(List<float[]> states, float[] samples) {
    long[] counts = new long[states.size()];
    for (int start = 0; start < samples.length; start += 5) {
      float[] row = Arrays.copyOfRange(samples, start, start + 5);
      counts[
          IntStream.range(0, counts.length)
              .filter(s -> Arrays.equals(states.get(s), row))
              .findFirst()
              .orElseThrow()]++;
    }
    double[] odds = states.stream().mapToDouble(v -> Math.exp(Tiny.logPStar(MODEL, v))).toArray();
    return new ChiSquareTest().chiSquareTest(odds, counts);
  }

  private static float[] joined(List<float[]> parts) {
    float[] all = new float[parts.stream().mapToInt(part -> part.length).sum()];
    int next = 0;
    for (float[] part : parts) {
      System.arraycopy(part, 0, all, next, part.length);
      next += part.length;
    }
    return all;
  }
}
