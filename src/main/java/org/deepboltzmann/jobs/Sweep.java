package org.deepboltzmann.jobs;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.report.RunReport;
import org.deepboltzmann.report.SweepReport;
import org.jspecify.annotations.Nullable;

/**
 * Trains each candidate on each seed, scores the models on the same unseen rows, and ranks them.
 * Repeating a sweep carries it on. Immutable.
 *
 * <p>{@link #run(String, EngineOptions, Listener)} does it all on this machine. A scheduler takes
 * the three steps itself: {@link #plan}, {@link #run(Run, Engine, Listener)} for each run, wherever
 * the data and the folder can be reached, and {@link Plan#gather}.
 */
public final class Sweep {
  private static final int MAX_RUNS = 1000;

  /**
   * One candidate on one seed.
   *
   * @param candidate its name
   * @param folder relative to the sweep's, with {@code /} between names
   * @param tf32 whether its engine is to be opened with {@link EngineOptions#withTf32}
   */
  public record Run(String candidate, long seed, String folder, boolean tf32)
      implements Serializable {
    Ranking.Entry failed(String reason) {
      return new Ranking.Entry(candidate, seed, folder, null, List.of(reason), List.of());
    }
  }

  /** The runs of a sweep, which has its folder to itself until this is closed. */
  public static final class Plan implements AutoCloseable {
    private final List<Run> runs;
    private final SweepFolder folder;
    private final String title;

    private Plan(List<Run> runs, SweepFolder folder, String title) {
      this.runs = runs;
      this.folder = folder;
      this.title = title;
    }

    /** All of them, since a finished one is quickly found to be so. Every first seed is first. */
    public List<Run> runs() {
      return runs;
    }

    /** Ranks what the runs gave, which may come in any order, and writes the sweep's page. */
    public Ranking gather(List<Ranking.Entry> results) {
      Map<String, Ranking.Entry> byFolder = new HashMap<>();
      results.forEach(result -> byFolder.put(result.folder(), result));
      Ranking ranking =
          new Ranking(
              runs.stream()
                  .map(run -> byFolder.getOrDefault(run.folder(), run.failed("It was not run.")))
                  .toList());
      folder.write(RunReport.PAGE_NAME, new SweepReport(ranking).html(title));
      return ranking;
    }

    @Override
    public void close() {
      folder.close();
    }
  }

  private final List<Source> data;
  private final List<Candidate> candidates;
  private final Path folder;
  private long firstSeed = 1;
  private int seeds = 1;
  private @Nullable Source validation;
  private Evaluator evaluator = Evaluator.defaults();
  private List<Integer> devices = List.of();
  private boolean replace;

  /** One seed, and a tenth of the rows held out. The data's files are joined. */
  public Sweep(List<Source> data, List<? extends Candidate> candidates, Path folder) {
    Refusal.within("The number of candidates", candidates.size(), 1, MAX_RUNS);
    this.data = List.copyOf(data);
    this.candidates = List.copyOf(candidates);
    this.folder = folder;
  }

  /** So many seeds for each candidate, counting up from the first. */
  public Sweep withSeeds(long first, int count) {
    Refusal.within("The number of seeds", count, 1, MAX_RUNS);
    Refusal.within("The number of runs", count * candidates.size(), 1, MAX_RUNS);
    return with(
        copy -> {
          copy.firstSeed = first;
          copy.seeds = count;
        });
  }

  /** The rows that rank the runs, in place of some held out. Training never sees them. */
  public Sweep withValidation(Source rows) {
    return with(copy -> copy.validation = rows);
  }

  /** How to score. A thrifty one, as by default, enumerates every model for which that is quick. */
  public Sweep withEvaluator(Evaluator value) {
    return with(copy -> copy.evaluator = value);
  }

  /** The GPUs to use, in place of all. */
  public Sweep withDevices(List<Integer> numbers) {
    return with(copy -> copy.devices = numbers.stream().distinct().toList());
  }

  /** Whether {@link #plan} throws away what the folder holds of these runs. */
  public Sweep withReplace(boolean value) {
    return with(copy -> copy.replace = value);
  }

  private Sweep with(Consumer<Sweep> change) {
    Sweep copy = new Sweep(data, candidates, folder);
    copy.firstSeed = firstSeed;
    copy.seeds = seeds;
    copy.validation = validation;
    copy.evaluator = evaluator;
    copy.devices = devices;
    copy.replace = replace;
    change.accept(copy);
    return copy;
  }

