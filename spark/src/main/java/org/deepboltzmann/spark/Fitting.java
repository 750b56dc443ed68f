package org.deepboltzmann.spark;

import static org.apache.spark.sql.functions.monotonically_increasing_id;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.deepboltzmann.data.Cells;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.train.Trainer;
import org.deepboltzmann.train.Training;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Trains in one task, to which all the rows are sent in their order. */
final class Fitting implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger("org.deepboltzmann.spark");
  private static final String NAME = "The DataFrame";

  private final DbmEstimator settings;
  private final Inputs inputs;

  /** The weights' place in a row, or -1. */
  private final int weights;

  /**
   * What the task sends back. A refusal or a divergence is a result, since Spark would answer an
   * exception by training again.
   */
  private record Result(
      @Nullable StoredModel model, @Nullable RuntimeException failure, List<String> remarks)
      implements Serializable {}

  private Fitting(DbmEstimator settings, Inputs inputs, int weights) {
    this.settings = settings;
    this.inputs = inputs;
    this.weights = weights;
  }

  static StoredModel fit(DbmEstimator settings, Dataset<?> all) {
    List<String> names = settings.inputNames(all.schema());
    List<String> weighing = settings.weightNames();
    Dataset<Row> rows =
        all.select(
            Stream.concat(names.stream(), weighing.stream())
                .map(Inputs::column)
                .toArray(Column[]::new));
    Fitting fitting =
        new Fitting(
            settings, Inputs.of(rows.schema(), names), weighing.isEmpty() ? -1 : names.size());
    long count = fitting.requireRoom(rows);
    LOG.warn("fit trains on one machine: all {} rows go to a single task.", count);
    String position = settings.uid();
    Result result =
        rows.withColumn(position, monotonically_increasing_id())
            .repartition(1)
            .sortWithinPartitions(position)
            .javaRDD()
            .mapPartitions(part -> List.of(fitting.attempt(part)).iterator())
            .collect()
            .get(0);
    result.remarks().forEach(remark -> LOG.warn("{}", Refusal.escape(remark)));
    if (result.model() == null) {
      throw Objects.requireNonNull(result.failure());
    }
    return result.model();
  }

  private long requireRoom(Dataset<Row> rows) {
    long count = rows.count();
    Refusal.unless(count > 0, "%s has no rows.", NAME);
    long heap =
        JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext())
            .parallelize(List.of(0), 1)
            .map(only -> Runtime.getRuntime().maxMemory())
            .collect()
            .get(0);
    new Room(heap, "fit trains on one machine", "spark.executor.memory")
        .require(
            count, gather(rows.takeAsList(Room.TRIAL_ROWS).iterator(), DoubleStream.builder()));
    return count;
  }

  private Cells gather(Iterator<Row> rows, DoubleConsumer weighed) {
    Cells cells = null;
    while (rows.hasNext()) {
      Row row = rows.next();
      @Nullable Object[] given = inputs.cells(row);
      Refusal.unless(
          given.length > 0, "%s has a null or empty list of cells: drop such rows.", NAME);
      cells = cells == null ? new Cells(NAME, inputs.header(given.length)) : cells;
      cells.add(given);
      if (weights >= 0) {
        weighed.accept(
            row.get(weights) instanceof Number weight ? weight.doubleValue() : Double.NaN);
      }
    }
    if (cells == null) {
      throw Refusal.of("%s has no rows.", NAME);
    }
    return cells;
  }

  private Result attempt(Iterator<Row> rows) {
    Remarks remarks = new Remarks(Slot.ofTask(), new ArrayList<>());
    try {
      return new Result(ParamNames.spelling(() -> train(rows, remarks)), null, remarks.all());
    } catch (BadInputException | RunFailedException e) {
      return new Result(null, e, remarks.all());
    }
  }

  private StoredModel train(Iterator<Row> rows, Remarks remarks) {
    DoubleStream.Builder weighed = DoubleStream.builder();
    var data =
        org.deepboltzmann.data.Dataset.of(gather(rows, weighed), settings.readOptions(), remarks);
    Trainer trainer = settings.trainer().listener(remarks);
    if (weights >= 0) {
      trainer.weights(weighed.build().toArray());
    }
    try (Engine engine = remarks.slot().open()) {
      Training training = trainer.run(data.encoding(), data.rows(), engine);
      training.warnings().forEach(remarks::warning);
      return StoredModel.of(training.model());
    }
  }

  /** Keeps what the command would print, such as each column's kind, for the driver's log. */
  private record Remarks(Slot slot, List<String> all) implements Listener {
    @Override
    public void note(String message) {
      all.add(message);
    }

    @Override
    public void warning(String message) {
      all.add("Warning: " + message);
    }

    @Override
    public String spell(Setting.Use setting) {
      return slot.spell(setting);
    }

    @Override
    public boolean cancelled() {
      return slot.cancelled();
    }
  }
}
