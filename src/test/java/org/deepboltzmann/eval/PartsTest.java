package org.deepboltzmann.eval;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.deepboltzmann.Clustered;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.infer.Features;
import org.deepboltzmann.infer.Imputer;
import org.deepboltzmann.infer.SampleRounds;
import org.deepboltzmann.infer.Sampler;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that is divided, as a cluster divides it, gives the bits of work that is not. */
class PartsTest {
  private static final Evaluator BRIEF = Evaluator.defaults().temperatures(60).chains(41);

  @AutoClose private final Engine engine = Engines.open("cpu");
  private final Clustered table = new Clustered(3, Clustered.units(40, 4, 3), 2.2, 0.5, 0.3, 0.2);

  /** Has modes, and keeps no chains. */
  private final Dbm clustered = table.model(-2, 1, 0);

  /** Its rows converge after different numbers of rounds. */
  private final Dbm deep = withChains(Tiny.model(1, 0.7, table.units, 20, 12));

  private static Dbm withChains(Dbm model) {
    Random random = new Random(1);
    List<float[]> chains = new ArrayList<>();
    for (int size : model.sizes()) {
      float[] states = new float[30 * size];
      IntStream.range(0, states.length).forEach(cell -> states[cell] = random.nextInt(2));
      chains.add(states);
    }
    return model.withChains(chains);
  }

  private List<Chains.Outcome> inParts(Chains all, int parts) {
    return all.split(parts).stream()
        .map(part -> part.anneal(clustered, engine, Listener.SILENT))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 1000})
  void splitChainsGiveTheSameLogZBothWaysAndTheSameModes(int parts) {
    Rows rows = table.rows(30, 1);
    Likelihood whole = BRIEF.evaluate(clustered, rows, engine);
    Likelihood split = BRIEF.evaluate(clustered, rows, engine, all -> inParts(all, parts));
    assertTrue(whole.modes().size() >= 3 && whole.partition().reverse().isPresent());
    assertEquals(whole.partition(), split.partition());
    assertEquals(whole.modes(), split.modes());
  }

  @Test
  void aPartThatIsLostOrRepeatedIsRefused() {
    Rows rows = table.rows(10, 1);
    for (int copies : new int[] {1, 2}) {
      Function<Chains, List<Chains.Outcome>> faulty =
          all -> Collections.nCopies(copies, inParts(all, 2).get(0));
      assertThrows(BadInputException.class, () -> BRIEF.evaluate(clustered, rows, engine, faulty));
    }
  }

  @Test
  void aRowsScoreIsTheSameInAnyCompany() {
    assertSameInAnyCompany(
        table.rows(230, 1),
        rows ->
            Arrays.stream(BRIEF.unnormalised(deep, rows, engine))
                .mapToObj(Double::toString)
                .toList());
  }

  @Test
  void rowByRowProbabilitiesAreDrawnFairlyAndAlikeInAnyCompany() {
    Dbm model = Tiny.model(2, 0.5, Units.binary(2), 3);
    float[] values = new float[2 * 4000];
    IntStream.range(0, 4000).forEach(row -> values[2 * row] = 0.2f + row * 1e-6f);
    Rows grey = Rows.of(model.units(0), values);
    double[] ends =
        BRIEF.unnormalised(model, Rows.of(model.units(0), new float[] {0, 0, 1, 0}), engine);
    Function<Rows, List<Double>> scores =
        rows ->
            Arrays.stream(BRIEF.unnormalised(model, BRIEF.drawnRowByRow(model, rows), engine))
                .boxed()
                .toList();
    assertEquals(0.202, Collections.frequency(scores.apply(grey), ends[1]) / 4000.0, 0.02);
    assertSameInAnyCompany(grey, scores);
  }

  @Test
  void aRowsFeaturesAreTheSameInAnyCompany() {
    assertSameInAnyCompany(
        table.rows(230, 0.98),
        rows -> Arrays.stream(Features.of(deep, rows, 2, engine)).map(Arrays::toString).toList());
  }

  @Test
  void rowByRowARowsGapsAreFilledAlikeInAnyCompany() {
    assertSameInAnyCompany(table.rows(210, 0.7), rows -> filled(deep, rows));
  }

  @Test
  void rowByRowRefusesDraws() {
    assertThrows(BadInputException.class, () -> Imputer.defaults().draws(2).rowByRow(true));
  }

  private List<String> filled(Dbm model, Rows rows) {
    List<String> means = new ArrayList<>();
    int width = model.size(0);
    Imputer.defaults().rowByRow(true).stream(
        model,
        rows,
        engine,
        block ->
            IntStream.range(0, block.rows()).forEach(r -> means.add(row(block.means(), r, width))));
    return means;
  }

  private static String row(float[] block, int row, int width) {
    return Arrays.toString(Arrays.copyOfRange(block, row * width, (row + 1) * width));
  }

  /** One row alone, and every seventh row backwards. */
  private static <T> void assertSameInAnyCompany(Rows rows, Function<Rows, List<T>> job) {
    List<T> together = job.apply(rows);
    int[] some = IntStream.iterate(rows.count() - 1, row -> row >= 0, row -> row - 7).toArray();
    for (int[] chosen : List.of(new int[] {5}, some)) {
      assertEquals(
          Arrays.stream(chosen).mapToObj(together::get).toList(), job.apply(rows.select(chosen)));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void someChainsDrawTheRowsThatTheyDrawAmongAll(boolean kept) {
    Sampler usual = Sampler.defaults().burnIn(5).thin(2);
    Sampler sampler = kept ? usual : usual.fromNoise();
    int count = 71;
    int width = deep.size(0);
    int chains = sampler.chains(deep, count);
    float[] joined = new float[count * width];
    int[] edges = {0, 1, 13, chains};
    for (int part = 1; part < edges.length; part++) {
      int from = edges[part - 1];
      try (SampleRounds rounds = sampler.rounds(deep, count, from, edges[part], engine)) {
        for (int first = from; rounds.hasNext(); first += chains) {
          float[] values = rounds.next().values();
          System.arraycopy(values, 0, joined, first * width, values.length);
        }
      }
    }
    assertArrayEquals(sampler.sample(deep, count, engine).values(), joined);
  }
}
