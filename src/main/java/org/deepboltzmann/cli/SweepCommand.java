package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import java.util.concurrent.CancellationException;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.jobs.Sweep;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.RunFailedException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description = "Train several settings and seeds, and rank them.",
    footer = {
      "%nA flag of train's that stands outside --try holds for every candidate. Every GPU is used,",
      "unless --device names one. Repeat the command to carry on."
    })
final class SweepCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "DATA", description = "Data files, which are joined.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--try",
      required = true,
      paramLabel = "\"FLAGS\"",
      parameterConsumer = Verbatim.class,
      description = "A candidate's train flags, such as \"--layers 20,10\". It repeats.")
  List<String> tries = new ArrayList<>();

  @Option(names = "--out", required = true, paramLabel = "DIR", description = "The sweep's folder.")
  Path out = Path.of("");

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "Seeds for each candidate, from --seed up" + DEFAULT)
  int seeds = 1;

  @Option(
      names = "--valid",
      paramLabel = "DATA",
      description = "The rows that rank the runs (default: a tenth, held out).")
  @Nullable String valid;

  @Option(
      names = "--temperatures",
      paramLabel = "N",
      description = "AIS's steps (default: as for eval, or exact sums where they are quick).")
  @Nullable Integer temperatures;

  @Mixin TrainFlags forAll = new TrainFlags();
  @Mixin EngineFlags engines = new EngineFlags();
  @Mixin SeedFlag seed = new SeedFlag();
  @Mixin Outputs outputs = new Outputs();

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by the parser.
  CommandSpec spec;

  private final SweepTask.@Nullable Scheduler scheduler;

  /** Takes the next argument as it is, though it looks like a flag of this command. */
  static final class Verbatim implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // The interface's choice.
    public void consumeParameters(Stack<String> args, ArgSpec option, CommandSpec command) {
      if (args.isEmpty()) {
        throw new ParameterException(
            command.commandLine(), "--try needs flags, as in --try \"--layers 20,10\"");
      }
      option.<List<String>>getValue().add(args.pop());
    }
  }

  SweepCommand(SweepTask.@Nullable Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  static Evaluator evaluator(@Nullable Integer temperatures) {
    return temperatures == null
        ? Evaluator.defaults()
        : Evaluator.defaults().temperatures(temperatures);
  }

  @Override
  void run() throws IOException {
    List<CandidateFlags> candidates = new ArrayList<>();
    for (String text : tries) {
      candidates.add(candidate(text));
    }
    Sweep sweep = sweep(candidates);
    Outputs.checkFolder(out);
    for (Sweep.Run run : sweep.runs()) {
      outputs.checkRun(out.resolve(run.folder()), true);
    }
    Ranking ranking;
    try {
      ranking =
          scheduler == null
              ? sweep.run(engines.backend, engines.options(), console)
              : schedule(sweep, candidates, scheduler);
    } catch (CancellationException e) {
      throw new Failures.Resumable(
          "repeat the command" + (outputs.force ? " without --force" : ""), e);
    }
    new SweepOutput(ranking, out).print(console, result);
    if (ranking.encodings().isEmpty()) {
      String reason = String.join(" ", ranking.entries().get(0).warnings());
      throw new RunFailedException("Every run failed. The first: " + reason);
    }
  }

  private CandidateFlags candidate(String text) throws IOException {
    try {
      CandidateFlags candidate = CandidateFlags.of(text, spec);
      candidate.check(outputs, console);
      return candidate;
    } catch (BadInputException e) {
      String hint =
          text.matches("--[\\w-]+") ? " A candidate's flags go in one pair of quotes." : "";
      throw new BadInputException(Message.of("Candidate \"%s\": %s%s", text, e.message(), hint), e);
    }
  }

  private Sweep sweep(List<CandidateFlags> candidates) {
    Sweep sweep =
        new Sweep(files.stream().map(outputs::data).toList(), candidates, out)
            .withSeeds(seed.value, seeds)
            .withEvaluator(evaluator(temperatures))
            .withReplace(outputs.force);
    if (spec.commandLine().getParseResult().hasMatchedOption("--device")) {
      sweep = sweep.withDevices(List.of(engines.device));
    }
    return valid == null ? sweep : sweep.withValidation(outputs.data(valid));
  }

  private Ranking schedule(
      Sweep sweep, List<CandidateFlags> candidates, SweepTask.Scheduler other) {
    try (Sweep.Plan plan = sweep.plan(console)) {
      List<SweepTask> tasks =
          plan.runs().stream()
              .map(run -> new SweepTask(run, candidates.get(tries.indexOf(run.candidate())), this))
              .toList();
      return plan.gather(other.complete(tasks, console));
    }
  }
}
