package org.deepboltzmann.spark;

import java.util.Iterator;
import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.deepboltzmann.data.Cells;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.TargetReader;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Targets;
import org.deepboltzmann.train.Trainer;
import org.jspecify.annotations.Nullable;

/** The training rows on one machine: their cells, their weights and their targets. */
final class Lesson {
  static final String NAME = "The DataFrame";

  private final DbmEstimator settings;
  private final Cells cells;
  private final double[] weights;

  /** The target's column, if it is not among the inputs. */
  private final List<String> apart;

  private final @Nullable Cells labels;

  Lesson(DbmEstimator settings, StructType schema, List<String> names, Iterator<Row> rows) {
    this.settings = settings;
    this.apart = settings.labelNames().stream().filter(name -> !names.contains(name)).toList();
    this.labels = apart.isEmpty() ? null : new Cells(NAME, apart);
    Inputs inputs = Inputs.of(schema, names);
    Inputs target = apart.isEmpty() ? null : Inputs.of(schema, apart);
    int weight = settings.weightNames().stream().mapToInt(schema::fieldIndex).findAny().orElse(-1);
    DoubleStream.Builder weighed = DoubleStream.builder();
    Cells gathered = null;
    while (rows.hasNext()) {
      Row row = rows.next();
      @Nullable Object[] given = inputs.cells(row);
      Refusal.unless(
          given.length > 0, "%s has a null or empty list of cells: drop such rows.", NAME);
      gathered = gathered == null ? new Cells(NAME, inputs.header(given.length)) : gathered;
      gathered.add(given);
      if (labels != null && target != null) {
        labels.add(target.cells(row));
      }
      if (weight >= 0) {
        weighed.add(row.get(weight) instanceof Number value ? value.doubleValue() : Double.NaN);
      }
    }
    if (gathered == null) {
      throw Refusal.of("%s has no rows.", NAME);
    }
    this.cells = gathered;
    this.weights = weighed.build().toArray();
  }

  Cells cells() {
    return cells;
  }

  Dataset read(Listener listener) {
    return Dataset.of(cells, settings.readOptions(name -> !apart.contains(name)), listener);
  }

  /** The estimator's trainer, told of these rows' weights and targets. */
  Trainer trainer(Dataset data, Listener listener) {
    Trainer trainer = settings.trainer().listener(listener);
    if (weights.length > 0) {
      trainer.weights(weights);
    }
    if (labels != null) {
      Dataset targets = Dataset.of(labels, settings.readOptions(apart::contains), listener);
      return trainer.labels(Targets.inColumn(targets.encoding(), 0, targets.rows()));
    }
    TargetReader reader = new TargetReader(data, settings.readOptions(name -> true), listener);
    for (String name : settings.labelNames()) {
      reader
          .inLeftOutColumn(name)
          .ifPresentOrElse(trainer::labels, () -> trainer.targetAt(reader.place(name)));
    }
    return trainer;
  }
}
