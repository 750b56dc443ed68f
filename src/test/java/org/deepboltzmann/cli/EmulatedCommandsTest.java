package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.deepboltzmann.engine.cuda.Emulated;
import org.deepboltzmann.engine.cuda.Emulator;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.report.RunReport;
import org.deepboltzmann.store.ModelFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on the emulated CUDA engine, on a table with every kind of column. */
@Emulated
class EmulatedCommandsTest {
  private static final String TRAIN =
      "train @data.csv --layers 11,6 --pretrain-epochs 2 --epochs 2 --batch-size 4 --chains 5"
          + " --gibbs-steps 2 --mean-field-steps 2";

  private static final String SWEEP =
      "sweep @bits.csv --try --layers=2 --seeds 2 --pretrain-epochs 1 --epochs 1 --chains 3"
          + " --backend cuda --json --out @";

  /** A kernel, counting from the command's first. */
  private static final int IN_FINE_TUNING = 300;

  /** Not with the CPU engine, whose vectors crawl in a JVM that is set to start quickly. */
  @Test
  void trainEvalAndSampleAgreeWithTheReference(@TempDir Path folder) throws IOException {
    Emulator.withoutTiles();
    writeData(folder);
    for (String backend : List.of("reference", "cuda")) {
      dbm(0, folder, TRAIN + " --out @" + backend + " --backend " + backend);
      String sample = "sample @reference -n 12 --burn-in 20 --thin 2 --out @";
      dbm(0, folder, sample + backend + ".csv --backend " + backend);
    }
    assertSameModel(folder.resolve("reference"), folder.resolve("cuda"), 1e-4f);
    assertSameRows(folder.resolve("reference.csv"), folder.resolve("cuda.csv"));

    String eval = "eval @reference @data.csv --temperatures 20 --chains 8 --json --backend ";
    JsonNode expected = new ObjectMapper().readTree(dbm(0, folder, eval + "reference"));
    JsonNode actual = new ObjectMapper().readTree(dbm(0, folder, eval + "cuda"));
    assertEquals("cuda", actual.get("backend").asText());
    for (String key : List.of("log_z", "log_z_reverse", "log_prob")) {
      assertEquals(expected.get(key).asDouble(), actual.get(key).asDouble(), 1e-4, key);
    }
  }

  @Test
  void aPredictorAgreesWithTheReference(@TempDir Path folder) throws IOException {
    Emulator.withoutTiles();
    Tables.bits(folder.resolve("images.csv"), 6, 64);
    Files.writeString(folder.resolve("labels.csv"), "1\n0\n1\n0\n1\n0\n");
    String train =
        "train @images.csv --labels @labels.csv --layers 3,2 --pretrain-epochs 0 --epochs 0"
            + " --predictor-epochs 2 --json --backend %s --out @%<s";
    String predict =
        "predict @%s @images.csv --labels @labels.csv --json --backend %<s --out @%<s.csv";
    double[] losses = new double[2];
    for (String backend : List.of("reference", "cuda")) {
      dbm(0, folder, train.formatted(backend));
      JsonNode score = new ObjectMapper().readTree(dbm(0, folder, predict.formatted(backend)));
      losses[backend.equals("cuda") ? 1 : 0] = score.get("log_loss").asDouble();
    }
    assertTrue(losses[0] < Math.log(2) - 1e-3);
    assertEquals(losses[0], losses[1], 1e-5);
  }

