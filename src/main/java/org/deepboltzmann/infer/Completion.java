package org.deepboltzmann.infer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.GibbsChains;
import org.deepboltzmann.internal.infer.MeanField;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.internal.infer.Points;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.internal.modes.Ends.End;

/** The clamped chains of a posterior's current block, which run in each mode that matters. */
final class Completion {
  private static final int SWEEPS_PER_STEP = 4;
  private static final int BURN_IN_STEPS = 12;

  /** The means average the probabilities after each of so many steps. */
  private static final int AVERAGED_STEPS = 50;

  /** A small model's chains run several times over, until they have cost this many weights. */
  private static final int AFFORDABLE_WEIGHTS = 10_000;

  private static final int MOST_RUNS = 8;

  /** Each draw comes from its own restart of the chains, after so many steps. */
  private static final int STEPS_PER_DRAW = 25;

  private static final Site SITE = Site.of(Site.Purpose.IMPUTATION, 0);
  private static final Site CHOICE = Site.of(Site.Purpose.IMPUTATION, 1);

  private final Imputer settings;
  private final MeanField field;
  private final GibbsChains chains;
  private final Program restart;
  private final Program advance;
  private final int runs;
  private int[] streams = new int[0];
  private int step;

  Completion(Imputer settings, Network network, Posterior posterior, Scope scope) {
    MeanField start = posterior.meanField();
    GibbsChains gibbs = new GibbsChains(network, posterior.blockSize(), scope);
    this.settings = settings;
    this.field = start;
    this.runs = (int) Math.max(1, Math.min(MOST_RUNS, AFFORDABLE_WEIGHTS / network.weightCount()));
    this.chains = gibbs;
    this.restart =
        scope.program(
            () -> {
              start.fillGaps();
              gibbs.startFrom(start.means(), SITE);
            });
    this.advance = scope.program(() -> gibbs.advance(SWEEPS_PER_STEP, SITE, start.present()));
  }

  /** Has the next block's rows draw from the start of these streams, wherever they stand. */
  void drawFrom(int[] rowStreams) {
    streams = rowStreams;
    step = 0;
  }

  /** Mixes the chains of each row's ends by their weights, and draws among them by the same. */
  Imputer.Block of(int firstRow, List<List<End>> ends, List<double[]> weights) {
    float[] given = field.means().get(0).read();
    chains.states().get(0).write(given);
    chains.means().get(0).write(given);

    float[] means = means(ends, weights);
    List<float[]> draws = new ArrayList<>();
    for (int draw = 0; draw < settings.draws(); draw++) {
      int number = draw;
      start(ends, row -> choose(weights.get(row), firstRow + row, number));
      run(advance, STEPS_PER_DRAW);
      draws.add(Arrays.copyOf(chains.states().get(0).read(), means.length));
    }
    return new Imputer.Block(firstRow, ends.size(), means, draws);
  }

  /** All rows run from their best end together, then from their second best, and so on. */
  private float[] means(List<List<End>> ends, List<double[]> weights) {
    Matrix means = chains.means().get(0);
    double[] sums = new double[ends.size() * means.columns()];
    int ranks = ends.stream().mapToInt(List::size).max().orElse(0);
    for (int run = 0; run < ranks * runs; run++) {
      int rank = run / runs;
      Pacer.checkCancelled(settings.listener());
      start(ends, row -> Math.min(rank, ends.get(row).size() - 1));
      run(advance, BURN_IN_STEPS);
      for (int i = 0; i < AVERAGED_STEPS; i++) {
        run(advance, 1);
        float[] probabilities = means.read();
        for (int row = 0; row < ends.size(); row++) {
          double weight = rank < ends.get(row).size() ? weights.get(row)[rank] : 0;
          for (int cell = row * means.columns(); cell < (row + 1) * means.columns(); cell++) {
            sums[cell] += weight * probabilities[cell];
          }
        }
      }
    }
    float[] averages = new float[sums.length];
    for (int cell = 0; cell < sums.length; cell++) {
      averages[cell] = (float) (sums[cell] / (AVERAGED_STEPS * runs));
    }
    return averages;
  }

  private int choose(double[] weights, int row, int draw) {
    double rest = Philox.uniform(settings.seed(), draw, row, 0, CHOICE.code());
    int chosen = 0;
    while (chosen + 1 < weights.length && rest >= weights[chosen]) {
      rest -= weights[chosen++];
    }
    return chosen;
  }

  private void start(List<List<End>> ends, IntUnaryOperator rank) {
    float[][] points = new float[ends.size()][];
    Arrays.setAll(points, row -> ends.get(row).get(rank.applyAsInt(row)).hidden());
    Points.write(field.hidden(), points);
    run(restart, 1);
  }

  private void run(Program program, int steps) {
    program.run(Schedule.plain(settings.seed(), step, steps).withStreams(streams));
    step += steps;
  }
}
