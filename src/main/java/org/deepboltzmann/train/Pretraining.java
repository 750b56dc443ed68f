package org.deepboltzmann.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Site.Purpose;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.internal.infer.GibbsChains;
import org.deepboltzmann.internal.infer.MeanField;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.train.Stage.Origin;
import org.jspecify.annotations.Nullable;

/**
 * Trains one RBM of the stack, whose two sides' inputs are scaled by its work share. Its data are
 * samples passed up through the frozen RBMs below it, drawn afresh for each batch.
 */
final class Pretraining implements Learner {
  private static final int SWEEPS_FOR_MISSING_CELLS = 3;
  private static final int ROWS_FOR_MEANS = 1000;
  private static final int ROWS_TO_MEASURE = 200;

  private final Plan plan;
  private final Stage stage;
  private final int layer;
  private final RowStore store;
  private final Scope scope;
  private final Engine engine;
  private final Encoding encoding;
  private final List<Network> stack = new ArrayList<>();
  private final Network rbm;
  private final Parameters parameters;
  private final @Nullable GibbsChains persistent;
  private final Batch probe;
  private final Matrix reconstruction;

  /** Sets up the RBM above the frozen ones. */
  Pretraining(Plan plan, List<Dbm> frozen, Encoding visible, RowStore store, Scope scope) {
    this.plan = plan;
    this.layer = frozen.size() + 1;
    this.stage = plan.pretraining().get(layer - 1);
    this.store = store;
    this.scope = scope;
    this.engine = scope.engine();
    this.encoding = layer == 1 ? visible : Encoding.binary(plan.hidden().get(layer - 2));
    Shares shares = new Shares(plan.shares());
    for (int l = 1; l <= layer; l++) {
      Network network =
          Network.load(l < layer ? frozen.get(l - 1) : untrained(plan, layer, encoding), scope);
      stack.add(network.withGains(List.of(shares.down(l), shares.up(l))));
    }
    this.rbm = stack.get(layer - 1);
    this.parameters = new Parameters(rbm, stage.optimiser(), null, scope);
    boolean chains = stage.negative().source() == Origin.PERSISTENT_CHAINS;
    this.persistent = chains ? new GibbsChains(rbm, stage.negative().chains(), scope) : null;
    this.probe = new Batch(ROWS_TO_MEASURE, Purpose.VALIDATION);
    this.reconstruction = scope.matrix(ROWS_TO_MEASURE, rbm.size(0));
  }

  /** The DBM that a stack of RBMs makes: each inner layer adds the biases of its two RBMs. */
  static Dbm compose(List<Dbm> rbms, Shares shares) {
    List<float[]> biases = new ArrayList<>(List.of(rbms.get(0).biases(0)));
    for (int l = 0; l < rbms.size(); l++) {
      float[] bias = rbms.get(l).biases(1);
      float[] above = l + 1 < rbms.size() ? rbms.get(l + 1).biases(0) : new float[bias.length];
      for (int unit = 0; unit < bias.length; unit++) {
        bias[unit] += above[unit];
      }
      biases.add(bias);
    }
    List<float[]> weights = rbms.stream().map(rbm -> rbm.weights(0)).toList();
    return Dbm.of(rbms.get(0).encoding(), weights, biases).withUpFactors(shares.upFactors());
  }

  static Dbm untrained(Plan plan, int layer, Encoding encoding) {
    int lower = encoding.units().count();
    int upper = plan.hidden().get(layer - 1);
    int site = Site.of(Purpose.WEIGHTS, layer).code();
    double deviation = plan.initialDeviations().get(layer - 1);
    float[] weights = new float[lower * upper];
    for (int cell = 0; cell < weights.length; cell++) {
      weights[cell] = (float) (deviation * Philox.normal(plan.seed(), cell, 0, 0, site));
    }
    float[] biases = new float[upper];
    double up = new Shares(plan.shares()).up(layer);
    Arrays.fill(biases, (float) (plan.initialBiases().get(layer - 1) / up));
    return Dbm.of(encoding, List.of(weights), List.of(new float[lower], biases));
  }

  /** Gives each of the groups a hidden unit, before {@link #start}. */
  void startOn(Groups groups) {
    groups.seed(rbm);
  }

