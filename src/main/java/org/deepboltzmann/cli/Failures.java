package org.deepboltzmann.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.RunFailedException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever was thrown into one sentence and an exit status. */
final class Failures {
  private static final int INTERRUPTED = 130;
  private static final Pattern CHOICES = Pattern.compile("expected one of \\[([\\w, ]+)] \\S+");

  /** An interruption after which the job can go on. */
  static final class Resumable extends CancellationException {
    private static final long serialVersionUID = 1L;

    Resumable(String how, CancellationException cause) {
      super("Interrupted. To carry on, " + how + ".");
      initCause(cause);
    }
  }

  private Failures() {}

  static int report(Throwable failure, Console console) {
    if (System.getenv("DBM_TRACE") != null) {
      failure.printStackTrace(console.err);
    }
    console.error(describe(failure));
    if (failure instanceof CancellationException) {
      return INTERRUPTED;
    }
    boolean usersFault =
        failure instanceof BadInputException
            || failure instanceof ParameterException
            || failure instanceof InvalidPathException;
    return usersFault ? Subcommand.BAD_INPUT : Subcommand.FAILED;
  }

  private static String describe(Throwable failure) {
    if (failure instanceof BadInputException refusal) {
      return refusal.message().spell(FlagNames::of);
    }
    if (failure instanceof RunFailedException fault) {
      return fault.message().spell(FlagNames::of);
    }
    if (failure instanceof ParameterException usage) {
      return usage(usage);
    }
    if (failure instanceof CancellationException) {
      return failure instanceof Resumable ? String.valueOf(failure.getMessage()) : "Interrupted.";
    }
    if (failure instanceof InvalidPathException path) {
      return path.getInput() + " is no file name here: rename it, or set LC_ALL=C.UTF-8.";
    }
    if (failure instanceof NoClassDefFoundError
        && String.valueOf(failure.getMessage()).matches("java/awt/.*|javax/imageio/.*")) {
      return "Pictures need Java's module java.desktop, which this runtime lacks: use a whole JRE,"
          + " or write a .npy file.";
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return outOfMemory();
      }
    }
    if ((failure instanceof UncheckedIOException ? failure.getCause() : failure)
        instanceof IOException fault) {
      return inputOutput(fault);
    }
    return "An internal error stopped the job ("
        + failure
        + "): please report it, with the output of the same command under DBM_TRACE=1.";
  }

  private static String usage(ParameterException e) {
    String command = e.getCommandLine().getCommandSpec().qualifiedName();
    return mistake(e) + " See '" + command + " --help'.";
  }

  /** What is wrong with some flags, in a user's words. */
  static String mistake(ParameterException e) {
    List<String> near =
        e instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
    String hint = near.isEmpty() ? "" : " Did you mean " + String.join(" or ", near) + "?";
    String message =
        String.valueOf(e.getMessage())
            .replaceFirst("\\.$", "")
            .replaceFirst("is not an? (int|long)$", "is not a whole number in range")
            .replaceFirst("is not a double$", "is not a number");
    message = CHOICES.matcher(message).replaceFirst(found -> "expected " + inWords(found.group(1)));
    return message + "." + hint;
  }

  /** An enum's constants, as a user types them. */
  private static String inWords(String constants) {
    return constants.toLowerCase(Locale.ROOT).replaceFirst(", (\\w+)$", " or $1");
  }

  private static String outOfMemory() {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    return Console.format(
        "Java ran out of memory with a heap of %d MB: allow it more, as in JAVA_OPTS=-Xmx%dm, or"
            + " use less data or a smaller model.",
        megabytes, Math.max(1024, 4 * megabytes));
  }

  private static String inputOutput(IOException e) {
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + " does not exist: check the name.";
    }
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + " is out of reach: check its permissions.";
    }
    return "Reading or writing failed (" + e.getMessage() + "): check the file and its disk.";
  }
}
