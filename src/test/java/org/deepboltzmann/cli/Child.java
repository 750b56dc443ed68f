package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** {@code dbm} in a process of its own, set to start quickly and so to run the reference engine. */
final class Child implements AutoCloseable {
  /** Only keeps a broken test from hanging. */
  private static final long PATIENCE_SECONDS = 180;

  /** Something to wait for. */
  interface Condition {
    boolean holds() throws IOException;
  }

  private final Process process;
  private final Path out;
  private final Path err;

  Child(Path folder, String command) throws IOException {
    this(List.of(), "256m", folder, command);
  }

  /** The wrapper is a command that runs the one after it. */
  Child(List<String> wrapper, String heap, Path folder, String command) throws IOException {
    List<String> words = new ArrayList<>(wrapper);
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(
        List.of("-Xmx" + heap, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    words.addAll(List.of("-cp", System.getProperty("java.class.path")));
    words.add(Main.class.getName());
    words.addAll(Outcome.words(folder, command));
    out = Files.createTempFile(folder, "out", ".log");
    err = Files.createTempFile(folder, "err", ".log");
    process =
        new ProcessBuilder(words).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  static Outcome run(Path folder, String command) throws IOException, InterruptedException {
    try (Child child = new Child(folder, command)) {
      return child.outcome();
    }
  }

  /** Whether the wrapper works on this system. */
  static boolean canUse(List<String> wrapper) throws InterruptedException {
    List<String> words = new ArrayList<>(wrapper);
    words.add("true");
    try {
      return new ProcessBuilder(words).start().waitFor() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  String errorSoFar() throws IOException {
    return Files.readString(err);
  }

  /** Returns when the condition holds or the process has ended. */
  void await(Condition condition) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (process.isAlive() && !condition.holds()) {
      assertTrue(
          System.nanoTime() - start < TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS), "It hangs.");
      Thread.sleep(3);
    }
  }

  Outcome signal(String name) throws IOException, InterruptedException {
    assertEquals(
        0, new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor());
    return outcome();
  }

  /** Sends SIGKILL. */
  Outcome kill() throws IOException, InterruptedException {
    process.destroyForcibly();
    return outcome();
  }

  Outcome outcome() throws IOException, InterruptedException {
    assertTrue(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS), "It hangs.");
    return new Outcome(process.exitValue(), Files.readString(out), errorSoFar());
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