  @Test
  void aLaunchFailureInMidRunLeavesACheckpointThatResumesToTheSameBits(@TempDir Path folder)
      throws IOException {
    Emulator.withoutTiles();
    writeData(folder);
    String train = TRAIN + " --backend cuda --out @";
    int whole = kernelsRun(() -> dbm(0, folder, train + "whole"));

    Emulator.Setting.FAIL_LAUNCH.set(IN_FINE_TUNING);
    String message = dbm(1, folder, train + "broken");
    assertTrue(message.contains("CUDA failed while running steps"), message);
    assertFalse(Files.exists(folder.resolve("broken").resolve(ModelFile.MODEL_NAME)));

    assertTrue(kernelsRun(() -> dbm(0, folder, train + "broken --resume")) < whole);
    assertSameModel(folder.resolve("whole"), folder.resolve("broken"), 0);

    // This time the failure is among the report's sweeps.
    Files.delete(folder.resolve("broken").resolve(RunReport.PAGE_NAME));
    Emulator.Setting.FAIL_LAUNCH.set(IN_FINE_TUNING);
    JsonNode result = new ObjectMapper().readTree(dbm(0, folder, train + "broken --resume --json"));
    String warnings = result.get("warnings").toString();
    assertTrue(
        warnings.matches(".*its report is not; --resume .*CUDA failed.*dbm doctor.*"), warnings);
  }

  @Test
  void aSweepUsesBothCardsAndAFaultEndsOnlyItsRun(@TempDir Path folder) throws IOException {
    Emulator.withoutTiles();
    Tables.bits(folder.resolve("bits.csv"), 10, 3);
    Outcome both = Outcome.of(folder, SWEEP + "both");
    assertTrue(both.err().contains("on GPU 0") && both.err().contains("on GPU 1"), both.err());
    assertEquals(List.of("1", "2"), both.json().findValuesAsText("rank"));

    Emulator.Setting.FAIL_LAUNCH.set(5);
    Outcome one = Outcome.of(folder, SWEEP + "one --device 1");
    assertFalse(one.err().contains("GPU 0"), one.err());
    assertTrue(one.json().at("/runs/1/warnings/0").asText().contains("CUDA failed"), one.out());
    assertTrue(both.json().findValues("log_prob").contains(one.json().at("/runs/0/log_prob")));
  }

  /** Standard output, or standard error for a failure. A word that starts with @ names a file. */
  private static String dbm(int status, Path folder, String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console = new Console(new PrintWriter(out), new PrintWriter(err), false, () -> false);
    String[] words =
        Stream.of(line.split(" "))
            .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
            .toArray(String[]::new);
    assertEquals(status, Main.run(console, words), err::toString);
    return (status == 0 ? out : err).toString();
  }

  private static int kernelsRun(Runnable command) {
    return Emulator.counting(command).get(Emulator.Count.KERNELS_RUN);
  }

  private static void writeData(Path folder) throws IOException {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("colour,flag,echo,size\n");
    for (int row = 0; row < 15; row++) {
      int colour = random.nextInt(3);
      int flag = random.nextInt(2);
      text.append(List.of("red", "green", "blue").get(colour)).append(',').append(flag);
      text.append(',').append(random.nextInt(9) == 0 ? 1 - flag : flag);
      text.append(',').append(3 * colour + random.nextGaussian()).append('\n');
    }
    Files.writeString(folder.resolve("data.csv"), text);
  }

  private static void assertSameModel(Path expected, Path actual, float tolerance) {
    Dbm one = ModelFile.read(expected);
    Dbm other = ModelFile.read(actual);
    for (int layer = 0; layer < one.depth(); layer++) {
      assertArrayEquals(one.weights(layer), other.weights(layer), tolerance);
      assertArrayEquals(one.biases(layer), other.biases(layer), tolerance);
    }
  }

  /** The last column is the only real one, and may differ by rounding. */
  private static void assertSameRows(Path expected, Path actual) throws IOException {
    List<String> one = Files.readAllLines(expected);
    List<String> other = Files.readAllLines(actual);
    assertEquals(List.of(13, 13), List.of(one.size(), other.size()));
    for (int row = 1; row < one.size(); row++) {
      int cut = one.get(row).lastIndexOf(',') + 1;
      assertEquals(one.get(row).substring(0, cut), other.get(row).substring(0, cut));
      double size = Double.parseDouble(one.get(row).substring(cut));
      assertEquals(size, Double.parseDouble(other.get(row).substring(cut)), 1e-3);
    }
  }
}
