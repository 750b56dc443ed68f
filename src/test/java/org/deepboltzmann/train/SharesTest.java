package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharesTest {
  private static final int HIDDEN = 4;

  @AutoClose private final Engine engine = Engines.open("reference");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1/2,1/2     | 2 1 1 2",
        "1/3,2/3     | 3 1 1 1.5",
        "1/2,1/4,1/4 | 2 1 2 2 1 2",
        "1/3,1/3,1/3 | 3 1 2 1.5 1 2"
      })
  void ruleGivesThePapersFourSchemes(String text, String upsAndDowns) {
    Shares shares = Shares.parse(text);
    String[] expected = upsAndDowns.split(" ");
    for (int layer = 1; layer <= expected.length / 2; layer++) {
      assertEquals(Double.parseDouble(expected[2 * layer - 2]), shares.up(layer), 1e-12);
      assertEquals(Double.parseDouble(expected[2 * layer - 1]), shares.down(layer), 1e-12);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1/2,1/3", "0,1", "-1,2", "1/0,1", "a,b", "NaN", "1/2,1/2,"})
  void badSharesAreRefused(String text) {
    assertThrows(BadInputException.class, () -> Shares.parse(text));
  }

  @Test
  void stackComposesByAddingInnerBiases() {
    Dbm lower = Tiny.model(1, 1, Units.binary(3), 1);
    Dbm upper = Tiny.model(2, 1, Units.binary(1), 2);
    Dbm whole = Pretraining.compose(List.of(lower, upper), Shares.standard(2));
    assertArrayEquals(lower.biases(0), whole.biases(0));
    assertEquals(lower.biases(1)[0] + upper.biases(0)[0], whole.biases(1)[0]);
    assertArrayEquals(upper.biases(1), whole.biases(2));
    assertArrayEquals(upper.weights(0), whole.weights(1));
    assertEquals(3, whole.upFactors().get(0), 1e-12);
  }

  /** Replacing k − 1 of a prior's k factors earns at least (k − 1)/k of replacing them all. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void replacingPartOfThePriorImprovesTheBound(int k) {
    Random random = new Random(k);
    int positive = 0;
    for (int trial = 0; trial < 60; trial++) {
      float[] f = Tiny.normals(random, 3 * HIDDEN, 1);
      float[] g = Tiny.normals(random, 2 * HIDDEN, 1);
      float[] q = new float[5 * HIDDEN];
      for (int cell = 0; cell < q.length; cell++) {
        q[cell] = random.nextInt(2);
      }
      Rows rows = Rows.of(Units.binary(HIDDEN), q);
      double before = expectedLogPrior(rows, f, k, g, 0);
      double whole = expectedLogPrior(rows, f, 0, g, k) - before;
      double part = expectedLogPrior(rows, f, 1, g, k - 1) - before;
      assertTrue(part >= (k - 1.0) / k * whole - 1e-9, "trial " + trial);
      positive += whole > 0 ? 1 : 0;
    }
    assertTrue(positive >= 10, positive + " cases had something to gain");
  }

  /** E_q log p(h), for an RBM over h whose other side is so many copies of each group of units. */
  private double expectedLogPrior(Rows q, float[] f, int copiesOfF, float[] g, int copiesOfG) {
    List<float[]> groups = new ArrayList<>(Collections.nCopies(copiesOfF, f));
    groups.addAll(Collections.nCopies(copiesOfG, g));
    int others = groups.stream().mapToInt(group -> group.length / HIDDEN).sum();
    float[] weights = new float[HIDDEN * others];
    int column = 0;
    for (float[] group : groups) {
      for (int cell = 0; cell < group.length; cell++) {
        weights[cell % HIDDEN * others + column + cell / HIDDEN] = group[cell];
      }
      column += group.length / HIDDEN;
    }
    Dbm prior =
        Dbm.of(
            Encoding.binary(HIDDEN),
            List.of(weights),
            List.of(new float[HIDDEN], new float[others]));
    return Evaluator.defaults().exact(true).evaluate(prior, q, engine).logProb();
  }
}
