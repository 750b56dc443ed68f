package org.deepboltzmann.spark;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.deepboltzmann.data.Cells;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.jspecify.annotations.Nullable;

/**
 * How a DataFrame's rows are put into a model's terms.
 *
 * @param missing further spellings of a missing cell
 * @param zone the session's, in which Spark reads and shows times that name no zone
 */
record Reading(Inputs inputs, List<String> missing, ZoneId zone) implements Serializable {
  /** Some rows of one DataFrame. */
  final class Batch {
    private final Encoding model;
    private final Cells cells;
    private final int width;
    private final int[] localTimes;

    /** Where the modelled columns are in a list that also has the left-out ones. */
    private final int[] amongAll;

    Batch(Encoding model, String name) {
      List<Column> columns = model.modelled();
      this.model = model;
      this.cells = new Cells(name, columns.stream().map(Column::name).toList());
      this.width = columns.size();
      this.amongAll = Inputs.byPosition(model, model.columns().size());
      this.localTimes =
          IntStream.range(0, width).filter(c -> Casts.isLocalTime(columns.get(c))).toArray();
    }

    void add(Row row) {
      @Nullable Object[] given = inputs.cells(row);
      @Nullable Object[] modelled = given.length == width ? given : new Object[width];
      if (given.length != width && given.length > 0) {
        int[] places =
            given.length == model.columns().size()
                ? amongAll
                : Inputs.byPosition(model, given.length);
        for (int column = 0; column < width; column++) {
          modelled[column] = given[places[column]];
        }
      }
      for (int column : localTimes) {
        if (modelled[column] instanceof Instant instant) {
          modelled[column] = LocalDateTime.ofInstant(instant, zone);
        }
      }
      cells.add(modelled);
    }

    Cells cells() {
      return cells;
    }

    Dataset read(boolean unseenAsMissing, Listener listener) {
      return Dataset.of(
          cells, model, options(missing).withUnseenAsMissing(unseenAsMissing), listener);
    }
  }

  /** As the commands read a file. */
  static ReadOptions options(List<String> missing) {
    ReadOptions binned = ReadOptions.DEFAULT.withBinned(true);
    return missing.isEmpty() ? binned : binned.withMissing(missing.toArray(String[]::new));
  }

  Batch batch(Encoding model, String name) {
    return new Batch(model, name);
  }
}
