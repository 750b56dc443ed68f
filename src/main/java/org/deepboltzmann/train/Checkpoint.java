package org.deepboltzmann.train;

import static org.deepboltzmann.internal.tensors.CellType.F32;
import static org.deepboltzmann.internal.tensors.CellType.U16;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.deepboltzmann.engine.spi.Memo;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.internal.tensors.MemberTensors;
import org.deepboltzmann.internal.tensors.ModelTensors;
import org.deepboltzmann.internal.tensors.Tensor;
import org.deepboltzmann.internal.tensors.TensorFile;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.store.ModelFile;
import org.jspecify.annotations.Nullable;

/** A run's whole state as a safetensors file, laid out as docs/model-format.md describes. */
final class Checkpoint {
  /** The setting that only a run with binned columns has, and that needs format 2. */
  static final String BINS = "bins";

  /** The setting that only a run with a target has, and that needs format 2. */
  static final String TARGET = "target";

  private static final String PREDICTOR = "predictor.";
  private static final String VERSION_KEY = "checkpoint_version";
  private static final String RUN_KEY = "run";
  private static final String STATE = "state.";
  private static final String BEST = "best.";

  private Checkpoint() {}

  static void write(RunState run, @Nullable Resumable learner, Path file) {
    Map<String, Tensor> tensors = new HashMap<>();
    for (int l = 1; l <= run.rbms.size(); l++) {
      tensors.putAll(ModelTensors.of(run.rbms.get(l - 1), "rbm." + l + "."));
    }
    if (run.best != null) {
      tensors.putAll(ModelTensors.of(run.best, BEST));
    }
    if (run.predicting != null) {
      tensors.putAll(MemberTensors.of(run.predicting.members, PREDICTOR));
    }
    if (learner != null) {
      learner
          .matrices()
          .forEach(
              (name, m) -> tensors.put(STATE + name, Tensor.of(m.read(), m.rows(), m.columns())));
      for (Map.Entry<String, Memo> named : learner.memos().entrySet()) {
        Memo m = named.getValue();
        tensors.put(STATE + named.getKey(), Tensor.of(m.read(0, m.rows()), m.rows(), m.columns()));
      }
    }
    String json = RunJson.write(run).toString();
    String version = run.settings.containsKey(BINS) || run.settings.containsKey(TARGET) ? "2" : "1";
    new TensorFile(Map.of(VERSION_KEY, version, RUN_KEY, json), tensors).write(file);
  }

  static boolean isUnbinned(Path file) {
    return Files.exists(file) && "1".equals(TensorFile.read(file).metadata().get(VERSION_KEY));
  }

  /** Reads and verifies a checkpoint, whose settings must be the given ones. */
  static RunState read(Path file, Map<String, String> settings, Encoding visible) {
    TensorFile contents = TensorFile.read(file);
    contents.requireVersion(VERSION_KEY, file, "1", "2");
    String text = contents.metadata().getOrDefault(RUN_KEY, "");
    Json json = intact(file, () -> Json.parse(RUN_KEY, text));
    requireSame(intact(file, () -> RunJson.settings(json)), settings, file);
    return intact(file, () -> json.whole(all -> read(all, contents.tensors(), visible)));
  }

  private static RunState read(Json json, Map<String, Tensor> tensors, Encoding visible) {
    RunState run = RunJson.read(json);
    for (int l = 1; l <= RunJson.finishedRbms(json, run.plan); l++) {
      IntFunction<Encoding> encoding = l == 1 ? size -> visible : Encoding::binary;
      run.rbms.add(new ModelTensors(tensors, "rbm." + l + ".").model(encoding));
    }
    boolean tuned = run.finished || run.balancing != null || run.predicting != null;
    if (tuned || run.bestStep > 0 || tensors.containsKey(BEST + "weights.0")) {
      run.best = new ModelTensors(tensors, BEST).model(size -> visible);
      json.require(run.best.depth() == run.plan.hidden().size(), "saved with its whole model");
    }
    run.saved = new HashMap<>(tensors);
    run.saved.keySet().removeIf(name -> !name.startsWith(STATE));
    PredictorState predicting = run.predicting;
    if (predicting != null) {
      int count = predicting.finished + (run.saved.isEmpty() ? 0 : 1);
      predicting.members.addAll(
          MemberTensors.read(tensors, PREDICTOR, count, run.plan.hidden().size()));
    }
    json.require(
        run.saved.isEmpty() ? run.step == 0 || tuned : !run.history.isEmpty(),
        "saved with its stage's state and history");
    return run;
  }

  /** Puts a resumed run's saved state into its learner. */
  static void restore(Map<String, Tensor> saved, Resumable learner) {
    ModelTensors state = new ModelTensors(saved, STATE);
    try {
      learner
          .matrices()
          .forEach((name, m) -> m.write(state.take(name, F32, m.rows(), m.columns()).floats()));
      learner
          .memos()
          .forEach((name, m) -> m.write(0, state.take(name, U16, m.rows(), m.columns()).codes()));
    } catch (BadInputException e) {
      throw unusable(ModelFile.CHECKPOINT_NAME, e);
    }
  }

  private static void requireSame(Map<String, String> saved, Map<String, String> now, Path file) {
    List<String> changes = new ArrayList<>();
    Map<String, String> all = new TreeMap<>(now);
    all.putIfAbsent(TARGET, Choices.NOT_SET);
    Choices.OPTIONAL.forEach(name -> all.putIfAbsent(name, Choices.NOT_SET));
    all.forEach(
        (name, value) -> {
          String was = saved.getOrDefault(name, Choices.NOT_SET);
          if (!was.equals(value)) {
            changes.add(name + " was " + was + " and is now " + value);
          }
        });
    if (!changes.isEmpty()) {
      throw Refusal.of(
          "Cannot resume %s, because %s: repeat the first command, or start from a model with %s.",
          file.resolveSibling(""), String.join("; ", changes), Setting.INITIAL_MODEL);
    }
  }

  private static <T> T intact(Path file, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      throw unusable(file.toString(), e);
    }
  }

  private static BadInputException unusable(String file, IllegalArgumentException cause) {
    return Refusal.of(
        "%s is not a checkpoint that this release can resume: %s Start again with %s.",
        file, String.valueOf(cause.getMessage()), Setting.REPLACE);
  }
}
