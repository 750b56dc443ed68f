package org.deepboltzmann.infer;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.infer.Sampler.Start;
import org.deepboltzmann.internal.infer.ChainStart;
import org.deepboltzmann.internal.infer.GibbsChains;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.internal.infer.Points;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Rows;

/** Some of a {@link Sampler}'s chains. Each round is a block with one row from each of them. */
public final class SampleRounds implements Iterator<Sampler.Block>, AutoCloseable {
  private static final Site SITE = Site.of(Site.Purpose.SAMPLING, 0);
  private static final Site START_SITE = Site.of(Site.Purpose.SAMPLING, 1);

  private final Sampler settings;
  private final Dbm model;
  private final Scope scope;
  private final GibbsChains chains;
  private final Program sweep;
  private final Pacer pacer = new Pacer();
  private final int[] streams;

  /** All the sampler's chains, and how many of them are here. */
  private final int width;

  private final int own;

  /** The rows from this part's first one to the end of the sample. */
  private final int reach;

  private final int rounds;
  private int round;
  private int done;
  private double memory = Double.NaN;

  SampleRounds(Sampler settings, Dbm model, int count, int from, int to, Engine engine) {
    this.settings = settings;
    this.model = model;
    this.width = settings.chains(model, count);
    this.own = to - from;
    this.reach = count - from;
    this.rounds = (reach - 1) / width + 1;
    this.streams = Schedule.streamsFrom(from, own);
    this.scope = new Scope(engine);
    try {
      Network network = Network.load(model, scope);
      GibbsChains gibbs = new GibbsChains(network, own, scope);
      Points.write(
          gibbs.states(), Arrays.copyOfRange(starts(settings, model, network, width), from, to));
      this.chains = gibbs;
      this.sweep = scope.program(() -> gibbs.advance(1, SITE));
    } catch (RuntimeException | Error e) {
      scope.close();
      throw e;
    }
  }

  private static float[][] starts(Sampler settings, Dbm model, Network network, int width) {
    try (Scope scope = new Scope(network.engine())) {
      GibbsChains all = new GibbsChains(network, width, scope);
      Rows data = settings.data();
      if (data != null) {
        Rows ours = data.in(model.encoding());
        ChainStart.atRandomRows(network, all, ours, settings.seed(), 0, START_SITE);
      } else if (settings.origin(model) == Start.CHAINS) {
        for (int l = 1; l <= model.depth(); l += 2) {
          all.states().get(l).write(Arrays.copyOf(model.chains(l), width * model.size(l)));
        }
      } else {
        ChainStart.atNoise(network, all, settings.seed(), 0, START_SITE);
      }
      return Points.read(all.states(), width);
    }
  }

  @Override
  public boolean hasNext() {
    return round < rounds;
  }

  @Override
  public Sampler.Block next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    float[] means;
    if (round == 0) {
      run(done++, 1);
      float[] first = chains.means().get(0).read();
      means = advance();
      memory = correlation(first, means, own);
    } else {
      means = advance();
    }
    int rows = Math.min(own, reach - round++ * width);
    int cells = rows * model.size(0);
    float[] values = Arrays.copyOf(chains.states().get(0).read(), cells);
    return new Sampler.Block(rows, values, Arrays.copyOf(means, cells));
  }

  /** Runs until this round's rows are due, and gives their probabilities. */
  private float[] advance() {
    int due = (int) settings.sweeps(round + 1);
    while (done < due) {
      Pacer.checkCancelled(settings.listener());
      done += pacer.next(done, due - done, this::run);
      settings.listener().progress("Sampling", done, settings.sweeps(rounds));
    }
    return chains.means().get(0).read();
  }

  private void run(int firstSweep, int sweeps) {
    sweep.run(Schedule.plain(settings.seed(), firstSweep, sweeps).withStreams(streams));
  }

  /** How these chains mixed, once the first round has been drawn. */
  public Sampler.Mixing mixing() {
    return new Sampler.Mixing(settings.origin(model), own, settings.burnIn(), memory);
  }

  @Override
  public void close() {
    scope.close();
  }

  private static double correlation(float[] x, float[] y, int rows) {
    int columns = x.length / rows;
    double xy = 0;
    double xx = 0;
    double yy = 0;
    for (int column = 0; column < columns; column++) {
      double meanX = 0;
      double meanY = 0;
      for (int cell = column; cell < x.length; cell += columns) {
        meanX += x[cell];
        meanY += y[cell];
      }
      for (int cell = column; cell < x.length; cell += columns) {
        double dx = x[cell] - meanX / rows;
        double dy = y[cell] - meanY / rows;
        xy += dx * dy;
        xx += dx * dx;
        yy += dy * dy;
      }
    }
    return rows < 10 ? Double.NaN : xy / Math.sqrt(xx * yy);
  }
}
