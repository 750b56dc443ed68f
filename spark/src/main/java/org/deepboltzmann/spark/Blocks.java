package org.deepboltzmann.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.SizeEstimator;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.model.Dbm;
import org.jspecify.annotations.Nullable;

/** A partition's rows with an output added, which is computed a bounded block at a time. */
final class Blocks implements Iterator<Row> {
  /** Enough that making the engine's matrices for a block costs little beside using them. */
  private static final int MOST_ROWS = 25 * Posterior.BLOCK;

  private static final long MOST_BYTES = 32 << 20;

  private final Iterator<Row> source;
  private final Dbm model;
  private final Reading reading;
  private final Output output;
  private final Slot slot = Slot.ofTask();
  private final List<Object[]> rows = new ArrayList<>();
  private List<?> values = List.of();
  private @Nullable Engine engine;
  private long done;
  private int next;

  Blocks(Iterator<Row> source, Dbm model, Reading reading, Output output) {
    this.source = source;
    this.model = model;
    this.reading = reading;
    this.output = output;
  }

  @Override
  public boolean hasNext() {
    return next < rows.size() || source.hasNext();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (next == rows.size()) {
      values = ParamNames.spelling(this::compute);
    }
    Object[] row = rows.get(next);
    row[row.length - 1] = values.get(next++);
    return RowFactory.create(row);
  }

  private List<?> compute() {
    done += rows.size();
    rows.clear();
    next = 0;
    String name = "Partition " + TaskContext.getPartitionId();
    Reading.Batch batch =
        reading.batch(output.terms(model), done == 0 ? name : name + " after its row " + done);
    long unitBytes = (long) Double.BYTES * model.sizes().stream().mapToInt(size -> size).sum();
    long rowBytes = 0;
    for (long bytes = 0; bytes < MOST_BYTES && rows.size() < MOST_ROWS && source.hasNext(); ) {
      Row row = source.next();
      Object[] cells = new Object[row.length() + 1];
      Arrays.setAll(cells, i -> i < row.length() ? row.get(i) : null);
      // The columns that are only carried may be the large ones.
      rowBytes = rows.size() % 100 == 0 ? SizeEstimator.estimate(cells) + unitBytes : rowBytes;
      bytes += rowBytes;
      rows.add(cells);
      batch.add(row);
    }
    if (engine == null) {
      engine = Slot.closedWithTask(slot.open());
    }
    return output.compute(model, batch.read(true, slot), engine, slot);
  }
}
