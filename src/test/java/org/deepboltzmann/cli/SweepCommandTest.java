package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.internal.io.FolderLock;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.store.ModelFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepCommandTest {
  private static final String BRIEF = " --pretrain-epochs 2 --epochs 2 --chains 5 --batch-size 10";
  private static final String SWEEP = "sweep --backend reference --json" + BRIEF;
  private static final String TWO = tries("--layers 1 --epochs 1", "--layers 3,2");
  private static final String BITS = SWEEP + " @bits.csv --valid @valid.csv" + TWO;

  @TempDir static Path folder;
  private static JsonNode unbroken;

  @BeforeAll
  static void sweepUnbroken() throws IOException {
    Tables.bits(folder.resolve("bits.csv"), 60, 5);
    Tables.bits(folder.resolve("valid.csv"), 25, 5);
    Tables.animals(folder.resolve("animals.csv"), 70, true);
    unbroken = dbm(BITS + " --seeds 2 --out @unbroken").json();
  }

  @Test
  void ranksAsExactEnumerationDoes() throws IOException {
    List<Double> exact = new ArrayList<>();
    for (JsonNode run : unbroken.get("runs")) {
      exact.add(exactly(run, "valid.csv"));
      assertEquals(exact.size(), run.get("rank").asInt());
    }
    assertEquals(exact, figures(unbroken));
    assertEquals(exact.stream().sorted(Comparator.reverseOrder()).distinct().toList(), exact);
    assertEquals(4, exact.size());
    assertEquals(unbroken.at("/runs/0/folder"), unbroken.get("best"));
    assertEquals("[]", unbroken.get("warnings").toString());
  }

  @Test
  void aRunIsWhatTrainGivesWithItsOwnFlagsOverThoseForAll() throws IOException {
    String flags = BRIEF.replace("--epochs 2", "--epochs 1");
    dbm("train @bits.csv --backend reference --layers 1 --seed 2 --out @plain" + flags).succeeded();
    JsonNode run =
        unbroken
            .get("runs")
            .valueStream()
            .filter(r -> r.get("flags").asText().contains("epochs") && r.get("seed").asInt() == 2)
            .findFirst()
            .orElseThrow();
    assertSameWeights(folder.resolve("plain"), place(run));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aKilledSweepCarriesOnToTheSameFigures() throws Exception {
    String command = BITS + " --seeds 2 --out @killed";
    try (Child child = new Child(folder, command)) {
      child.await(() -> child.errorSoFar().contains("Run 2 of 4"));
      assertEquals(128 + 9, child.kill().status());
    }
    Path first;
    try (Stream<Path> files = Files.walk(folder.resolve("killed"))) {
      first = files.filter(file -> file.endsWith("score.json")).findFirst().orElseThrow();
    }
    Map<Path, FileTime> before = times(first.getParent());
    assertEquals(figures(unbroken), figures(dbm(command).json()));
    assertEquals(before, times(first.getParent()));
  }

  @Test
  void anInterruptedSweepSaysHowToCarryOnAndDoes() throws IOException {
    String command = BITS + " --seeds 2 --out @stopped";
    StringWriter err = new StringWriter();
    BooleanSupplier inSecondRun = () -> err.toString().contains("Pretraining layer 2");
    call(command, err, inSecondRun, null).failed(130, "repeat the command");
    assertEquals(figures(unbroken), figures(dbm(command).json()));
  }

  @Test
  void moreSeedsAndCandidatesLeaveFinishedRunsAlone() throws IOException {
    String command = SWEEP + " @bits.csv --valid @valid.csv --out @grown";
    Path first = place(dbm(command + tries("--layers 2 --weight-decay 0.1")).json().at("/runs/0"));
    Map<Path, FileTime> before = times(first);
    String respelled = "--weight-decay=1e-1 --layers '2'";
    Outcome more = dbm(command + " --seeds 2" + tries("--layers 1", respelled, "--layers=1"));
    assertEquals(4, more.json().get("runs").size());
    assertTrue(more.json().findValuesAsText("folder").contains(first.toString()));
    assertTrue(more.err().contains("\"--layers=1\" repeats an earlier candidate"), more.err());
    assertEquals(before, times(first));
  }

  @Test
  void otherValidationRowsOrTemperaturesScoreAgainAndTrainNothing() throws IOException {
    String command = SWEEP + " @bits.csv --out @again" + tries("--layers 2") + " --valid @";
    JsonNode first = dbm(command + "valid.csv").json().at("/runs/0");
    Path model = place(first).resolve(ModelFile.MODEL_NAME);
    FileTime trained = Files.getLastModifiedTime(model);
    JsonNode other = dbm(command + "bits.csv").json().at("/runs/0");
    assertNotEquals(first.get("log_prob"), other.get("log_prob"));
    assertEquals(exactly(other, "bits.csv"), other.get("log_prob").asDouble());
    JsonNode annealed = dbm(command + "bits.csv --temperatures 30").json().at("/runs/0");
    assertEquals("estimate", annealed.get("log_prob_kind").asText());
    assertEquals(other.get("log_prob").asDouble(), annealed.get("log_prob").asDouble(), 0.1);
    assertEquals(trained, Files.getLastModifiedTime(model));
  }

  @Test
  void changedDataIsRefusedUntilForced() throws IOException {
    String command = SWEEP + " @changing.csv --out @changed" + tries("--layers 2");
    Tables.bits(folder.resolve("changing.csv"), 30, 4);
    JsonNode first = dbm(command).json();
    Path notes = Files.writeString(place(first.at("/runs/0")).resolve("notes.txt"), "mine");
    Map<Path, FileTime> before = times(folder.resolve("changed"));
    Tables.bits(folder.resolve("changing.csv"), 31, 4);
    dbm(command).failed(2, "the data has changed", "--force");
    assertEquals(before, times(folder.resolve("changed")));
    assertNotEquals(figures(first), figures(dbm(command + " --force").json()));
    assertEquals("mine", Files.readString(notes));
  }

  @Test
  void everyEncodingHoldsOutTheSameRowsAndIsRankedByItself() throws IOException {
    String command = SWEEP + " @animals.csv --layers 2 --out @mixed";
    JsonNode result = dbm(command + tries("", "--gaussian grams", "--layers 1")).json();
    assertEquals(List.of("1", "1", "2"), result.findValuesAsText("encoding"));
    assertEquals(List.of("1", "2", "1"), result.findValuesAsText("rank"));
    assertTrue(result.get("best").isNull());
    assertTrue(result.get("warnings").toString().contains("2 different encodings"));

    List<String> table = Files.readAllLines(folder.resolve("animals.csv"));
    List<String> heldOut = Files.readAllLines(place(result.at("/runs/0")).resolve("held-out.txt"));
    List<String> complete =
        Stream.concat(Stream.of("0"), heldOut.stream())
            .map(row -> table.get(Integer.parseInt(row)))
            .filter(line -> !line.contains("NA") && !line.endsWith(","))
            .toList();
    assertEquals(7, heldOut.size());
    assertTrue(complete.size() - 1 < 7, "Some of them should have gaps.");
    Files.write(folder.resolve("complete.csv"), complete);
    for (JsonNode run : result.get("runs")) {
      assertEquals(heldOut, Files.readAllLines(place(run).resolve("held-out.txt")));
      assertEquals("63", ModelFile.read(place(run)).provenance().get("rows"));
      assertEquals(exactly(run, "complete.csv"), run.get("log_prob").asDouble(), 1e-9);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void heldOutRowsAndTheirWeightsAreLeftOutOfTraining() throws IOException {
    Path quoted = folder.resolve("<b>'s\tweights");
    Files.write(quoted, IntStream.range(0, 60).mapToObj(row -> "" + (1 + row % 7)).toList());
    String flags = tries("--layers 2 --weights \"" + quoted + "\"");
    Path run = place(dbm(SWEEP + " @bits.csv --out @weighted" + flags).json().at("/runs/0"));

    List<String> heldOut = Files.readAllLines(run.resolve("held-out.txt"));
    for (Path file : List.of(folder.resolve("bits.csv"), quoted)) {
      List<String> lines = Files.readAllLines(file);
      Files.write(
          folder.resolve(file.equals(quoted) ? "rest.txt" : "rest.csv"),
          IntStream.range(0, 60)
              .filter(row -> !heldOut.contains("" + (row + 1)))
              .mapToObj(lines::get)
              .toList());
    }
    dbm("train @rest.csv --weights @rest.txt --backend reference --layers 2 --out @rest" + BRIEF)
        .succeeded();
    assertSameWeights(folder.resolve("rest"), run);
    String page = Files.readString(folder.resolve("weighted/report.html"));
    assertTrue(page.contains("&lt;b&gt;") && !page.contains("<b>"), page);
  }

  @Test
  void aDivergedRunIsListedLastAndTheOthersGoOn() throws IOException {
    String command = SWEEP + " @bits.csv --out @diverged" + tries("--layers 2 --learning-rate 1e9");
    Outcome alone = dbm(command);
    alone.failed(1, "Every run failed", "diverged");
    assertTrue(new ObjectMapper().readTree(alone.out()).at("/runs/0/failed").asBoolean());

    JsonNode result = dbm(command + tries("--layers 2")).json();
    assertEquals(List.of("false", "true"), result.findValuesAsText("failed"));
    assertTrue(result.at("/runs/1/log_prob").isNull());
    assertTrue(result.at("/runs/1/warnings/0").asText().contains("lower --learning-rate"));
    assertTrue(Files.readString(folder.resolve("diverged/report.html")).contains("diverged"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "--layers 2 --seed 3 | --seed is for the whole sweep",
        "--layers 2 --out=x | --out is for the whole sweep",
        "--layers 2 --backend cpu | --backend is for the whole sweep",
        "--layers 2 --resume | always carries on",
        "--layer 2 | Did you mean --layers",
        "--layers 2 more.csv | more.csv",
        "--layers | one pair of quotes",
        "--layers 0 | A layer's size",
        "--epochs 3 | Give the hidden layers' sizes",
        "--layers 2,2 --shares 1/4,1/4,1/2 | 3 shares for 2 layers",
        "--layers 2 --missing 'a | quote is not closed",
        "--layers 2 --ignore-columns 9 | --ignore-columns",
        "--layers 2 --weights absent | no file, and no column"
      })
  void aBadCandidateIsRefusedByNameBeforeAnyTraining(String flags, String reason) {
    dbm(SWEEP + " @bits.csv --out @refused" + tries("--layers 1", flags))
        .failed(2, "Candidate \"" + flags + "\"", reason);
    assertFalse(Files.exists(folder.resolve("refused")));
  }

  @Test
  @SuppressWarnings("try") // The lock is only held.
  void aFolderThatIsInUseOrIsNotASweepsIsRefused() throws IOException {
    try (FolderLock ignored = FolderLock.acquire(folder.resolve("busy"))) {
      dbm(BITS + " --out @busy").failed(2, "Another run is using");
    }
    Path page = Files.writeString(folder.resolve("busy/report.html"), "mine");
    dbm(BITS + " --out @busy").failed(2, "is not a sweep's");
    assertEquals("mine", Files.readString(page));
  }

  @Test
  void serialisedTasksInAnyOrderGiveTheSameRanking() throws IOException {
    SweepTask.Scheduler backwards =
        (tasks, listener) -> {
          List<SweepTask> order = new ArrayList<>(tasks);
          Collections.reverse(order);
          return order.stream().map(SweepCommandTest::elsewhere).toList();
        };
    String command = BITS + " --seeds 2 --out @scheduled";
    JsonNode result = call(command, new StringWriter(), () -> false, backwards).json();
    assertEquals(unbroken.toString().replace("unbroken", "scheduled"), result.toString());
  }

  @Test
  void aRunThatSeesOtherDataThanItsPlanFails() throws IOException {
    Path data = Files.copy(folder.resolve("bits.csv"), folder.resolve("moving.csv"));
    SweepTask.Scheduler late =
        (tasks, listener) -> {
          assertTrue(folder.resolve("other.csv").toFile().renameTo(data.toFile()));
          return tasks.stream().map(SweepCommandTest::elsewhere).toList();
        };
    Tables.bits(folder.resolve("other.csv"), 40, 5);
    call(SWEEP + " @moving.csv --out @moved" + TWO, new StringWriter(), () -> false, late)
        .failed(1, "not what the sweep began with");
  }

  private static Ranking.Entry elsewhere(SweepTask task) {
    SweepTask copy = SerializationUtils.roundtrip(task);
    return SerializationUtils.roundtrip(
        copy.call(copy.backend(), EngineOptions.defaults(), Listener.SILENT));
  }

  /** With tabs inside, since a test's command is split at spaces. */
  private static String tries(String... candidates) {
    StringBuilder text = new StringBuilder();
    for (String flags : candidates) {
      text.append(" --try ").append(flags.isEmpty() ? "\t" : flags.replace(' ', '\t'));
    }
    return text.toString();
  }

  private static Outcome dbm(String command) {
    return Outcome.of(folder, command);
  }

  private static Outcome call(
      String command, StringWriter err, BooleanSupplier cancelled, SweepTask.Scheduler scheduler) {
    StringWriter out = new StringWriter();
    Console console = new Console(new PrintWriter(out), new PrintWriter(err), false, cancelled);
    String[] words = Outcome.words(folder, command).toArray(String[]::new);
    return new Outcome(Main.run(console, scheduler, words), out.toString(), err.toString());
  }

  private static double exactly(JsonNode run, String rows) throws IOException {
    String eval = "eval " + place(run) + " @" + rows + " --exact --json --backend reference";
    return dbm(eval).json().get("log_prob").asDouble();
  }

  private static Path place(JsonNode run) {
    return Path.of(run.get("folder").asText());
  }

  private static List<Double> figures(JsonNode result) {
    return result.findValues("log_prob").stream().map(JsonNode::asDouble).toList();
  }

  private static void assertSameWeights(Path expected, Path actual) {
    assertArrayEquals(ModelFile.read(expected).weights(0), ModelFile.read(actual).weights(0));
  }

  private static Map<Path, FileTime> times(Path tree) throws IOException {
    Map<Path, FileTime> times = new HashMap<>();
    try (Stream<Path> files = Files.walk(tree)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        times.put(file, Files.getLastModifiedTime(file));
      }
    }
    return times;
  }
}
