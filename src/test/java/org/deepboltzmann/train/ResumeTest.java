package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Units;
import org.deepboltzmann.train.Trainer.Existing;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ResumeTest {
  private static final Rows SMALL = Tiny.clusters(1, 130, 9);

  @TempDir private Path folder;
  @AutoClose private final Engine engine = Engines.open("cpu");

  record Setting(Rows rows, Supplier<Trainer> trainer) {}

  /**
   * Between them: momentum, Adam, averages, offsets, an early stop, memos, short batches, rising
   * sweeps, sparsity and damping.
   */
  static Stream<Setting> settings() {
    return Stream.of(
        new Setting(
            Tiny.clusters(1, 60, 30),
            () ->
                Trainer.layers(20, 4)
                    .pretrainEpochs(0)
                    .learningRate(0.02)
                    .gibbsSteps(1)
                    .chains(10)),
        new Setting(
            SMALL,
            () -> Trainer.layers(5, 4, 3).recipe(Recipe.PAPER).pretrainEpochs(20).epochs(30)),
        new Setting(
            SMALL, () -> Trainer.layers(5, 4).recipe(Recipe.MATLAB).pretrainEpochs(20).epochs(30)),
        new Setting(SMALL, () -> Trainer.layers(5, 4).pretrainEpochs(20).gibbsSteps(1).chains(10)),
        new Setting(
            Tiny.clusters(1, 10_050, 256),
            () -> Trainer.layers(5, 4).pretrainEpochs(1).epochs(2).chains(10)),
        new Setting(
            sparse(),
            () ->
                Trainer.layers(5, 4)
                    .recipe(Recipe.DAMPED)
                    .pretrainEpochs(1)
                    .epochs(2)
                    .learningRate(0.5)
                    .gibbsSteps(1)
                    .chains(10)));
  }

  private static Rows sparse() {
    Random random = new Random(1);
    float[] cells = new float[100 * 256];
    random.ints(2000, 0, cells.length).forEach(cell -> cells[cell] = 1);
    return Rows.of(Units.binary(256), cells).select(random.ints(10_050, 0, 100).toArray());
  }

  @ParameterizedTest
  @MethodSource("settings")
  void stoppingAgainAndAgainGivesTheBitsOfAnUnbrokenRun(Setting setting) throws IOException {
    run(setting.trainer().get().folder(folder.resolve("whole"), Existing.REFUSE), setting.rows());
    int stops = 0;
    while (!Files.exists(folder.resolve("broken/model.safetensors"))) {
      Trainer trainer = setting.trainer().get().folder(folder.resolve("broken"), Existing.RESUME);
      try {
        run(trainer.listener(stopAfter(1 + stops + stops * stops / 8)), setting.rows());
      } catch (CancellationException stopped) {
        stops++;
      }
    }
    assertTrue(stops >= 4, "stopped " + stops + " times");
    assertEquals(
        Files.readAllLines(folder.resolve("whole/metrics.csv")).size(),
        Files.readAllLines(folder.resolve("broken/metrics.csv")).size());
    for (String name : new String[] {"model.safetensors", "pretrained.safetensors"}) {
      assertArrayEquals(
          Files.readAllBytes(folder.resolve("whole").resolve(name)),
          Files.readAllBytes(folder.resolve("broken").resolve(name)));
    }
  }

  @Test
  void changedDataOrSettingsAreRefusedByName() {
    assertThrows(
        CancellationException.class,
        () -> run(brief(Existing.REFUSE).listener(stopAfter(1)), SMALL));
    assertTrue(
        refusal(brief(Existing.RESUME).epochs(4), SMALL).contains("epochs was 3 and is now 4"));
    assertTrue(refusal(brief(Existing.RESUME), Tiny.clusters(2, 130, 9)).contains("data was"));
    assertTrue(refusal(brief(Existing.REFUSE), SMALL).contains("Trainer.Existing.RESUME"));
  }

  @Test
  void rescaledDataIsRefusedThoughItStandardisesAlike() {
    brief(Existing.REFUSE).fit(Dataset.of(new float[][] {{1.5f}, {2.5f}, {4.5f}}), engine);
    Dataset doubled =
        Dataset.of(new float[][] {{3}, {5}, {9}}, ReadOptions.DEFAULT.withGaussian("all"));
    var refusal =
        assertThrows(BadInputException.class, () -> brief(Existing.RESUME).fit(doubled, engine));
    assertTrue(refusal.getMessage().contains("columns was"));
  }

  @Test
  void resumingWithNoCheckpointReplacesNothing() throws IOException {
    Path theirs = Files.writeString(folder.resolve("metrics.csv"), "mine");
    assertTrue(refusal(brief(Existing.RESUME), SMALL).contains("no checkpoint"));
    assertEquals("mine", Files.readString(theirs));
  }

  @Test
  void anotherEngineCanCarryOn() {
    assertThrows(
        CancellationException.class,
        () -> run(brief(Existing.REFUSE).listener(stopAfter(2)), SMALL));
    try (Engine reference = Engines.open("reference")) {
      float[] mixed =
          brief(Existing.RESUME).run(Encoding.binary(9), SMALL, reference).model().weights(0);
      assertArrayEquals(run(brief(Existing.REPLACE), SMALL).model().weights(0), mixed, 1e-3f);
    }
  }

  @Test
  void finishedRunIsLeftAlone() throws IOException {
    Training first = run(brief(Existing.RESUME), SMALL);
    Path model =
        Files.setLastModifiedTime(folder.resolve("model.safetensors"), FileTime.fromMillis(0));
    Training again = run(brief(Existing.RESUME), SMALL);
    assertFalse(first.alreadyFinished());
    assertTrue(again.alreadyFinished());
    assertEquals(FileTime.fromMillis(0), Files.getLastModifiedTime(model));
    assertArrayEquals(first.model().weights(1), again.model().weights(1));
    assertEquals(first.history(), again.history());
  }

  @Test
  void divergedRunStopsAndKeepsAGoodCheckpoint() {
    var failure =
        assertThrows(
            RunFailedException.class, () -> run(brief(Existing.REFUSE).learningRate(1e30), SMALL));
    assertTrue(failure.getMessage().contains("diverged"));
    assertFalse(Files.exists(folder.resolve("model.safetensors")));
    RunState saved =
        Checkpoint.read(folder.resolve("checkpoint.safetensors"), Map.of(), Encoding.binary(9));
    assertEquals(2, saved.rbms.size());
    assertEquals(0, saved.step);
  }

  private Trainer brief(Existing existing) {
    return Trainer.layers(5, 4).pretrainEpochs(2).epochs(3).folder(folder, existing);
  }

  private Training run(Trainer trainer, Rows rows) {
    return trainer.run(Encoding.of(rows.units()), rows, engine);
  }

  private String refusal(Trainer trainer, Rows rows) {
    return assertThrows(BadInputException.class, () -> run(trainer, rows)).getMessage();
  }

  private static Listener stopAfter(int blocks) {
    return new Listener() {
      private int asked;

      @Override
      public boolean cancelled() {
        return ++asked >= blocks;
      }
    };
  }
}
