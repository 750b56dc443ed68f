package org.deepboltzmann.internal.infer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Annealing;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;

/**
 * Annealed importance sampling (Neal 2001) between independent units at β = 0 and the model at β =
 * 1, over evenly spaced temperatures. The odd layers are the state; the even ones are summed out.
 *
 * @param bases for each chain, the point of its independent units' inputs
 * @param stage tells its draws from those of other runs under the seed: 0 to 15
 * @param firstChain the first chain's number, if these are a part of a run's chains
 */
@SuppressWarnings("ArrayRecordComponent")
public record Ais(
    Dbm model,
    float[][] bases,
    int temperatures,
    long seed,
    int stage,
    Listener listener,
    int firstChain) {
  /** A whole run. */
  public Ais(
      Dbm model, float[][] bases, int temperatures, long seed, int stage, Listener listener) {
    this(model, bases, temperatures, seed, stage, listener, 0);
  }

  /**
   * A run from β = 0 to 1.
   *
   * @param logWeights each chain's weight estimates Z / Z₀
   * @param ends their {@link Walk#whereabouts}
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Forward(double[] logWeights, float[][] ends) {}

  /** The inputs of independent units whose means are those of the point, moved off 0 and 1. */
  public static float[] base(Dbm model, float[] means, double keep, double floor) {
    float[] base = new float[means.length];
    for (int l = 0, start = 0; l <= model.depth(); start += model.size(l++)) {
      float[] inputs = model.units(l).inputsFor(Points.layer(model, means, l), keep, floor);
      System.arraycopy(inputs, 0, base, start, inputs.length);
    }
    return base;
  }

  /** The log of the sum over the independent units of a base, from the given layer up. */
  public static double logZ0(Dbm model, float[] base, int lowest) {
    return IntStream.rangeClosed(lowest, model.depth())
        .mapToDouble(l -> model.units(l).logSum(Points.layer(model, base, l)))
        .sum();
  }

  public Forward forward(Engine engine) {
    try (Scope scope = new Scope(engine)) {
      Network network = Network.load(model, scope);
      Site after = Site.of(Site.Purpose.BURN_IN, stage);
      Walk walk = new Walk(network, firstChain, bases.length, seed, after, listener, scope);
      return new Forward(anneal(network, walk.chains().states(), false, scope), walk.whereabouts());
    }
  }

  /** The same run, where only the log-weights are wanted. */
  public double[] logWeights(Engine engine) {
    try (Scope scope = new Scope(engine)) {
      Network network = Network.load(model, scope);
      return anneal(network, network.layers(bases.length, scope), false, scope);
    }
  }

  /** From β = 1 to 0, starting at draws from the model. Each weight estimates Z₀ / Z. */
  public double[] reverse(float[][] starts, Engine engine) {
    try (Scope scope = new Scope(engine)) {
      Network network = Network.load(model, scope);
      List<Matrix> states = network.layers(bases.length, scope);
      Points.write(states, starts);
      return anneal(network, states, true, scope);
    }
  }

  private double[] anneal(Network network, List<Matrix> states, boolean reverse, Scope scope) {
    Engine engine = scope.engine();
    List<Matrix> origins = network.layers(bases.length, scope);
    Points.write(origins, bases);
    Site site = Site.of(Site.Purpose.ANNEALING, 2 * stage + (reverse ? 1 : 0));
    List<Annealing> layers = new ArrayList<>();
    for (int l = 0; l <= model.depth(); l++) {
      layers.add(
          new Annealing(
              network.inputTo(l, states),
              model.units(l),
              origins.get(l),
              l % 2 == 0 ? Annealing.Role.SUMMED_OUT : Annealing.Role.STATE,
              new Update.Draw(states.get(l), site.at(l, 0)),
              scope.own(engine.tally(bases.length))));
    }
    Program step =
        scope.program(
            () -> {
              network.forAlternateLayers(0, l -> engine.anneal(layers.get(l)));
              network.forAlternateLayers(1, l -> engine.anneal(layers.get(l)));
            });
    int[] streams = Schedule.streamsFrom(firstChain, bases.length);
    Pacer.run(
        reverse ? "Annealing backwards" : "Annealing",
        temperatures + 1,
        listener,
        (first, steps) ->
            step.run(
                new Schedule(
                    seed, first, ticks(first, steps, temperatures, reverse), new int[0], streams)));
    return tallied(layers);
  }

  /** Each chain's log-weight so far. */
  public static double[] tallied(List<Annealing> layers) {
    double[] sums = new double[layers.get(0).logWeights().rows()];
    for (Annealing layer : layers) {
      double[] part = layer.logWeights().read();
      Arrays.setAll(sums, chain -> sums[chain] + part[chain]);
    }
    return sums;
  }

  /** Step 0 adds no weight for the summed-out layers: it only draws the first state. */
  public static List<Tick> ticks(int first, int steps, int last, boolean reverse) {
    return IntStream.range(first, first + steps)
        .mapToObj(
            k ->
                Tick.annealing(
                    beta(k - 1, last, reverse), beta(k, last, reverse), beta(k + 1, last, reverse)))
        .toList();
  }

  private static float beta(int step, int last, boolean reverse) {
    int place = Math.max(0, Math.min(step, last));
    return (float) ((reverse ? last - place : place) / (double) last);
  }
}
