package org.deepboltzmann.train;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Heap;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Gaps;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Predictor;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/**
 * A whole training run: each RBM in turn, fine-tuning, balancing and the predictor, from wherever
 * it stands.
 */
final class Run {
  /** Rows of every layer for starting and measuring a stage, beside its batches and chains. */
  private static final int SPARE_ROWS = 5000;

  /** Enough to tell the share of a mode of one in twenty to a tenth. */
  private static final int SAMPLE_ROWS = 2000;

  private static final int ROWS_FOR_GAPS = 5000;
  private static final int SAMPLE_CELLS = 2_000_000;

  private final RunState progress;
  private final Plan plan;
  private final Encoding encoding;
  private final Rows rows;
  private final @Nullable Rows heldOut;
  private final @Nullable RunFolder folder;
  private final Listener listener;

  Run(
      RunState progress,
      Encoding encoding,
      Rows data,
      @Nullable Rows validation,
      @Nullable RunFolder folder,
      Listener listener) {
    this.progress = progress;
    this.plan = progress.plan;
    this.encoding = encoding;
    this.folder = folder;
    this.listener = listener;
    int count = plan.heldOutRows();
    if (count == 0) {
      this.rows = data;
      this.heldOut = validation;
    } else {
      Site site = Site.of(Site.Purpose.SHUFFLE, 0);
      int[] order =
          WeightedRows.heavyLast(data, Philox.permutation(plan.seed(), data.count(), 0, site));
      this.heldOut = data.select(Arrays.copyOf(order, count));
      this.rows = data.select(Arrays.copyOfRange(order, count, order.length));
    }
  }

  /**
   * Finishes the run.
   *
   * @param initial the model to start from, if there is one
   * @param supervision what a predictor is to learn, if there is to be one
   */
  Training complete(@Nullable Dbm initial, @Nullable Supervision supervision, Engine engine) {
    boolean alreadyFinished = progress.finished && folder != null && folder.hasModel();
    boolean alone = initial != null && supervision != null && plan.fineTuning().epochs() == 0;
    if (!progress.finished) {
      progress.tf32 |= engine.trainsInTf32();
    }
    if (!progress.finished && progress.predicting == null && !alone) {
      train(initial, engine);
    }
    Dbm start = start(initial, engine);
    Dbm model = alone ? start : trained(start, engine);
    if (supervision != null) {
      model = withPredictor(model, supervision, engine);
    }
    progress.finished = true;
    if (folder != null && !alreadyFinished) {
      folder.finish(progress, model);
    }
    List<String> warnings = alone ? new ArrayList<>() : UnitHealth.warnings(model, rows, engine);
    Balancing.State found = Objects.requireNonNullElseGet(progress.balancing, Balancing.State::new);
    warnings.addAll(found.warnings);
    return new Training(model, start, progress.history, warnings, alreadyFinished, found.modes);
  }

  private void train(@Nullable Dbm initial, Engine engine) {
    requireMemory(engine);
    try (Scope scope = new Scope(engine)) {
      RowStore store = scope.own(engine.rowStore(rows));
      pretrain(store, engine);
      if (progress.balancing == null) {
        fineTune(start(initial, engine), store, engine);
      }
    }
    if (progress.balancing != null) {
      balance(start(initial, engine), engine);
    }
  }

  /** A predictor that the start had was fitted to other weights. */
  private Dbm trained(Dbm start, Engine engine) {
    Dbm model = Objects.requireNonNull(progress.best).withUpFactors(start.upFactors());
    Gaps gaps =
        rows.hasMissing()
            ? GapFitting.fit(model, sample(ROWS_FOR_GAPS), plan.seed(), engine)
            : Gaps.NONE;
    return model
        .withGaps(gaps)
        .withPredictor(null)
        .withProvenance(provenance(engine, progress.bestStep));
  }

  private Dbm withPredictor(Dbm model, Supervision supervision, Engine engine) {
    PredictorState state = progress.predicting;
    if (state == null) {
      state = new PredictorState(PredictorPlan.of(encoding, plan.hidden(), supervision));
      progress.predicting = state;
      progress.best = model;
      save();
    }
    Predictor predictor =
        new PredictorRun(progress, state, supervision, folder, listener).complete(model, engine);
    Map<String, String> facts = new TreeMap<>(model.provenance());
    facts.put(Checkpoint.TARGET, supervision.digest());
    ObjectNode fitting = state.plan.write().put("seed", plan.seed()).put("engine", engine.name());
    facts.put("predictor", fitting.put("tf32", progress.tf32).toString());
    return model.withPredictor(predictor).withProvenance(facts);
  }

