package org.deepboltzmann.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParseResult;

/** The entry point of {@code dbm}. */
@Command(
    name = "dbm",
    mixinStandardHelpOptions = true,
    usageHelpWidth = 100,
    description = "Trains, evaluates and samples Deep Boltzmann Machines.",
    footer = "%nTry 'dbm demo' first. 'dbm COMMAND --help' lists a command's flags.")
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    runAndExit(null, args);
  }

  /** A sweep's runs go to the scheduler, if there is one. */
  static void runAndExit(SweepTask.@Nullable Scheduler scheduler, String[] args) {
    boolean noEngine = args.length > 0 && args[0].matches("compare|inspect|convert|fetch");
    Interruption interruption = Interruption.install(!noEngine);
    PrintWriter out = writer(new StandardOutput());
    PrintWriter err = writer(new FileOutputStream(FileDescriptor.err));
    interruption.exit(run(new Console(out, err, errorIsTerminal(), interruption), scheduler, args));
  }

  /** Runs one command and returns its exit status. It never throws. */
  static int run(Console console, String... args) {
    return run(console, null, args);
  }

  static int run(Console console, SweepTask.@Nullable Scheduler scheduler, String[] args) {
    int status = execute(console, commands(scheduler), args);
    if (console.out.checkError() && status == Subcommand.OK) {
      console.error("Cannot write to standard output: check the disk that it goes to.");
      return Subcommand.FAILED;
    }
    return status;
  }

  private static int execute(
      Console console, Map<String, Supplier<Subcommand>> commands, String... args) {
    try {
      CommandLine parser = parser(console, commands, args);
      ParseResult parsed = parser.parseArgs(args);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return Subcommand.OK;
      }
      if (!parsed.hasSubcommand()) {
        parser.usage(console.err);
        return Subcommand.BAD_INPUT;
      }
      return ((Subcommand) parsed.subcommand().commandSpec().userObject()).call(console);
    } catch (IOException | RuntimeException | Error e) {
      return Failures.report(e, console);
    }
  }

  private static CommandLine parser(
      Console console, Map<String, Supplier<Subcommand>> commands, String... args) {
    CommandLine parser = new CommandLine(new Main());
    // Reading every command's annotations would double the start-up time.
    boolean known = args.length > 0 && commands.containsKey(args[0]);
    for (String name : known ? Set.of(args[0]) : commands.keySet()) {
      parser.addSubcommand(name, Objects.requireNonNull(commands.get(name)).get());
    }
    String version = Main.class.getPackage().getImplementationVersion();
    parser.getCommandSpec().version("dbm " + Objects.requireNonNullElse(version, "(unpackaged)"));
    parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    return parser.setOut(console.out).setErr(console.err);
  }

  private static Map<String, Supplier<Subcommand>> commands(
      SweepTask.@Nullable Scheduler scheduler) {
    Map<String, Supplier<Subcommand>> commands = new LinkedHashMap<>();
    commands.put("demo", DemoCommand::new);
    commands.put("train", TrainCommand::new);
    commands.put("sweep", () -> new SweepCommand(scheduler));
    commands.put("eval", EvalCommand::new);
    commands.put("sample", SampleCommand::new);
    commands.put("transform", TransformCommand::new);
    commands.put("impute", ImputeCommand::new);
    commands.put("predict", PredictCommand::new);
    commands.put("couplings", CouplingsCommand::new);
    commands.put("compare", CompareCommand::new);
    commands.put("inspect", InspectCommand::new);
    commands.put("convert", ConvertCommand::new);
    commands.put("fetch", FetchCommand::new);
    commands.put("reproduce", ReproduceCommand::new);
    commands.put("doctor", DoctorCommand::new);
    return commands;
  }

  /** In the system's encoding; but a bare container claims ASCII, and is read as UTF-8. */
  private static PrintWriter writer(FileOutputStream stream) {
    String name = System.getProperty("native.encoding", "UTF-8");
    boolean usable = Charset.isSupported(name) && !Charset.forName(name).name().equals("US-ASCII");
    Charset charset = usable ? Charset.forName(name) : StandardCharsets.UTF_8;
    return new PrintWriter(stream, true, charset);
  }

  /** Java only tells about standard input and output together, so ask Linux where it can. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private static boolean errorIsTerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException | UnsupportedOperationException e) {
      return System.console() != null;
    }
  }
}
