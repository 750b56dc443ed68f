package org.deepboltzmann.internal.infer;

import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.model.Listener;

/** Gibbs chains that the host starts, runs and watches, as {@link Points}. */
public final class Walk {
  private final GibbsChains chains;
  private final Program sweep;
  private final int count;
  private final long seed;
  private final Listener listener;
  private final int[] streams;
  private int step;

  public Walk(Network network, int count, long seed, Site site, Listener listener, Scope scope) {
    this(network, 0, count, seed, site, listener, scope);
  }

  /** The chains from number {@code first} on of a larger walk. */
  Walk(
      Network network, int first, int count, long seed, Site site, Listener listener, Scope scope) {
    this.streams = Schedule.streamsFrom(first, count);
    GibbsChains gibbs = new GibbsChains(network, count, scope);
    this.chains = gibbs;
    this.sweep = scope.program(() -> gibbs.advance(1, site));
    this.count = count;
    this.seed = seed;
    this.listener = listener;
  }

  public GibbsChains chains() {
    return chains;
  }

  public void start(float[][] points) {
    Points.write(chains.states(), points);
  }

  public float[][] states() {
    return Points.read(chains.states(), count);
  }

  public void run(int sweeps) {
    Pacer pacer = new Pacer();
    int end = step + sweeps;
    while (step < end) {
      Pacer.checkCancelled(listener);
      step +=
          pacer.next(
              step,
              end - step,
              (at, n) -> sweep.run(Schedule.plain(seed, at, n).withStreams(streams)));
    }
  }

  /** Runs on, and gives each chain's conditional means, averaged over so many looks. */
  public float[][] average(int looks, int sweepsBetween) {
    float[][] sums = new float[count][];
    for (int look = 0; look < looks; look++) {
      run(sweepsBetween);
      float[][] means = Points.read(chains.means(), count);
      for (int chain = 0; chain < count; chain++) {
        sums[chain] = look == 0 ? new float[means[chain].length] : sums[chain];
        for (int unit = 0; unit < sums[chain].length; unit++) {
          sums[chain][unit] += means[chain][unit] / looks;
        }
      }
    }
    return sums;
  }

  /** Where each chain is about to be: steadier than its state, and so what tells its mode. */
  public float[][] whereabouts() {
    return average(5, 2);
  }
}
