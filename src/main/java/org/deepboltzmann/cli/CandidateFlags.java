package org.deepboltzmann.cli;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.jobs.Candidate;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.store.ModelFile;
import org.deepboltzmann.train.Trainer;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * A sweep's candidate, as {@link TrainFlags}.
 *
 * @param name the text of its {@code --try}
 * @param key its flags, the same however they were ordered and spelled
 * @param words its flags and those given for all, as they can be parsed from any folder
 */
record CandidateFlags(String name, String key, List<String> words) implements Candidate {
  private static final String QUOTED = "'([^']*+)'|\"([^\"]*+)\"";
  private static final Pattern WORD = Pattern.compile("(?:[^\\s'\"]++|" + QUOTED + ")++");

  /**
   * Parses a {@code --try}. Its flags replace those that the sweep gives for all, except that lists
   * of columns add up.
   */
  static CandidateFlags of(String text, CommandSpec sweep) {
    CommandLine parser = parser(new TrainFlags());
    List<String> own = split(text);
    for (String word : own) {
      String flag = word.replaceFirst("(?s)=.*", "");
      Refusal.unless(
          !sweep.optionsMap().containsKey(flag) || parser.getCommandSpec().findOption(flag) != null,
          "%s is for the whole sweep: give it outside --try.",
          flag);
      Refusal.unless(!flag.equals("--resume"), "A sweep always carries on: leave --resume out.");
    }
    ParseResult parsed = parse(parser, own);
    List<OptionSpec> shared =
        sweep.commandLine().getParseResult().matchedOptionsSet().stream()
            .filter(option -> parser.getCommandSpec().findOption(option.longestName()) != null)
            .filter(
                o -> o.paramLabel().equals("COLUMNS") || !parsed.hasMatchedOption(o.longestName()))
            .toList();
    List<String> words =
        Stream.concat(shared.stream(), parsed.matchedOptionsSet().stream())
            .flatMap(option -> words(option, false))
            .toList();
    List<OptionSpec> all = new ArrayList<>(parse(parser, words).matchedOptionsSet());
    all.sort(
        Comparator.comparing((OptionSpec option) -> !option.longestName().equals("--layers"))
            .thenComparing(OptionSpec::longestName));
    String key =
        all.stream().map(o -> o.longestName() + "=" + o.<Object>getValue()).collect(joining("\n"));
    return new CandidateFlags(text, key, all.stream().flatMap(o -> words(o, true)).toList());
  }

  /** At blanks, except inside quotes, which are dropped. A backslash is itself. */
  private static List<String> split(String text) {
    Refusal.unless(WORD.matcher(text).replaceAll("").isBlank(), "A quote is not closed.");
    return WORD.matcher(text)
        .results()
        .map(MatchResult::group)
        .map(word -> word.replaceAll(QUOTED, "$1$2"))
        .toList();
  }

  private static Stream<String> words(OptionSpec option, boolean absolute) {
    String flag = option.longestName();
    if (option.arity().max() == 0) {
      return Boolean.TRUE.equals(option.getValue()) ? Stream.of(flag) : Stream.empty();
    }
    boolean file = absolute && option.paramLabel().matches("FILE|FROM|MODEL|DATA");
    return option.originalStringValues().stream()
        .flatMap(value -> Stream.of(flag, file && namesFile(value) ? absolute(value) : value));
  }

  /**
   * As {@code FILE} or {@code FILE:NAME}, and not as a word or a column that a folder is called.
   */
  private static boolean namesFile(String value) {
    try {
      File file = Source.parse(value).file().toFile();
      return !value.equals("none")
          && (file.isFile() || new File(file, ModelFile.MODEL_NAME).exists());
    } catch (BadInputException e) {
      return false;
    }
  }

  static String absolute(String name) {
    return new File(name).getAbsolutePath();
  }

  private static CommandLine parser(TrainFlags flags) {
    return new CommandLine(flags).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static ParseResult parse(CommandLine parser, List<String> words) {
    try {
      return parser.parseArgs(words.toArray(String[]::new));
    } catch (ParameterException e) {
      throw new BadInputException(Failures.mistake(e) + " See 'dbm train --help'.", e);
    }
  }

  private TrainFlags flags() {
    TrainFlags flags = new TrainFlags();
    parse(parser(flags), words);
    return flags;
  }

  /** Checks what can be checked without the data, and declares the files that the flags name. */
  void check(Outputs outputs, Listener listener) throws IOException {
    TrainFlags flags = flags();
    flags.setUp(outputs, listener);
    flags.reading.options();
    if (flags.shares != null && flags.init == null) {
      int shares = flags.shares.split(",", -1).length;
      String text = "There are %d shares for %d layers: give one for each.";
      Refusal.unless(shares == flags.layers.size(), text, shares, flags.layers.size());
    }
  }

  private TrainFlags.Setup setUp() {
    try {
      return flags().setUp(new Outputs(), Listener.SILENT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean tf32() {
    return words.contains("--tf32");
  }

  @Override
  public Dataset read(List<Source> data, Listener listener) {
    return setUp().read(data, true, listener);
  }

  @Override
  public Dataset read(Source validation, Encoding encoding, Listener listener) {
    return flags().reading.readOpenly(validation, encoding, listener);
  }

  @Override
  public Trainer trainer(Dataset data, int[] rows) {
    return setUp().trainer(data, rows);
  }
}
