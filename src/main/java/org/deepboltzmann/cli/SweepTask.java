package org.deepboltzmann.cli;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.jobs.Sweep;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code dbm sweep}, as plain values that another process can carry out. Its paths are
 * absolute, and must lead to the same files there.
 */
public final class SweepTask implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Has tasks done, wherever and in whatever order it likes. */
  @FunctionalInterface
  public interface Scheduler {
    /**
     * What each task's {@link SweepTask#call} gave.
     *
     * @param listener the command's, for progress and notes, and to learn of an interruption
     */
    List<Ranking.Entry> complete(List<SweepTask> tasks, Listener listener);
  }

  private final Sweep.Run run;
  private final String key;
  private final String[] words;
  private final String[] data;
  private final @Nullable String validation;
  private final @Nullable Integer temperatures;
  private final String folder;
  private final String backend;
  private final boolean graphs;
  private final boolean tensorCores;

  SweepTask(Sweep.Run run, CandidateFlags candidate, SweepCommand command) {
    this.run = run;
    key = candidate.key();
    words = candidate.words().toArray(String[]::new);
    data = command.files.stream().map(CandidateFlags::absolute).toArray(String[]::new);
    validation = command.valid == null ? null : CandidateFlags.absolute(command.valid);
    temperatures = command.temperatures;
    folder = command.out.toAbsolutePath().toString();
    backend = command.engines.backend;
    graphs = !command.engines.noGraphs;
    tensorCores = command.engines.tensorCores;
  }

  /**
   * Is {@code dbm sweep} with these arguments, down to its output and its exit, except that the
   * scheduler has the runs done. It does not return.
   */
  public static void command(Scheduler scheduler, String... args) {
    Main.runAndExit(
        scheduler, Stream.concat(Stream.of("sweep"), Stream.of(args)).toArray(String[]::new));
  }

  public Sweep.Run run() {
    return run;
  }

  /** What {@code --backend} said, which is {@code auto} by default. */
  public String backend() {
    return backend;
  }

  /**
   * Does whatever is left of the run, so it may be called again after any failure. A run that
   * diverges gives a failed entry; an engine that cannot be opened is thrown.
   *
   * @param place the device and the threads; the command's flags settle the other options
   * @param listener one that may cancel. Settings are spelled as flags, whatever it would call them
   */
  public Ranking.Entry call(String engineName, EngineOptions place, Listener listener) {
    Sweep sweep =
        new Sweep(
                Stream.of(data).map(Source::parse).toList(),
                List.of(new CandidateFlags(run.candidate(), key, List.of(words))),
                Path.of(folder))
            .withEvaluator(SweepCommand.evaluator(temperatures));
    if (validation != null) {
      sweep = sweep.withValidation(Source.parse(validation));
    }
    Listener spelling = new InFlags(listener);
    EngineOptions options =
        place.withTf32(run.tf32()).withGraphs(graphs).withTensorCores(tensorCores);
    try (Engine engine = Engines.open(engineName, options, spelling)) {
      return sweep.run(run, engine, spelling);
    }
  }

  private record InFlags(Listener listener) implements Listener {
    @Override
    public void progress(String task, long done, long total) {
      listener.progress(task, done, total);
    }

    @Override
    public void note(String message) {
      listener.note(message);
    }

    @Override
    public void warning(String message) {
      listener.warning(message);
    }

    @Override
    public String spell(Setting.Use setting) {
      return FlagNames.of(setting);
    }

    @Override
    public boolean cancelled() {
      return listener.cancelled();
    }
  }
}
