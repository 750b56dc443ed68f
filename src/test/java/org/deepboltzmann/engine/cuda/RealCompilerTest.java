package org.deepboltzmann.engine.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.deepboltzmann.Needs;
import org.deepboltzmann.engine.cuda.Natives.Library;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * NVIDIA's own compilers, which need no card. DBM_TEST_CUDA12 and DBM_TEST_CUDA13 name their conda
 * environments.
 */
@Tag("nvrtc")
class RealCompilerTest {
  private static final List<Integer> TARGETS = List.of(75, 80, 86, 89, 90, 100, 120);

  @TempDir Path cache;

  @Test
  void nvrtc12CompilesEveryKernelAsJavaCallsItWithoutSpills() throws Exception {
    compileWith(12);
  }

  @Test
  void nvrtc13DoesTheSameThroughTheBridge() throws Exception {
    compileWith(13);
  }

  @Test
  void theBridgeForwardsEveryFunctionThatTheEngineCalls() throws Exception {
    List<String> forwarded =
        matches("FORWARD\\((\\w+?)(?:_v2)?,", KernelSource.resource("bridge/bridge.c"));
    for (String caller : List.of("Cublas.java", "Nvrtc.java")) {
      Path source = Path.of("src/main/java/org/deepboltzmann/engine/cuda", caller);
      List<String> called =
          matches("(?:JCublas2|JNvrtc)\\.(\\w+?)(?:_new)?\\(", Files.readString(source));
      assertTrue(called.size() > 3 && forwarded.containsAll(called), called + " and " + forwarded);
    }
  }

  private void compileWith(int major) throws Exception {
    String variable = "DBM_TEST_CUDA" + major;
    String file = "lib/" + Library.NVRTC.file(major);
    Path library = Path.of(System.getenv().getOrDefault(variable, ""), file).toAbsolutePath();
    Needs.check("nvrtc", Files.exists(library), variable + " names no folder with " + file);
    ProcessBuilder child = ChildJvm.plain(Compile.class, library.toString(), "" + major);
    child.environment().put("XDG_CACHE_HOME", cache.toString());
    // With a driver, NVRTC could answer from its cache, and without the assembler's report.
    child.environment().put("CUDA_CACHE_DISABLE", "1");
    ChildJvm.Outcome outcome = ChildJvm.run(child);
    assertEquals(0, outcome.status(), outcome.output());
  }

  /** The first group of each match. */
  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** Takes an NVRTC library and its major version. */
  static final class Compile {
    private Compile() {}

    public static void main(String[] arguments) {
      Natives.loadFirst(Library.NVRTC, List.of(Path.of(arguments[0])), System.getenv());
      assertTrue(Nvrtc.version().startsWith(arguments[1] + "."), Nvrtc.version());
      assertEquals("sm_90", KernelSource.target(90, Nvrtc.targets()));
      Map<String, String> declared = new TreeMap<>();
      Stream.of(Kernel.values()).forEach(each -> declared.put(each.symbol(), each.parameters()));
      byte[] ptx = KernelSource.compile("compute_75").image();
      assertEquals(0, ptx[ptx.length - 1]);
      assertEquals(declared, parameters(new String(ptx, StandardCharsets.UTF_8)));
      TARGETS.parallelStream().forEach(target -> compileWithoutSpills("sm_" + target));
    }

    private static void compileWithoutSpills(String target) {
      Nvrtc.Output output = KernelSource.compile(target, "--ptxas-options=-v");
      String log = output.log();
      assertEquals("[127, 69, 76, 70]", Arrays.toString(Arrays.copyOf(output.image(), 4)));
      List<String> entries = matches("Compiling entry function '(\\w+)' for '" + target + "'", log);
      assertEquals(Kernel.values().length, entries.size(), log);
      List<String> spills = matches("(\\d+) bytes spill", log);
      assertTrue(spills.size() >= 2 * entries.size() && spills.stream().allMatch("0"::equals), log);
      assertEquals(List.of(), matches("(.*warning.*)", log));
    }

    /** Each entry's parameters, in the letters of {@link Kernel#parameters}. */
    private static Map<String, String> parameters(String ptx) {
      return Pattern.compile("\\.entry (\\w+)\\(([^)]*)\\)")
          .matcher(ptx)
          .results()
          .collect(Collectors.toMap(entry -> entry.group(1), Compile::letters));
    }

    private static String letters(MatchResult entry) {
      Map<String, String> letters = Map.of("u64", "p", "u32", "i", "f32", "f");
      return matches("\\.param \\.(\\w+)", entry.group(2)).stream()
          .map(type -> letters.getOrDefault(type, "<" + type + ">"))
          .collect(Collectors.joining());
    }
  }
}
