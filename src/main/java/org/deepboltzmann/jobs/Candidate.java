package org.deepboltzmann.jobs;

import java.util.List;
import java.util.function.Supplier;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.train.Trainer;

/** One way to read the data and train on it. A {@link Sweep} may call it from several threads. */
public interface Candidate {
  /** What the ranking calls it. */
  String name();

  /** What names its folder. Candidates with the same key are the same. */
  default String key() {
    return name();
  }

  /** Whether its engine is to be opened with {@code EngineOptions.withTf32}. */
  default boolean tf32() {
    return false;
  }

  Dataset read(List<Source> data, Listener listener);

  /** Reads the validation rows. */
  Dataset read(Source validation, Encoding encoding, Listener listener);

  /**
   * A new trainer, whose seed, folder and listener the sweep sets.
   *
   * @param rows those of the data that it will be given, in order, for anything that it is told of
   *     each row, such as a weight
   */
  Trainer trainer(Dataset data, int[] rows);

  /** One whose trainers are told nothing of single rows. */
  static Candidate of(String name, ReadOptions options, Supplier<Trainer> trainers) {
    return new Candidate() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Dataset read(List<Source> data, Listener listener) {
        return Dataset.read(data, options, listener);
      }

      @Override
      public Dataset read(Source validation, Encoding encoding, Listener listener) {
        return Dataset.read(
            List.of(validation), encoding, options.withUnseenAsMissing(true), listener);
      }

      @Override
      public Trainer trainer(Dataset data, int[] rows) {
        return trainers.get();
      }
    };
  }
}
