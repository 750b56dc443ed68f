package org.deepboltzmann.spark;

import static org.apache.spark.sql.functions.monotonically_increasing_id;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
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
record Fitting(DbmEstimator settings, StructType schema, List<String> names)
    implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger("org.deepboltzmann.spark");

  /**
   * What the task sends back. A refusal or a divergence is a result, since Spark would answer an
   * exception by training again.
   */
  private record Result(
      @Nullable StoredModel model, @Nullable RuntimeException failure, List<String> remarks)
      implements Serializable {}

  static StoredModel fit(DbmEstimator settings, Dataset<?> all) {
    List<String> names = settings.inputNames(all.schema());
    Dataset<Row> rows =
        all.select(
            Stream.of(names, settings.weightNames(), settings.labelNames())
                .flatMap(List::stream)
                .distinct()
                .map(Inputs::column)
                .toArray(Column[]::new));
    Fitting fitting = new Fitting(settings, rows.schema(), names);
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
    Refusal.unless(count > 0, "%s has no rows.", Lesson.NAME);
    long heap =
        JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext())
            .parallelize(List.of(0), 1)
            .map(only -> Runtime.getRuntime().maxMemory())
            .collect()
            .get(0);
    Lesson trial = new Lesson(settings, schema, names, rows.takeAsList(Room.TRIAL_ROWS).iterator());
    new Room(heap, "fit trains on one machine", "spark.executor.memory")
        .require(count, trial.cells());
    return count;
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
    Lesson lesson = new Lesson(settings, schema, names, rows);
    var data = lesson.read(remarks);
    Trainer trainer = lesson.trainer(data, remarks);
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
