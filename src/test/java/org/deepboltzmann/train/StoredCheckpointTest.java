package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.internal.tensors.Tensor;
import org.deepboltzmann.internal.tensors.TensorFile;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.store.ModelFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that every release must open. Never make them again: add a migration instead. */
class StoredCheckpointTest {
  private static final Path STORED = Path.of("src/test/resources/org/deepboltzmann/train");
  private static final Path CHECKPOINT = STORED.resolve("checkpoint-version-1.safetensors");
  private static final TensorFile CONTENTS = TensorFile.read(CHECKPOINT);
  private static final String STORED_RUN = CONTENTS.metadata().get("run");

  @TempDir private Path folder;

  /** It was stopped in fine-tuning, with Adam's state, averages, offsets and a best model. */
  @Test
  void checkpointOfFormatVersionOneResumesToTheModelThatItGaveThen() throws IOException {
    Path checkpoint = folder.resolve(ModelFile.CHECKPOINT_NAME);
    Files.copy(CHECKPOINT, checkpoint);
    assertEquals(100, read(checkpoint).step);
    Dbm expected = ModelFile.read(STORED.resolve("checkpoint-version-1-result.safetensors"));
    Dbm resumed = resume();
    assertEquals(
        expected.provenance().get("fine-tuning-steps"),
        resumed.provenance().get("fine-tuning-steps"));
    assertArrayEquals(expected.weights(0), resumed.weights(0), 1e-5f);
    assertArrayEquals(expected.weights(1), resumed.weights(1), 1e-5f);
    assertEquals("false", resumed.provenance().get("tf32"));
    assertEquals("(unpackaged)", resumed.provenance().get("version"));
  }

  /** The stored file lacks one optional key, which is written. */
  @Test
  void theSameJsonIsWrittenBack() {
    String expected =
        STORED_RUN.replace("\"biasesFromData", "\"initialBiases\":[0.0,0.0],\"biasesFromData");
    assertEquals(expected, RunJson.write(read(CHECKPOINT)).toString());
  }

  @Test
  void aPlanIsWrittenAsAStoredModelHasIt() {
    String plan =
        ModelFile.read(Path.of("benchmarks/results/mnist-best.safetensors"))
            .provenance()
            .get("plan");
    String run = STORED_RUN.replaceFirst("\\{\"hidden.*\"keepBest\":true}", plan);
    String written = RunJson.write(RunJson.read(Json.parse("run", run)).plan).toString();
    assertEquals(
        plan,
        plan.contains("initialBiases")
            ? written
            : written.replace("\"initialBiases\":[0.0,0.0],", ""));
  }

  @Test
  void tf32StaysOnRecordWhenAnotherEngineFinishesTheRun() {
    RunState run = read(CHECKPOINT);
    run.tf32 = true;
    save(RunJson.write(run).toString(), CONTENTS.tensors());
    assertEquals("true", resume().provenance().get("tf32"));
  }

  @Test
  void eachMissingKeyIsNamed() {
    Matcher keys =
        Pattern.compile("\"(\\w+)\":")
            .matcher(STORED_RUN.replaceFirst("(\"valid\":\"NaN\"}).*", "$1"));
    int settings = STORED_RUN.indexOf("\"settings\"");
    int tried = 0;
    while (keys.find()) {
      if (keys.start() <= settings || keys.start() > STORED_RUN.indexOf('}', settings)) {
        save(
            new StringBuilder(STORED_RUN).insert(keys.start(1), 'x').toString(),
            CONTENTS.tensors());
        assertRefused("." + keys.group(1) + " must be");
        tried++;
      }
    }
    assertEquals(85, tried);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "ADAM"              | "adam"                 | rule must be one of PLAIN, MOMENTUM, ADAM
          "batchSize":10      | "batchSize":0          | pretraining[0].batchSize must be 1 or more
          "step":100          | "step":"100"           | run.step must be an integer
          "finishedRbms":2    | "finishedRbms":3       | at most the number of RBMs
          [0.01,0.01]         | [0.01]                 | complete for each hidden layer
          "keepBest":true     | "keepBest":true,"z":1  | run.plan must be without "z"
          "finished":false    | "finished":false,"z":1 | run must be without "z"
          "finished":false    | "finished":            | not valid JSON
          """)
  void aWrongValueIsNamed(String right, String wrong, String cause) {
    save(STORED_RUN.replace(right, wrong), CONTENTS.tensors());
    assertRefused(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"state.", "state.weights.0.variance", "best.", "best.weights.1", "rbm.2."})
  void missingTensorsAreRefused(String prefix) {
    Map<String, Tensor> tensors = new HashMap<>(CONTENTS.tensors());
    assertTrue(tensors.keySet().removeIf(name -> name.startsWith(prefix)));
    save(STORED_RUN, tensors);
    assertRefused(prefix.substring(0, 4));
  }

  @Test
  void aFlippedBitInTheChecksumsKeyIsRefused() throws IOException {
    byte[] bytes = Files.readAllBytes(CHECKPOINT);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("dbm.crc32")] ^= 1;
    Files.write(folder.resolve(ModelFile.CHECKPOINT_NAME), bytes);
    assertRefused("is damaged");
  }

  private static RunState read(Path checkpoint) {
    return Checkpoint.read(checkpoint, Map.of(), Encoding.binary(9));
  }

  private void save(String run, Map<String, Tensor> tensors) {
    new TensorFile(Map.of("checkpoint_version", "1", "run", run), tensors)
        .write(folder.resolve(ModelFile.CHECKPOINT_NAME));
  }

  private void assertRefused(String cause) {
    String message = assertThrows(BadInputException.class, this::resume).getMessage();
    assertTrue(message.contains(cause) && message.contains(ModelFile.CHECKPOINT_NAME), message);
  }

  private Dbm resume() {
    try (Engine engine = Engines.open("reference")) {
      return Trainer.layers(5, 4)
          .pretrainEpochs(3)
          .chains(5)
          .gibbsSteps(1)
          .meanFieldSteps(2)
          .batchSize(10)
          .folder(folder, Trainer.Existing.RESUME)
          .run(Encoding.binary(9), Tiny.clusters(1, 60, 9), engine)
          .model();
    }
  }

  @Test
  void bestMnistModelOpensWithItsChains() {
    Dbm model = ModelFile.read(Path.of("benchmarks/results/mnist-best.safetensors"));
    assertEquals("[784, 500, 1000]", model.sizes().toString());
    assertEquals(100, model.chainCount());
  }

  @Test
  void recordMnistModelOpensWithItsChains() {
    Dbm model = ModelFile.read(Path.of("benchmarks/results/mnist-record.safetensors"));
    assertEquals("[784, 1500, 60]", model.sizes().toString());
    assertEquals(100, model.chainCount());
  }
}
