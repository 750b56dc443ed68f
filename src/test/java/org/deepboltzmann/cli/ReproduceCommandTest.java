package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.store.ModelFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both tables at a toy size: the paper's layers, on a few tiny images of noise. */
class ReproduceCommandTest {
  private static final String TOY =
      " --data @data --out @out --pretrain-epochs 1 --epochs 1 --temperatures 2 --backend cpu";

  @TempDir Path folder;

  @Test
  void mnistKeepsFinishedRowsAndAddsOthers() throws IOException {
    noise("train-images-idx3-ubyte", 10, 4, 4);
    Tables.bits(folder.resolve("data/binarized_mnist_test.amat"), 6, 16);
    JsonNode first = Outcome.of(folder, "reproduce mnist --json --rows 2012-2" + TOY).json();
    Outcome second = Outcome.of(folder, "reproduce mnist --json --rows dbn,2012-2" + TOY);
    assertFalse(second.err().contains("Row 2012-2"));
    JsonNode results = second.json().get("results");
    assertEquals(List.of("2012-2", "dbn"), results.findValuesAsText("name"));
    assertEquals(first.at("/results/0"), results.get(0));
    assertEquals(
        results,
        new ObjectMapper().readTree(folder.resolve("out/results.json").toFile()).get("results"));
    Outcome.of(folder, "reproduce mnist --seed 2" + TOY).failed(2, "other settings");
  }

  @Test
  void moreSeedsAddToTheFinishedOnes() throws IOException {
    noise("train-images-idx3-ubyte", 10, 4, 4);
    Tables.bits(folder.resolve("data/binarized_mnist_test.amat"), 6, 16);
    String command = "reproduce mnist --rows dbn --seed 4" + TOY + " --seeds ";
    assertTrue(Outcome.of(folder, command + 1).succeeded().out().contains("-85.97"));
    Outcome two = Outcome.of(folder, command + "2 --json");
    assertEquals(1, two.err().lines().filter(line -> line.startsWith("Row dbn")).count());
    JsonNode json = two.json();
    JsonNode fifth =
        new ObjectMapper().readTree(folder.resolve("out/seed-5/results.json").toFile());
    assertEquals(fifth, json.at("/seeds/1"));
    double first = json.at("/seeds/0/results/0/fine_tuned/test").asDouble();
    double second = fifth.at("/results/0/fine_tuned/test").asDouble();
    assertNotEquals(first, second);
    assertEquals((first + second) / 2, json.at("/summary/0/mean").asDouble(), 1e-9);
    assertEquals(Math.min(first, second), json.at("/summary/0/lowest").asDouble());
    assertEquals(Math.max(first, second), json.at("/summary/0/highest").asDouble());
    Outcome.of(folder, command + 0).failed(2, "--seeds");
    Outcome.of(folder, "reproduce norb --seeds 2" + TOY).failed(2, "other features");
  }

  @Test
  void aSearchChoosesOnHeldOutRowsAndTrainsWithItsChoice() throws IOException {
    noise("train-images-idx3-ubyte", 12, 4, 4);
    Tables.bits(folder.resolve("data/binarized_mnist_test.amat"), 6, 16);
    String command = "reproduce mnist --rows 2009-2" + TOY.replace("--epochs 1", "--epochs 0");
    JsonNode json = Outcome.of(folder, command + " --json --search 0.5,2").json();
    assertEquals(List.of("0.5", "2.0"), json.get("search").findValuesAsText("rate_scale"));
    assertNotEquals(json.at("/search/0/held_out"), json.at("/search/1/held_out"));
    String chosen = json.at("/search/0/chosen").asBoolean() ? "0.5" : "2.0";
    assertEquals(chosen, json.at("/results/0/rate_scale").asText());
    Map<String, String> tried = provenance("out/search/scale-" + chosen + "/2009-2");
    Map<String, String> kept = provenance("out/2009-2");
    assertEquals(List.of("10", "12"), List.of(tried.get("rows"), kept.get("rows")));
    assertEquals(chosen, kept.get("pretrain-rate-scale"));
    Outcome.of(folder, command).failed(2, "other pretraining rates");
    Outcome.of(folder, command + " --search 1,0").failed(2, "above 0");
    Outcome.of(folder, "reproduce norb --search 1" + TOY).failed(2, "Only MNIST");
  }

  private Map<String, String> provenance(String run) {
    return ModelFile.read(folder.resolve(run).resolve(ModelFile.MODEL_NAME)).provenance();
  }

  @Test
  void norbSaysWhatComparesWithThePaper() throws IOException {
    noise("toy-training-dat.mat", 4, 2, 3, 3);
    noise("toy-testing-dat.mat", 2, 2, 3, 3);
    String table = Outcome.of(folder, "reproduce norb --rows 2009-2" + TOY).succeeded().out();
    assertTrue(table.contains("-643.87") && table.contains("-601.76"), table);
    assertTrue(table.contains("order and gaps"), table);
    assertEquals(table, Outcome.of(folder, "reproduce norb --rows 2009-2" + TOY).succeeded().out());

    Path results = folder.resolve("out/results.json");
    String saved = Files.readString(results);
    Files.writeString(results, saved.replace("\"features\" : \"", "\"features\" : \"1"));
    Outcome.of(folder, "reproduce norb --rows 2012-2" + TOY).failed(2, "another Gaussian RBM");

    // As the first release wrote it, with no digest of the features; and with its notes reworded.
    ObjectNode old = (ObjectNode) new ObjectMapper().readTree(saved.replace("can pass", "beats"));
    old.remove("features");
    Files.writeString(results, old.toString());
    Path file = folder.resolve("out/2009-2/model.safetensors");
    Dbm model = ModelFile.read(file);
    ModelFile.write(model.withProvenance(Map.of("data", "other features")), file);
    Outcome.of(folder, "reproduce norb --rows 2012-2" + TOY).failed(2, "another Gaussian RBM");
    ModelFile.write(model, file);
    // A stray file stops the new row once it is accepted, and so spares its training.
    Files.createFile(Files.createDirectory(folder.resolve("out/2012-2")).resolve("metrics.csv"));
    Outcome.of(folder, "reproduce norb --rows 2012-2" + TOY).failed(2, "and no checkpoint");
  }

  /** Random bytes in IDX format, which is recognised whatever the name. */
  private void noise(String name, int... shape) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(4 + 4 * shape.length).putInt(0x800 + shape.length);
    Arrays.stream(shape).forEach(header::putInt);
    byte[] bytes = new byte[header.capacity() + Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
    new Random(1).nextBytes(bytes);
    header.get(0, bytes, 0, header.capacity());
    Files.write(Files.createDirectories(folder.resolve("data")).resolve(name), bytes);
  }
}
