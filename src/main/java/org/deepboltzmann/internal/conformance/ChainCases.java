package org.deepboltzmann.internal.conformance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Annealing;
import org.deepboltzmann.engine.spi.Ascent;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Parameter;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.internal.conformance.Suite.Case;
import org.deepboltzmann.internal.infer.Ais;
import org.deepboltzmann.internal.infer.GibbsChains;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.model.Units;

/**
 * Conformance cases for steps whose products read their own samples, which an engine may know to be
 * binary. Each has too many rows, or too wide a layer, for a GPU's kernels for small products.
 */
final class ChainCases {
  private static final List<Units> NARROW = binary(5, 3, 2);
  private static final List<Units> WIDE = binary(2053, 37, 5);
  private static final List<Units> LABELS =
      List.of(LayerCases.layer(3, -27, 35, -1988), Units.binary(33));

  private static final Site SITE = Site.of(Site.Purpose.SAMPLING, 5);
  private static final double TOLERANCE = 2e-5;

  private ChainCases() {}

  static List<Case> all() {
    return List.of(
        new Case("chains, many", TOLERANCE, t -> sample(t, 521, NARROW, 0)),
        new Case("chains, wide layers", TOLERANCE, t -> sample(t, 2, WIDE, 0)),
        new Case("chains, softmax groups", TOLERANCE, t -> sample(t, 2, LABELS, 0)),
        new Case("chains, one outlying weight", TOLERANCE, t -> sample(t, 521, NARROW, -40_000)),
        new Case("chains, chosen streams", TOLERANCE, ChainCases::chooseStreams),
        new Case("chains, learning", TOLERANCE, ChainCases::learn),
        new Case("chains, weights that are inputs", TOLERANCE, ChainCases::rewrite),
        new Case("chains, annealed", 1e-4, t -> anneal(t, 2, WIDE)),
        new Case("chains, annealed groups", 1e-4, t -> anneal(t, 2, LABELS)));
  }

  /** From binary states; then, with new weights, from probabilities. */
  private static void sample(Trial trial, int rows, List<Units> units, float outlier) {
    Network network = network(trial, units);
    GibbsChains chains = new GibbsChains(network, rows, trial.scope());
    Program sweep = trial.scope().program(() -> chains.advance(1, SITE));
    Matrix hidden = chains.states().get(1);
    int cells = rows * hidden.columns();
    hidden.write(trial.array(cells, () -> trial.random().nextInt(2)));
    sweep.run(Schedule.plain(trial.seed(), 0, 2));
    record(trial, chains);
    float[] weights = network.weights().get(0).read();
    for (int i = 0; i < weights.length; i++) {
      weights[i] = i == 1 && outlier != 0 ? outlier : -weights[i];
    }
    network.weights().get(0).write(weights);
    hidden.write(trial.array(cells, () -> trial.random().nextBoolean() ? 1 : 0.3));
    sweep.run(Schedule.plain(trial.seed(), 2, 1));
    record(trial, chains);
  }

  /** Streams for all the rows, then for only the first few, then for none. */
  private static void chooseStreams(Trial trial) {
    Network network = network(trial, List.of(LayerCases.MIXED, Units.binary(7)));
    GibbsChains chains = new GibbsChains(network, 23, trial.scope());
    Program sweep = trial.scope().program(() -> chains.advance(1, SITE));
    for (int count : new int[] {23, 3, 0}) {
      int[] streams = trial.random().ints(count).toArray();
      sweep.run(Schedule.plain(trial.seed(), count, 1).withStreams(streams));
      record(trial, chains);
    }
  }

  /** Each sweep must see the weights that the step before it left. */
  private static void learn(Trial trial) {
    Network network = network(trial, NARROW);
    GibbsChains chains = new GibbsChains(network, 521, trial.scope());
    Ascent ascent =
        new Ascent(
            network.weights().stream().map(ChainCases::plain).toList(),
            network.biases().stream().map(ChainCases::plain).toList(),
            List.of(),
            NARROW.stream().map(layer -> trial.probabilities(3, layer.count())).toList(),
            chains.states());
    List<Tick> ticks = Collections.nCopies(3, Tick.learning(0.5, 0, 0));
    Runnable step =
        () -> {
          chains.advance(1, SITE);
          trial.engine().ascend(ascent);
        };
    trial.engine().run(new Schedule(trial.seed(), 0, ticks, new int[0]), step);
    record(trial, chains);
    network.weights().forEach(trial::record);
  }

  /** The same where the weights are written as inputs, each in another of a GPU's three ways. */
  private static void rewrite(Trial trial) {
    Network network = network(trial, binary(5, 3, 2, 3));
    GibbsChains chains = new GibbsChains(network, 521, trial.scope());
    List<Input> inputs =
        List.of(
            Input.of(5, 3).withBelow(trial.normal(5, 2053, 0.1), trial.normal(2053, 3, 0.1)),
            Input.of(3, 2).withPartial(trial.normal(3, 2, 1)),
            Input.of(2, 3)
                .withBelow(trial.normal(2, 2053, 0.1), trial.normal(2053, 3, 0.1))
                .scaled(2, 1));
    Runnable step =
        () -> {
          chains.advance(1, SITE);
          for (int l = 0; l < inputs.size(); l++) {
            trial.engine().input(inputs.get(l), network.weights().get(l));
          }
        };
    trial.engine().run(Schedule.plain(trial.seed(), 0, 2), step);
    record(trial, chains);
  }

  private static void anneal(Trial trial, int rows, List<Units> units) {
    Engine engine = trial.engine();
    Network network = network(trial, units);
    List<Matrix> states = network.layers(rows, trial.scope());
    List<Annealing> layers = new ArrayList<>();
    for (int l = 0; l < units.size(); l++) {
      layers.add(
          new Annealing(
              network.inputTo(l, states),
              units.get(l),
              trial.biases(rows, units.get(l)),
              l % 2 == 0 ? Annealing.Role.SUMMED_OUT : Annealing.Role.STATE,
              new Update.Draw(states.get(l), SITE.at(l, 0)),
              trial.scope().own(engine.tally(rows))));
    }
    IntConsumer advance = l -> engine.anneal(layers.get(l));
    engine.run(
        new Schedule(trial.seed(), 0, Ais.ticks(0, 3, 2, false), new int[0]),
        () -> {
          network.forAlternateLayers(0, advance);
          network.forAlternateLayers(1, advance);
        });
    states.forEach(trial::recordSample);
    trial.record(Ais.tallied(layers));
  }

  static Network network(Trial trial, List<Units> units) {
    List<Matrix> weights = new ArrayList<>();
    for (int l = 1; l < units.size(); l++) {
      int below = units.get(l - 1).count();
      weights.add(trial.normal(below, units.get(l).count(), 1 / Math.sqrt(below)));
    }
    List<Matrix> biases = units.stream().map(trial::bias).toList();
    List<Double> ones = Collections.nCopies(units.size(), 1.0);
    return new Network(trial.engine(), units, weights, biases, ones, ones);
  }

  private static void record(Trial trial, GibbsChains chains) {
    chains.states().forEach(trial::recordSample);
    chains.means().forEach(trial::record);
  }

  private static Parameter plain(Matrix value) {
    return new Parameter(value, null, null, null, 0);
  }

  static List<Units> binary(int... sizes) {
    return IntStream.of(sizes).mapToObj(Units::binary).toList();
  }
}
