package org.deepboltzmann.train;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Memo;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Site.Purpose;
import org.deepboltzmann.internal.infer.ChainStart;
import org.deepboltzmann.internal.infer.GibbsChains;
import org.deepboltzmann.internal.infer.MeanField;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/** Trains all layers together by stochastic approximation (Salakhutdinov and Hinton 2012, §2). */
final class FineTuning implements Learner {
  /** Mean-field sweeps when there is no earlier posterior to start from. */
  private static final int COLD_SWEEPS = 10;

  private static final int TRAINING_ROWS_TO_SCORE = 100;

  /** Fewer held-out rows are repeated, with other cells hidden. */
  private static final int HELD_OUT_ROWS_TO_SCORE = 500;

  private static final int ROWS_FOR_MEANS = 500;
  private static final int ROWS_FOR_AXES = 1000;
  private static final Site DATA = Site.of(Purpose.DATA, Plan.FINE_TUNING);
  private static final Site GIBBS = Site.of(Purpose.TRAINING, Plan.FINE_TUNING);
  private static final Site START = Site.of(Purpose.CHAIN_START, Plan.FINE_TUNING);

  private final Stage stage;
  private final long seed;
  private final Encoding encoding;
  private final RowStore store;
  private final Scope scope;
  private final Engine engine;
  private final Network network;
  private final Parameters parameters;
  private final GibbsChains chains;

  /** For layers 2 and up. Layer 1 needs none, being updated first. */
  private final List<Memo> memos = new ArrayList<>();

  private final MaskedScore onTraining;
  private final @Nullable MaskedScore onHeldOut;

  FineTuning(Plan plan, Dbm start, RowStore store, @Nullable Rows heldOut, Scope scope) {
    Rows rows = store.source();
    this.stage = plan.fineTuning();
    this.seed = plan.seed();
    this.encoding = start.encoding();
    this.store = store;
    this.scope = scope;
    this.engine = scope.engine();
    this.network = Network.load(Twins.parted(start, seed), scope);
    SmoothBasis basis = stage.optimiser().smooth() ? new SmoothBasis(encoding, scope) : null;
    this.parameters = new Parameters(network, stage.optimiser(), basis, scope);
    this.chains = new GibbsChains(network, stage.negative().chains(), scope);
    for (int l = 2; l <= network.depth() && stage.warmStart(); l++) {
      memos.add(scope.own(engine.memo(rows.count(), network.size(l))));
    }
    Network result = parameters.result();
    this.onTraining = score(result, rows, TRAINING_ROWS_TO_SCORE, seed, scope);
    this.onHeldOut =
        heldOut == null ? null : score(result, heldOut, HELD_OUT_ROWS_TO_SCORE, seed, scope);
  }

  private static MaskedScore score(Network network, Rows rows, int count, long seed, Scope scope) {
    return new MaskedScore(network, WeightedRows.spread(rows, count), seed, scope);
  }

  @Override
  public void start() {
    restartChains(0);
    survey(ROWS_FOR_MEANS, null, rows -> parameters.centreOn(rows.means(), rows.present()));
  }

  @Override
  public void fitDamping() {
    survey(ROWS_FOR_AXES, DATA, rows -> parameters.dampAlong(rows.means()));
  }

  /** Hands over the posteriors of rows that are spaced evenly through the data. */
  private void survey(int rows, @Nullable Site draw, Consumer<MeanField> use) {
    try (Scope brief = new Scope(engine)) {
      MeanField posterior = new MeanField(network, store, rows, brief);
      engine.run(
          Batches.spread(seed, store, rows),
          () -> {
            posterior.observe(draw);
            posterior.passUpward();
            posterior.sweep(COLD_SWEEPS);
          });
      use.accept(posterior);
    }
  }

  @Override
  public void restartChains(int step) {
    ChainStart.atRandomRows(
        network, chains, WeightedRows.spread(store.source()), seed, step, START);
  }

  @Override
  public void scatterChains(int step) {
    ChainStart.atNoise(network, chains, seed, step, START);
  }

  @Override
  public Runnable step(int rows, int sweeps, boolean firstEpoch) {
    MeanField posterior = new MeanField(network, store, rows, scope);
    BiConsumer<List<Matrix>, List<Matrix>> ascent =
        parameters.ascent(rows, stage.negative().chains());
    return () -> {
      engine.concurrently(() -> infer(posterior, firstEpoch), () -> chains.advance(sweeps, GIBBS));
      ascent.accept(posterior.means(), chains.statistics());
    };
  }

  @Override
  public Runnable contrastiveStep(int rows, int sweeps) {
    MeanField posterior = new MeanField(network, store, rows, scope);
    GibbsChains nearby = new GibbsChains(network, rows, scope);
    BiConsumer<List<Matrix>, List<Matrix>> ascent = parameters.ascent(rows, rows);
    return () -> {
      infer(posterior, false);
      nearby.startFrom(posterior.means(), GIBBS);
      nearby.advance(sweeps, GIBBS);
      ascent.accept(posterior.means(), nearby.statistics());
    };
  }

  private void infer(MeanField posterior, boolean firstEpoch) {
    posterior.observe(DATA);
    if (memos.isEmpty() || firstEpoch) {
      posterior.passUpward();
    } else {
      for (int i = 0; i < memos.size(); i++) {
        engine.recall(memos.get(i), posterior.means().get(i + 2));
      }
    }
    int sweeps = stage.meanFieldSteps();
    posterior.sweep(firstEpoch ? Math.max(sweeps, COLD_SWEEPS) : sweeps);
    for (int i = 0; i < memos.size(); i++) {
      engine.remember(posterior.means().get(i + 2), memos.get(i));
    }
  }

  @Override
  public Scores measure() {
    parameters.result();
    double train = onTraining.measure().mean();
    if (onHeldOut == null) {
      return new Scores(train, Double.NaN, Double.NaN);
    }
    MaskedScore.Estimate valid = onHeldOut.measure();
    return new Scores(train, valid.mean(), valid.error());
  }

  @Override
  public Parameters parameters() {
    return parameters;
  }

  @Override
  public List<Matrix> chains() {
    return chains.states();
  }

  @Override
  public Map<String, Memo> memos() {
    Map<String, Memo> named = new LinkedHashMap<>();
    for (int i = 0; i < memos.size(); i++) {
      named.put("posterior." + (i + 2), memos.get(i));
    }
    return named;
  }

  @Override
  public Dbm model() {
    return parameters.model(encoding).withChains(Parameters.read(chains.states()));
  }
}
