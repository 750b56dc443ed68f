package org.deepboltzmann.engine.cuda;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.deepboltzmann.Needs;

/** Other JVMs on the tests' class path, since a process can load only one CUDA. */
final class ChildJvm {
  private ChildJvm() {}

  /** An exit status, with standard output and error together. */
  record Outcome(int status, String output) {}

  static ProcessBuilder plain(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--add-modules=jdk.incubator.vector", "-XX:+UseSerialGC", "-ea"));
    command.addAll(List.of("-XX:ErrorFile=target/hs_err_%p.log", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  static ProcessBuilder emulated(Class<?> main, String... arguments) {
    Needs.check("emulator", canBuildNatives(), "the emulator needs g++ on Linux on x86-64");
    ProcessBuilder child = plain(main, arguments);
    child.command().add(0, "native/emulator/run");
    return child;
  }

  static Outcome run(ProcessBuilder child) throws IOException, InterruptedException {
    Process process = child.redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Outcome(process.waitFor(), output);
  }

  private static boolean canBuildNatives() {
    return System.getProperty("os.name").equals("Linux")
        && System.getProperty("os.arch").equals("amd64")
        && Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "g++")));
  }
}
