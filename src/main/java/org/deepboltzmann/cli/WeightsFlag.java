package org.deepboltzmann.cli;

import java.nio.file.Files;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.data.Weights;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.train.Trainer;
import org.jspecify.annotations.Nullable;

/** What {@code --weights} names: nothing, a file if one has that name, or else a column. */
final class WeightsFlag {
  private final boolean none;
  private final @Nullable Source file;
  private final @Nullable String column;

  WeightsFlag(@Nullable String value, Outputs outputs) {
    none = "none".equals(value);
    file = value == null || none || !isFile(value) ? null : outputs.data(value);
    column = none || file != null ? null : value;
  }

  private static boolean isFile(String value) {
    try {
      return !Files.isDirectory(Source.parse(value).file());
    } catch (BadInputException e) {
      return false;
    }
  }

  /** Reads the data with the weights' column left out. */
  Dataset read(ReadOptions options, Function<ReadOptions, Dataset> reader) {
    if (column == null) {
      return reader.apply(options);
    }
    String[] ignored =
        Stream.concat(options.ignored().stream(), Stream.of(column)).toArray(String[]::new);
    try {
      return reader.apply(options.withIgnored(ignored));
    } catch (BadInputException e) {
      String message = e.message().spell(FlagNames::of);
      String absent = "--ignore-columns names " + Refusal.quote(column) + ", which is no column";
      if (!message.startsWith(absent)) {
        throw e;
      }
      String ours =
          "--weights names " + Refusal.quote(column) + ", which is no file, and no column";
      throw new BadInputException(ours + message.substring(absent.length()), e);
    }
  }

  /** For training on the given rows of the data. */
  void train(Trainer trainer, Dataset data, int[] rows) {
    if (none) {
      trainer.unweighted();
    } else if (column != null) {
      trainer.weights(select(Weights.inColumn(data, column), rows));
    } else if (file != null) {
      Refusal.unless(
          !has(data, file.toString()),
          "--weights %s is both a file and a column: write ./%<s for the file, or the column's"
              + " position.",
          file);
      trainer.weights(select(Weights.inFile(data, file), rows));
    }
  }

  private static double[] select(double[] weights, int[] rows) {
    return Arrays.stream(rows).mapToDouble(row -> weights[row]).toArray();
  }

  /** Validation rows are weighted by the same column, if they have it. */
  void watch(Trainer trainer, Dataset valid) {
    if (column != null && has(valid, column)) {
      trainer.validation(valid.rows(), Weights.inColumn(valid, column));
    } else {
      trainer.validation(valid.rows());
    }
  }

  private static boolean has(Dataset data, String name) {
    return data.columns().stream().anyMatch(summary -> summary.column().name().equals(name));
  }
}
