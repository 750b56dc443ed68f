package org.deepboltzmann.spark;

import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.eval.Chains;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;

/**
 * An evaluation whose annealing chains are split over so many tasks. The driver finds the modes,
 * and scores the rows.
 */
record SplitAnnealing(JavaSparkContext spark, StoredModel stored, int tasks) {
  private static final String NAME = "The DataFrame";

  Likelihood evaluate(Evaluator evaluator, Dataset<Row> rows, Reading reading) {
    Dbm model = stored.dbm();
    Slot driver = Slot.ofDriver(spark);
    long count = rows.count();
    Refusal.unless(count > 0, "%s has no rows.", NAME);
    Reading.Batch trial = reading.batch(model.encoding(), NAME);
    rows.takeAsList(Room.TRIAL_ROWS).forEach(trial::add);
    new Room(
            Runtime.getRuntime().maxMemory(),
            "evaluate scores them on the driver",
            "spark.driver.memory")
        .require(count, trial.cells());
    Reading.Batch all = reading.batch(model.encoding(), NAME);
    rows.toLocalIterator().forEachRemaining(all::add);
    var data = all.read(false, driver);
    data.requireComplete();
    try (Engine engine = driver.open()) {
      Likelihood likelihood =
          evaluator.evaluate(
              model, evaluator.drawnRowByRow(model, data.rows()), engine, this::anneal);
      likelihood.warnings().forEach(driver::warning);
      return likelihood;
    }
  }

  private List<Chains.Outcome> anneal(Chains all) {
    Broadcast<StoredModel> model = stored.broadcast(spark);
    List<Chains> parts = all.split(tasks);
    return spark.parallelize(parts, parts.size()).map(part -> inTask(part, model)).collect();
  }

  private static Chains.Outcome inTask(Chains part, Broadcast<StoredModel> model) {
    Slot slot = Slot.ofTask();
    try (Engine engine = slot.open()) {
      return part.anneal(model.value().dbm(), engine, slot);
    }
  }
}