  private void pretrain(RowStore store, Engine engine) {
    while (progress.rbms.size() < plan.pretraining().size()) {
      try (Scope scope = new Scope(engine)) {
        Pretraining rbm = new Pretraining(plan, progress.rbms, encoding, store, scope);
        if (plan.mindsModes() && progress.rbms.isEmpty() && progress.saved.isEmpty()) {
          rbm.startOn(new Groups(sample(SAMPLE_ROWS), Listener.SILENT));
        }
        new StageRun(progress, rows, folder, listener).complete(rbm, scope);
        progress.rbms.add(rbm.model());
        progress.step = 0;
      }
      save();
    }
  }

  private void fineTune(Dbm start, RowStore store, Engine engine) {
    if (folder != null && progress.saved.isEmpty()) {
      // A checkpoint comes before any other file, so that resuming can tell whose those are.
      folder.save(progress, null);
      folder.savePretrained(start);
    }
    try (Scope scope = new Scope(engine)) {
      Learner learner = new FineTuning(plan, start, store, heldOut, scope);
      new StageRun(progress, rows, folder, listener).complete(learner, scope);
      if (progress.best == null) {
        // Chains that have never run are no start for sampling.
        progress.best = progress.step == 0 ? start : learner.model();
        progress.bestStep = progress.step;
      } else {
        String text =
            "Kept the model of step %s of %s, the last within a standard error of the best"
                + " held-out score.";
        listener.note(text.formatted(progress.bestStep, progress.step));
      }
    }
    if (plan.fineTuning().negative().lifetime() > 0) {
      // Saving is over for this stage, and so a request to stop waits for the next.
      progress.best =
          new KeptChains(plan, rows, engine, Listener.SILENT)
              .atRows(progress.best.withUpFactors(start.upFactors()));
    }
    if (plan.mindsModes() && progress.step > 0) {
      progress.balancing = new Balancing.State();
      save();
    }
  }

  private void balance(Dbm start, Engine engine) {
    double work = plan.fineTuning().sweeps(progress.step);
    for (Stage stage : plan.pretraining()) {
      work += stage.sweeps(stage.steps(rows.count()));
    }
    Dbm model = Objects.requireNonNull(progress.best).withUpFactors(start.upFactors());
    Workload workload = new Workload(plan, rows.units().count(), rows.count());
    new Balancing(progress, sample(SAMPLE_ROWS), work, workload, engine, listener)
        .complete(model, new KeptChains(plan, rows, engine, listener), this::save);
  }

  /** Some of the training rows, at random. */
  private Rows sample(int wanted) {
    int most = Math.min(wanted, Math.max(200, SAMPLE_CELLS / rows.units().count()));
    int[] order =
        Philox.permutation(plan.seed(), rows.count(), 1, Site.of(Site.Purpose.SHUFFLE, 0));
    return WeightedRows.spread(rows).select(Arrays.copyOf(order, Math.min(most, order.length)));
  }

  private void save() {
    if (folder != null) {
      folder.save(progress, null);
    }
  }

  private Dbm start(@Nullable Dbm initial, Engine engine) {
    return initial != null
        ? initial
        : Pretraining.compose(progress.rbms, new Shares(plan.shares()))
            .withProvenance(provenance(engine, 0));
  }

  private Map<String, String> provenance(Engine engine, int steps) {
    Map<String, String> facts = new TreeMap<>(progress.settings);
    facts.put("plan", RunJson.write(plan).toString());
    facts.put("rows", Integer.toString(rows.count()));
    facts.put("fine-tuning-steps", Integer.toString(steps));
    facts.put("engine", engine.name());
    facts.put("tf32", Boolean.toString(progress.tf32));
    String version = Run.class.getPackage().getImplementationVersion();
    facts.put("version", Objects.requireNonNullElse(version, "(unpackaged)"));
    return facts;
  }

  private void requireMemory(Engine engine) {
    List<Integer> sizes = new ArrayList<>(plan.hidden());
    sizes.add(0, encoding.units().count());
    Stage stage = plan.fineTuning();
    long upper = sizes.stream().skip(2).mapToLong(size -> size).sum();
    long memo = stage.warmStart() ? Short.BYTES * upper * rows.count() : 0;
    long stateRows = SPARE_ROWS + 6L * stage.batchSize() + 4L * stage.negative().chains();
    long inEngine = Network.bytes(sizes, 6, stateRows) + memo;
    long onHost = Network.bytes(sizes, 8, 0) + (folder == null ? 0 : memo);
    engine.requireMemory(inEngine, "Training this model");
    Heap.require(onHost + (engine.name().equals("cuda") ? 0 : inEngine), "Training this model");
  }
}
