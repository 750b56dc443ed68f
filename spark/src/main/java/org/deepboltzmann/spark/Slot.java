package org.deepboltzmann.spark;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.TaskCompletionListener;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What Spark has given a task or the driver: a GPU or some cores, a log, and word to stop. */
final class Slot implements Listener {
  private static final Logger LOG = LoggerFactory.getLogger("org.deepboltzmann.spark");

  /** Each block of a partition may have the same thing to say, of another row. */
  private static final int MOST_WARNINGS = 10;

  private final @Nullable TaskContext task;
  private final @Nullable String gpu;
  private final int cores;
  private final Set<String> warned = new HashSet<>();

  private Slot(@Nullable TaskContext task, Map<String, ResourceInformation> resources, int cores) {
    ResourceInformation cards = resources.get("gpu");
    this.task = task;
    this.gpu = cards == null || cards.addresses().length == 0 ? null : cards.addresses()[0];
    this.cores = cores;
  }

  static Slot ofTask() {
    TaskContext task = TaskContext.get();
    return new Slot(task, task.resourcesJMap(), task.cpus());
  }

  static Slot ofDriver(JavaSparkContext spark) {
    int cores = spark.getConf().getInt("spark.driver.cores", EngineOptions.defaults().threads());
    return new Slot(null, spark.resources(), cores);
  }

  /** A GPU that was assigned and does not work is a fault, so there is no fallback. */
  String engineName() {
    return gpu == null ? "cpu" : "cuda";
  }

  EngineOptions options() {
    EngineOptions options = EngineOptions.defaults().withThreads(cores);
    if (gpu == null) {
      return options;
    }
    Refusal.unless(
        gpu.matches("\\d{1,4}"),
        "Spark assigned the GPU %s: have its discovery script list the cards by number.",
        Refusal.quote(gpu));
    return options.withDevice(Integer.parseInt(gpu));
  }

  Engine open() {
    Engine engine = Engines.open(engineName(), options(), this);
    LOG.info("Using the {} engine ({}).", engine.name(), engine.detail());
    return engine;
  }

  /** For the engine of a task whose rows are computed as Spark asks for them. */
  static Engine closedWithTask(Engine engine) {
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) done -> engine.close());
    return engine;
  }

  @Override
  public void note(String message) {
    LOG.debug("{}", Refusal.escape(message));
  }

  @Override
  public void warning(String message) {
    if (warned.size() < MOST_WARNINGS && warned.add(message)) {
      LOG.warn("{}", Refusal.escape(message));
    }
  }

  @Override
  public String spell(Setting.Use setting) {
    return ParamNames.of(setting);
  }

  @Override
  public boolean cancelled() {
    return task != null && task.isInterrupted();
  }
}