  /** The runs that {@link #plan} will give. This checks nothing, and touches no file. */
  public List<Run> runs() {
    Map<String, Run> runs = new LinkedHashMap<>();
    for (int i = 0; i < seeds; i++) {
      for (Candidate candidate : candidates) {
        String name = SweepFolder.name(candidate.key(), firstSeed + i);
        runs.putIfAbsent(name, new Run(candidate.name(), firstSeed + i, name, candidate.tf32()));
      }
    }
    return List.copyOf(runs.values());
  }

  /**
   * Reads the data as each candidate will, and takes the folder.
   *
   * @throws BadInputException if a candidate cannot be used, which it names; if another sweep has
   *     the folder; or if runs there were trained on other rows
   */
  public Plan plan(Listener listener) {
    Map<String, String> digests = check(new Relay.Once(listener));
    List<Run> runs = runs();
    Map<Run, String> rows = new LinkedHashMap<>();
    runs.forEach(run -> rows.put(run, Objects.requireNonNull(digests.get(run.candidate()))));
    SweepFolder taken = new SweepFolder(folder);
    try {
      taken.admit(rows, replace);
    } catch (RuntimeException e) {
      taken.close();
      throw e;
    }
    List<String> names = data.stream().map(Source::toString).toList();
    return new Plan(runs, taken, "Sweep on " + String.join(" + ", names));
  }

  /** The digest of each candidate's training rows, by its name. */
  private Map<String, String> check(Listener listener) {
    Map<String, String> digests = new HashMap<>();
    Set<String> keys = new HashSet<>();
    Set<Ranking.Terms> encodings = new HashSet<>();
    for (Candidate candidate : candidates) {
      String name = "\"" + candidate.name() + "\"";
      if (!keys.add(candidate.key())) {
        listener.note(name + " repeats an earlier candidate, which is run once.");
        continue;
      }
      Split split = usable(candidate, listener);
      boolean unique = digests.put(candidate.name(), split.digest()) == null;
      Refusal.unless(unique, "Two different candidates are called %s: rename one.", name);
      if (encodings.add(split.terms(split.data.encoding())) && encodings.size() > 1) {
        listener.note(name + " has another encoding than those before it, and is ranked apart.");
      }
    }
    return digests;
  }

  private Split usable(Candidate candidate, Listener listener) {
    try {
      Split split = new Split(candidate, data, validation, listener);
      split.trainer();
      return split;
    } catch (BadInputException e) {
      throw new BadInputException(
          Message.of("Candidate \"%s\": %s", candidate.name(), e.message()), e);
    }
  }

  /**
   * Trains and scores one planned run in its own folder, leaving out whatever is already done
   * there. If it diverges or otherwise fails, the result says so, and nothing is thrown.
   *
   * @throws java.util.concurrent.CancellationException if the listener cancels, after a checkpoint
   */
  public Ranking.Entry run(Run run, Engine engine, Listener listener) {
    Candidate candidate =
        candidates.stream()
            .filter(one -> SweepFolder.name(one.key(), run.seed()).equals(run.folder()))
            .findFirst()
            .orElseThrow(() -> Refusal.of("%s is no run of this sweep.", run.folder()));
    try {
      // What there is to say of the data was said in planning.
      Split split = new Split(candidate, data, validation, new Relay.Mute(listener));
      SweepFolder.requirePlanned(folder, run, split.digest());
      return new SweepRun(run, folder.resolve(run.folder()), split, engine, listener)
          .complete(evaluator);
    } catch (RunFailedException e) {
      return run.failed(e.message().spell(listener::spell));
    } catch (BadInputException e) {
      return run.failed(e.message().spell(listener::spell));
    } catch (OutOfMemoryError e) {
      return run.failed("Java ran out of memory: allow it more, or use a smaller model.");
    }
  }

  /**
   * The whole sweep on this machine: one run at a time on each GPU, or else on the CPU.
   *
   * @param backend as for {@code Engines.open}
   * @param listener with several GPUs it is called from several threads, one at a time
   */
  public Ranking run(String backend, EngineOptions options, Listener listener) {
    Cards machine = new Cards(backend, options, devices, runs().size(), listener);
    try (Plan plan = plan(listener)) {
      return plan.gather(machine.complete(this, plan.runs()));
    }
  }
}
