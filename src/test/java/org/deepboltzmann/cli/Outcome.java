package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What a command printed, and its exit status. */
record Outcome(int status, String out, String err) {
  /** Runs a command in this process. */
  static Outcome of(Path folder, String command) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console = new Console(new PrintWriter(out), new PrintWriter(err), false, () -> false);
    int status = Main.run(console, words(folder, command).toArray(String[]::new));
    return new Outcome(status, out.toString(), err.toString());
  }

  /** Splits at spaces. A word that starts with {@code @} names a file in the folder. */
  static List<String> words(Path folder, String command) {
    return Arrays.stream(command.split(" "))
        .filter(word -> !word.isEmpty())
        .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
        .toList();
  }

  Outcome succeeded() {
    assertEquals(0, status, err);
    return this;
  }

  /** The last line is the one error, it has each of the parts, and there is no stack trace. */
  void failed(int expected, String... parts) {
    assertEquals(expected, status, err);
    assertFalse(err.contains("Exception") || err.contains("\tat "), err);
    List<String> errors = err.lines().filter(line -> line.startsWith("dbm: ")).toList();
    assertEquals(1, errors.size(), err);
    assertTrue(err.stripTrailing().endsWith(errors.get(0)), err);
    for (String part : parts) {
      assertTrue(errors.get(0).contains(part), () -> "No '" + part + "' in: " + err);
    }
  }

  /** Standard output, which must be exactly one JSON object. */
  JsonNode json() throws IOException {
    succeeded();
    return new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(out);
  }
}