  @Override
  public void start() {
    Batch sample = new Batch(ROWS_FOR_MEANS, Purpose.CHAIN_START);
    engine.run(Batches.spread(plan.seed(), store, ROWS_FOR_MEANS), sample::infer);
    Matrix present = layer == 1 ? sample.bottom.present() : null;
    parameters.centreOn(sample.layers, present);
    if (plan.biasesFromData()) {
      // On sparse rows a fixed floor would turn on far more units than the data has, and the
      // first steps would spend every hidden unit on undoing that.
      double[] means = Parameters.columnMeans(sample.layers.get(0), present);
      double density = Arrays.stream(means).map(Math::abs).average().orElseThrow();
      double floor = Math.max(1e-6, Math.min(0.01, density / 10));
      float[] bias = encoding.units().inputsFor(means, 1 - 2 * floor, floor);
      for (int unit = 0; unit < bias.length; unit++) {
        bias[unit] = (float) (bias[unit] / rbm.gains().get(0));
      }
      rbm.biases().get(0).write(bias);
    }
  }

  @Override
  public Runnable step(int rows, int sweeps, boolean firstEpoch) {
    Batch batch = new Batch(rows, Purpose.DATA);
    Site site = Site.of(Purpose.TRAINING, layer);
    GibbsChains kept = persistent;
    BiConsumer<List<Matrix>, List<Matrix>> ascent =
        parameters.ascent(rows, kept == null ? rows : stage.negative().chains());
    if (kept != null) {
      return () -> {
        engine.concurrently(batch::infer, () -> kept.advance(sweeps, site));
        ascent.accept(batch.layers, kept.statistics());
      };
    }
    GibbsChains chains = new GibbsChains(rbm, rows, scope);
    return () -> {
      batch.infer(new Update.Draw(chains.states().get(1), site.at(1, 0)));
      if (stage.negative().source() == Origin.SAMPLED_RECONSTRUCTION) {
        chains.advance(sweeps, site);
        ascent.accept(batch.layers, chains.statistics());
      } else {
        List<Matrix> means = chains.means();
        engine.update(rbm.conditional(0, chains.states()).withMeans(means.get(0)));
        engine.update(rbm.conditional(1, means).withMeans(means.get(1)));
        ascent.accept(batch.layers, means);
      }
    };
  }

  /** The mean squared error of one reconstruction: a sign of life, not a likelihood. */
  @Override
  public Scores measure() {
    engine.run(
        Batches.spread(plan.seed(), store, ROWS_TO_MEASURE),
        () -> {
          probe.infer();
          engine.update(rbm.conditional(0, probe.layers).withMeans(reconstruction));
        });
    float[] given = probe.layers.get(0).read();
    float[] rebuilt = reconstruction.read();
    double sum = 0;
    for (int cell = 0; cell < given.length; cell++) {
      sum += Math.pow(given[cell] - rebuilt[cell], 2);
    }
    return new Scores(sum / given.length, Double.NaN, Double.NaN);
  }

  @Override
  public Parameters parameters() {
    return parameters;
  }

  @Override
  public List<Matrix> chains() {
    return persistent == null ? List.of() : persistent.states();
  }

  @Override
  public Dbm model() {
    return parameters.model(encoding);
  }

  /** The data phase: rows, passed up the stack. */
  private final class Batch {
    private final MeanField bottom;
    private final List<Matrix> inputs = new ArrayList<>();
    private final Site site;

    /** This RBM's data, and its hidden means. */
    final List<Matrix> layers;

    Batch(int rows, Purpose purpose) {
      this.bottom = new MeanField(stack.get(0), store, rows, scope);
      this.site = Site.of(purpose, layer);
      inputs.add(bottom.means().get(0));
      for (int l = 1; l < layer; l++) {
        inputs.add(scope.matrix(rows, stack.get(l).size(0)));
      }
      this.layers = List.of(inputs.get(layer - 1), scope.matrix(rows, rbm.size(1)));
    }

    void infer() {
      infer(null);
    }

    void infer(Update.@Nullable Draw hiddenSample) {
      bottom.observe(site);
      if (!bottom.exact()) {
        bottom.passUpward();
        bottom.sweep(SWEEPS_FOR_MISSING_CELLS);
      }
      for (int l = 1; l < layer; l++) {
        Update upward = Update.of(upwardInput(l), stack.get(l - 1).units().get(1));
        engine.update(upward.withSample(inputs.get(l), site.at(l, 0)));
      }
      engine.update(
          new Update(upwardInput(layer), rbm.units().get(1), layers.get(1), hiddenSample, null));
    }

    private Input upwardInput(int l) {
      return stack.get(l - 1).inputTo(1, List.of(inputs.get(l - 1)));
    }
  }
}
