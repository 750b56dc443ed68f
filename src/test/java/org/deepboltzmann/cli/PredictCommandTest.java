package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.data.TargetReader;
import org.deepboltzmann.internal.tensors.TensorFile;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Targets;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PredictCommandTest {
  private static final String BRIEF =
      " --layers 6,3 --pretrain-epochs 1 --epochs 0 --predictor-epochs 2";
  private static final String ALONE = " --init @plain --epochs 0 --predictor-epochs 2";

  @TempDir private static Path folder;

  private static Outcome dbm(String command) {
    return Outcome.of(folder, command + " --backend cpu --threads 1");
  }

  private static List<String> lines(String name) throws IOException {
    return Files.readAllLines(folder.resolve(name));
  }

  private static void rewrite(String from, String to, UnaryOperator<String> change)
      throws IOException {
    Files.write(folder.resolve(to), lines(from).stream().map(change).toList());
  }

  @BeforeAll
  static void train() throws IOException {
    Tables.animals(folder.resolve("animals.csv"), 90, true);
    rewrite("animals.csv", "kinds.csv", line -> line.split(",")[1]);
    dbm("train @animals.csv --target kind --out @kind" + BRIEF).succeeded();
    dbm("train @animals.csv --ignore-columns kind --layers 4 --pretrain-epochs 1"
            + " --epochs 1 --out @plain")
        .succeeded();
  }

  @Test
  void theScoreIsThatOfTheFileWritten() throws IOException {
    JsonNode result = dbm("predict @kind @animals.csv --probabilities --out @p.csv --json").json();
    List<String> written = lines("p.csv");
    assertEquals("id,prediction,p(bat),p(cat),p(dog)", written.get(0));
    List<String> labels = List.of("bat", "cat", "dog");
    int[][] confusion = new int[3][3];
    double loss = 0;
    for (int row = 1; row <= 90; row++) {
      String[] cells = written.get(row).split(",");
      int actual = labels.indexOf(lines("kinds.csv").get(row));
      confusion[actual][labels.indexOf(cells[1])]++;
      loss -= Math.log(Double.parseDouble(cells[2 + actual])) / 90;
    }
    assertEquals(
        Arrays.deepToString(confusion).replace(" ", ""), result.get("confusion").toString());
    assertEquals(loss, result.get("log_loss").asDouble(), 1e-9);
    double accuracy = (confusion[0][0] + confusion[1][1] + confusion[2][2]) / 90.0;
    assertEquals(accuracy, result.get("accuracy").asDouble(), 1e-12);
    assertTrue(accuracy > 0.85);
    String page = Files.readString(folder.resolve("kind/report.html"));
    assertTrue(page.contains("Accuracy") && page.contains("Log-loss") && page.contains("Actual"));
  }

  @Test
  void whateverTheTargetColumnHoldsThePredictionsAreTheSame() throws IOException {
    dbm("predict @kind @animals.csv --probabilities --out @same.csv").succeeded();
    List<UnaryOperator<String>> changes =
        List.of(
            line -> line.replaceFirst(",[a-z]+,", ","),
            line -> line.replaceFirst(",(bat|cat|dog),", ",,"),
            line -> line.replaceFirst(",(bat|cat|dog),", ",dog,"),
            line -> line.replace(",cat,", ",eel,").replace("kind", "KIND"));
    for (int i = 0; i < changes.size(); i++) {
      rewrite("animals.csv", "changed.csv", changes.get(i));
      JsonNode result =
          dbm("predict @kind @changed.csv --probabilities --out @again.csv --force --json").json();
      assertEquals(lines("same.csv"), lines("again.csv"));
      assertEquals(i > 1, result.has("accuracy"));
      assertEquals(i == 3, result.get("warnings").toString().matches(".*never seen.*eel.*"));
      assertTrue(
          i < 2
              || (result.get("scored_rows").asInt() == 90
                  && result.get("accuracy").asDouble() < 0.8));
    }
  }

  @Test
  void aFileWithNoHeaderIsMatchedWithOrWithoutItsTargetAndIdentifier() throws IOException {
    double accuracy =
        dbm("predict @kind @animals.csv --out @named.csv --json").json().get("accuracy").asDouble();
    List<String> expected =
        lines("named.csv").stream().skip(1).map(line -> line.split(",")[1]).toList();
    Files.write(folder.resolve("rows.csv"), lines("animals.csv").subList(1, 91));
    for (String dropped : List.of("^", "^A\\d+,", "(bat|cat|dog),", "^A\\d+,[a-z]+,")) {
      rewrite("rows.csv", "bare.csv", line -> line.replaceFirst(dropped, ""));
      JsonNode result = dbm("predict @kind @bare.csv --out @bare-out.csv --force --json").json();
      List<String> written = lines("bare-out.csv");
      assertEquals(
          expected,
          written.stream().map(line -> line.replaceFirst("^A\\d+,", "")).toList(),
          dropped);
      assertEquals(
          dropped.length() < 8 ? accuracy : -1, result.path("accuracy").asDouble(-1), dropped);
    }
  }

  @Test
  void aNumberIsItsMeanAndADamagedOneOnlyStopsTheScore() throws IOException {
    dbm("train @animals.csv --target grams --out @grams" + BRIEF).succeeded();
    JsonNode result = dbm("predict @grams @animals.csv --out @g.csv --json").json();
    assertEquals(100, result.get("rmse").asDouble(), 25);
    assertEquals(0.985, result.get("r2").asDouble(), 0.01);
    assertTrue(lines("g.csv").get(1).matches("A0,\\d+\\.\\d{3,}"));
    rewrite("animals.csv", "soon.csv", line -> line.replaceFirst("^(A3,\\w+),[\\d.]+", "$1,soon"));
    assertTrue(
        dbm("predict @grams @soon.csv --out @s.csv").succeeded().err().contains("not scored"));
    assertEquals(lines("g.csv"), lines("s.csv"));
    dbm("predict @grams @animals.csv --out @g.npy").succeeded();
    assertEquals(90, Dataset.read(folder.resolve("g.npy")).rows().count());
    dbm("predict @grams @animals.csv --probabilities --out @no.csv").failed(2, "is a number");
  }

  @Test
  void fittingAPredictorAloneChangesNothingElse() throws IOException {
    dbm("train @animals.csv --labels @kinds.csv --out @apart" + ALONE).succeeded();
    dbm("train @animals.csv --target kind --out @left" + ALONE).succeeded();
    TensorFile before = TensorFile.read(folder.resolve("plain/model.safetensors"));
    for (String run : List.of("apart", "left")) {
      TensorFile after = TensorFile.read(folder.resolve(run + "/model.safetensors"));
      before
          .tensors()
          .forEach((name, t) -> assertArrayEquals(t.floats(), after.tensors().get(name).floats()));
      for (String key : List.of("dbm.gaps", "dbm.up_factors", "dbm.encoding")) {
        assertEquals(before.metadata().get(key), after.metadata().get(key));
      }
      dbm("predict @" + run + " @animals.csv --labels @kinds.csv --out @" + run + ".csv")
          .succeeded();
    }
    assertEquals("id,prediction", lines("left.csv").get(0));
    assertEquals("kind", Outcome.of(folder, "inspect @left --json").json().get("target").asText());
    Files.write(folder.resolve("unnamed.csv"), lines("animals.csv").subList(1, 91));
    assertTrue(dbm("predict @left @unnamed.csv --out @u.csv --json").json().has("accuracy"));
    assertEquals(lines("left.csv").subList(1, 91), lines("u.csv"));
    assertEquals(lines("left.csv"), lines("apart.csv"));
    assertTrue(
        dbm("train @animals.csv --init @left --epochs 0 --out @lost")
            .succeeded()
            .err()
            .contains("no predictor"));
    dbm("predict @lost @animals.csv --out @no.csv").failed(2, "no target", "--target");
  }

  @Test
  void aLabelsFileIsReadHoweverItIsLaidOut() throws IOException {
    Dataset data = Dataset.read(folder.resolve("animals.csv"));
    List<String> cells =
        IntStream.range(0, 90).mapToObj(r -> r == 5 ? "NA" : "" + r % 3 * 5).toList();
    String column = String.join("\n", cells);
    String keyed =
        IntStream.range(0, 90)
            .mapToObj(r -> "A" + r + ";" + cells.get(r))
            .collect(Collectors.joining("\r\n"));
    for (String text :
        List.of(
            column,
            "y\n" + column.replace("NA", "\"\""),
            column.replace("\n", ","),
            "id;y\r\n" + keyed,
            column.replace("5", "5.0"))) {
      Targets read =
          TargetReader.of(data).inFile(Source.of(Files.writeString(folder.resolve("y.csv"), text)));
      assertEquals(3, read.column().labels().size(), text);
      assertEquals(
          List.of(1.0, Double.NaN, 2.0), Stream.of(4, 5, 89).map(read::value).toList(), text);
    }
    Files.writeString(folder.resolve("y.csv"), column.replace("5", "5.25"));
    assertEquals(5.25, TargetReader.of(data).inFile(Source.of(folder.resolve("y.csv"))).value(4));
    Files.writeString(folder.resolve("y.csv"), "id;y\n" + keyed.replace("A1;", "A91;"));
    dbm("train @animals.csv --labels @y.csv --out @no" + BRIEF).failed(2, "A91", "one order");
  }

  @Test
  void emptyLinesAreMissingLabelsIfTheyMakeUpTheCount() throws IOException {
    Dataset data = Dataset.read(folder.resolve("animals.csv"));
    String column =
        IntStream.range(0, 90)
            .mapToObj(row -> row % 4 < 2 ? "\n" : row % 4 + "\n")
            .collect(Collectors.joining());
    for (String text : List.of(column, "y\n" + column, column.replace("\n", "\r\n"))) {
      Path file = Files.writeString(folder.resolve("few.csv"), text);
      Targets read = TargetReader.of(data).inFile(Source.of(file));
      assertEquals(
          List.of(Double.NaN, 0.0, 1.0, Double.NaN),
          Stream.of(0, 2, 87, 89).map(read::value).toList());
    }
    for (String text : List.of(column + "\n", "1\n2\n".repeat(44) + "1\n\n")) {
      Files.writeString(folder.resolve("few.csv"), text);
      dbm("train @animals.csv --labels @few.csv --out @no" + BRIEF).failed(2, "90 rows");
    }
  }

  @Test
  void labelsKeepTheirSpacesAndAreInTheEncodingThatIsGiven() throws IOException {
    Dataset data = Dataset.read(folder.resolve("animals.csv"));
    Charset charset = Charset.forName("Shift_JIS");
    TargetReader reader =
        new TargetReader(data, ReadOptions.DEFAULT.withEncoding(charset), Listener.SILENT);
    Path file = folder.resolve("words.txt");
    for (List<String> labels :
        List.of(List.of("Class A", "Class B"), List.of("red fox", "sea lion"), List.of("犬", "猫"))) {
      Files.write(file, IntStream.range(0, 90).mapToObj(r -> labels.get(r % 2)).toList(), charset);
      assertEquals(labels, reader.inFile(Source.of(file)).column().labels());
    }
    Files.write(file, IntStream.range(0, 90).mapToObj(r -> "A" + r + " k" + r % 2).toList());
    assertEquals(List.of("k0", "k1"), reader.inFile(Source.of(file)).column().labels());
  }

  @Test
  void whatWouldMisleadIsSaid() throws IOException {
    Files.write(
        folder.resolve("prices.csv"), IntStream.range(0, 90).mapToObj(r -> r % 50 + "00").toList());
    String train = "train @animals.csv --epochs 0 --predictor-epochs 0 --out @said --force --init ";
    for (Map.Entry<String, String> said :
        Map.of(
                "@plain --labels @prices.csv", "50 different labels in 90 rows",
                "@kind --labels @kinds.csv", "take as an input",
                "@kind --target kind", "may be too good")
            .entrySet()) {
      String err = dbm(train + said.getKey()).succeeded().err();
      assertTrue(err.contains(said.getValue()), err);
    }
  }

  @Test
  void badInputGetsASentenceBeforeAnyTraining() throws IOException {
    Files.write(folder.resolve("short.csv"), lines("kinds.csv").subList(0, 90));
    rewrite("animals.csv", "cats.csv", line -> line.replaceFirst("bat|dog", "cat"));
    rewrite("animals.csv", "none.csv", line -> line.replaceFirst("bat|cat|dog", ""));
    String train = "train --out @no" + BRIEF;
    dbm(train + " @animals.csv --labels @short.csv").failed(2, "89 labels", "90 rows", "above it");
    Files.writeString(folder.resolve("long.csv"), "0\n" + "0\n1\n".repeat(45));
    dbm(train + " @animals.csv --labels @long.csv").failed(2, "91 labels", "first line");
    dbm(train + " @cats.csv --target kind").failed(2, "only one value");
    dbm(train + " @none.csv --target kind").failed(2, "missing in every row");
    dbm(train + " @animals.csv --target colour").failed(2, "colour", "no column", "grams");
    dbm(train + " @kinds.csv --target kind").failed(2, "only column");
    dbm(train + " @animals.csv --labels @animals.csv").failed(2, "4 columns");
    dbm(train + " @animals.csv --target kind --labels @kinds.csv").failed(2, "give one");
    dbm(train + " @animals.csv").failed(2, "--predictor-epochs needs");
    assertFalse(Files.exists(folder.resolve("no")));
    dbm("predict @kind @animals.csv --out @no.npy").failed(2, "categories");
    dbm("predict @kind @animals.csv --labels @short.csv --out @no.csv").failed(2, "89 labels");
  }
}
