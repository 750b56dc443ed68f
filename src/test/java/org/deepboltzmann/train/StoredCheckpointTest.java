package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.store.ModelFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that every release must open. Never make them again: add a migration instead. */
class StoredCheckpointTest {
  private static final Path STORED = Path.of("src/test/resources/org/deepboltzmann/train");

  @TempDir private Path folder;

  /** It was stopped in fine-tuning, with Adam's state, averages, offsets and a best model. */
  @Test
  void checkpointOfFormatVersionOneResumesToTheModelThatItGaveThen() throws IOException {
    Path checkpoint = folder.resolve(ModelFile.CHECKPOINT_NAME);
    Files.copy(STORED.resolve("checkpoint-version-1.safetensors"), checkpoint);
    assertTrue(new Checkpoint(checkpoint).progress(Encoding.binary(9)).step > 0);
    Dbm expected = ModelFile.read(STORED.resolve("checkpoint-version-1-result.safetensors"));
    try (Engine engine = Engines.open("reference")) {
      Trainer trainer =
          Trainer.layers(5, 4)
              .pretrainEpochs(3)
              .chains(5)
              .gibbsSteps(1)
              .meanFieldSteps(2)
              .batchSize(10);
      Dbm resumed =
          trainer
              .folder(folder, Trainer.Existing.RESUME)
              .run(Encoding.binary(9), Tiny.clusters(1, 60, 9), engine)
              .model();
      assertEquals(
          expected.provenance().get("fine-tuning-steps"),
          resumed.provenance().get("fine-tuning-steps"));
      assertArrayEquals(expected.weights(0), resumed.weights(0), 1e-5f);
      assertArrayEquals(expected.weights(1), resumed.weights(1), 1e-5f);
    }
  }

  @Test
  void bestMnistModelOpensWithItsChains() {
    Dbm model = ModelFile.read(Path.of("benchmarks/results/mnist-best.safetensors"));
    assertEquals("[784, 500, 1000]", model.sizes().toString());
    assertEquals(100, model.chainCount());
  }
}
