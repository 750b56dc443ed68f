package org.deepboltzmann.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.deepboltzmann.data.RowWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What every command shares: the console, and the flags that govern it. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100)
abstract class Subcommand implements Callable<Integer> {
  static final int OK = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;

  static final String MODEL = "A model file or a training folder.";
  static final String ROWS = ".csv, .tsv, .txt or .npy.";
  static final String DEFAULT = " (default: ${DEFAULT-VALUE}).";

  @Option(names = "--json", order = 90, description = "Print the result as one JSON object.")
  boolean json;

  @Option(names = "--quiet", order = 91, description = "Print no progress and no notes.")
  boolean quiet;

  @Option(
      names = {"-h", "--help"},
      order = 92,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  final Console console;

  Subcommand(Console console) {
    this.console = console;
  }

  /** Does the job and returns the exit status. */
  abstract int run() throws IOException;

  @Override
  public final Integer call() throws IOException {
    console.setQuiet(quiet);
    return run();
  }

  /** Prints the result in the form that was asked for. */
  final int result(JsonObject object, Runnable text) {
    if (json) {
      console.print("%s", object.put("warnings", console.warnings()));
    } else {
      text.run();
    }
    return OK;
  }

  /** One row of a table of names and values. */
  static List<String> line(String name, String pattern, Object... values) {
    return List.of(name, Console.format(pattern, values));
  }

  /** Writes a row-major block. */
  static void writeAll(float[] block, int width, RowWriter rows) {
    for (int offset = 0; offset < block.length; offset += width) {
      rows.write(block, offset);
    }
  }
}
