package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.data.Cells;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.infer.Predictions;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.PredictionScore.OfLabels;
import org.deepboltzmann.model.PredictionScore.OfNumbers;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Targets;
import org.deepboltzmann.store.ModelFile;
import org.deepboltzmann.train.Trainer.Existing;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PredictorTest {
  private static final ReadOptions BINNED = ReadOptions.DEFAULT.withBinned(true);

  @TempDir private Path folder;
  @AutoClose private final Engine engine = Engines.open("cpu");

  /** The target comes between its inputs. */
  private static Dataset table(long seed, int rows, DoubleBinaryOperator rule) {
    Random random = new Random(seed);
    Cells cells = new Cells("rows", List.of("a", "y", "b"));
    for (int row = 0; row < rows; row++) {
      double a = 2 * random.nextDouble() - 1;
      double b = 2 * random.nextDouble() - 1;
      cells.add(a, rule.applyAsDouble(a, b), b);
    }
    return Dataset.of(cells, BINNED, Listener.SILENT);
  }

  private static Trainer brief(int... layers) {
    return Trainer.layers(layers).pretrainEpochs(1).epochs(0);
  }

  private double r2(Dbm model, Dataset test) {
    Rows rows = test.in(model.encoding()).rows();
    Targets truth = Targets.inColumn(model.encoding(), 1, rows);
    return ((OfNumbers) Predictions.of(model, rows, engine).score(truth)).r2();
  }

  @Test
  void aLinearRuleIsFoundFarMoreFinelyThanItsBins() {
    DoubleBinaryOperator rule = (a, b) -> 1e6 + 3 * a - 2 * b;
    Dbm model = brief(4).target("y").predictorEpochs(1).fit(table(1, 200, rule), engine);
    assertEquals(1, r2(model, table(2, 100, rule)), 1e-4);
  }

  @Test
  void theHiddenLayersLearnWhatALinearModelCannot() {
    DoubleBinaryOperator rule = (a, b) -> a * b;
    Dataset train = table(1, 500, rule);
    Dataset test = table(2, 200, rule);
    assertTrue(r2(brief(16, 16).target("y").predictorEpochs(0).fit(train, engine), test) < 0.05);
    double deep = r2(brief(16, 16).target("y").predictorEpochs(100).fit(train, engine), test);
    assertTrue(deep > 0.8, "R² " + deep);
  }

  @Test
  void theScoredRowsAreKeptFromTheModelButRowsWithNoTargetAreNot() {
    Dataset data = table(1, 300, (a, b) -> b > 0 ? Double.NaN : a);
    Targets targets = Targets.inColumn(data.encoding(), 1, data.rows());
    long known = IntStream.range(0, 300).filter(row -> !Double.isNaN(targets.value(row))).count();
    Dbm model = brief(3).target("2").predictorEpochs(0).fit(data, engine);
    int scored = model.predictor().orElseThrow().heldOut().rows();
    assertEquals(known / 10.0, scored, 1);
    assertEquals(Integer.toString(300 - scored), model.provenance().get("rows"));

    Rows valid = table(2, 40, (a, b) -> a).rows();
    Dbm watched = brief(3).target("y").validation(valid).predictorEpochs(0).fit(data, engine);
    assertEquals(40, watched.predictor().orElseThrow().heldOut().rows());
    assertEquals("300", watched.provenance().get("rows"));
  }

  @Test
  void weightsSettleWhichRowsAreBelieved() {
    Rows rows = Tiny.clusters(1, 200, 6);
    List<String> labels = IntStream.range(0, 200).mapToObj(r -> r < 150 ? "many" : "few").toList();
    double[] weights =
        IntStream.range(0, 200).mapToDouble(r -> r < 10 ? 0 : r < 150 ? 1 : 25.2).toArray();
    Trainer trainer =
        brief(3).labels(Targets.ofLabels(labels)).weights(weights).predictorEpochs(10);
    Predictions said =
        Predictions.of(trainer.run(Encoding.binary(6), rows, engine).model(), rows, engine);
    assertEquals(
        0.9,
        IntStream.range(0, 200).mapToDouble(r -> said.outputs(r)[0]).average().orElseThrow(),
        0.04);
  }

  @Test
  void imagesAreLearnedThroughTheSecondPassAndStoredWhole() {
    Rows rows = Tiny.clusters(1, 60, 64);
    float[] pixels = new float[64];
    List<String> labels =
        IntStream.range(0, 60)
            .mapToObj(
                row -> {
                  rows.read(row, pixels, 0);
                  return pixels[0] + pixels[2] + pixels[4] + pixels[6] + pixels[8] > 2 ? "a" : "b";
                })
            .toList();
    Targets targets = Targets.ofLabels(labels);
    Dbm model =
        brief(6, 5)
            .labels(targets)
            .predictorEpochs(60)
            .run(Encoding.binary(64), rows, engine)
            .model();
    assertTrue(model.provenance().get("predictor").contains("\"reach\":0.2"));
    Predictions said = Predictions.of(model, rows, engine);
    assertTrue(((OfLabels) said.score(targets)).accuracy() > 0.95);
    for (String name : List.of("model.safetensors", "model.npz")) {
      ModelFile.write(model, folder.resolve(name));
      Dbm read = ModelFile.read(folder.resolve(name));
      assertEquals(
          model.predictor().orElseThrow().heldOut(), read.predictor().orElseThrow().heldOut());
      assertArrayEquals(said.outputs(59), Predictions.of(read, rows, engine).outputs(59));
    }
  }

  @Test
  void aRowGetsTheSameBitsInAnyCompany() {
    Dataset data = table(1, 230, (a, b) -> a + b * b);
    Dbm model = brief(5, 4).target("y").predictorEpochs(3).fit(data, engine);
    Predictions all = Predictions.of(model, data.rows(), engine);
    Predictions one = Predictions.of(model, data.rows().select(new int[] {222}), engine);
    assertEquals(all.number(222), one.number(0));
  }

  @Test
  void stoppingAgainAndAgainGivesTheBitsOfAnUnbrokenRun() throws IOException {
    Dataset data = table(1, 60, (a, b) -> a * b);
    Supplier<Trainer> whole = () -> brief(4, 3).epochs(1).target("y").predictorEpochs(12);
    Dbm model = assertResumes(whole, data, "whole");
    assertResumes(
        () -> Trainer.from(model).epochs(0).target("a").predictorEpochs(6), data, "alone");

    for (Trainer changed :
        List.of(whole.get().target("a"), whole.get().predictorEpochs(5), brief(4, 3).epochs(1))) {
      changed.folder(folder.resolve("whole"), Existing.RESUME);
      String message =
          assertThrows(BadInputException.class, () -> changed.fit(data, engine)).getMessage();
      assertTrue(message.matches(".*(target|predictor-epochs) was.*"), message);
    }
  }

  private Dbm assertResumes(Supplier<Trainer> trainer, Dataset data, String name)
      throws IOException {
    Path unbroken = folder.resolve(name);
    Path broken = folder.resolve(name + "-broken");
    Dbm model = trainer.get().folder(unbroken, Existing.REFUSE).fit(data, engine);
    int stops = 0;
    while (!Files.exists(broken.resolve(ModelFile.MODEL_NAME))) {
      try {
        trainer
            .get()
            .folder(broken, Existing.RESUME)
            .listener(stopAfter(2 + 2 * stops))
            .fit(data, engine);
      } catch (CancellationException stopped) {
        stops++;
      }
    }
    assertTrue(stops >= 4, "stopped " + stops + " times");
    byte[] expected = Files.readAllBytes(unbroken.resolve(ModelFile.MODEL_NAME));
    assertArrayEquals(expected, Files.readAllBytes(broken.resolve(ModelFile.MODEL_NAME)));
    Files.delete(broken.resolve(ModelFile.MODEL_NAME));
    trainer.get().folder(broken, Existing.RESUME).fit(data, engine);
    assertArrayEquals(expected, Files.readAllBytes(broken.resolve(ModelFile.MODEL_NAME)));
    return model;
  }

  private static Listener stopAfter(int blocks) {
    return new Listener() {
      private int seen;

      @Override
      public void progress(String task, long done, long total) {
        seen += task.equals("Fitting the predictor") ? 1 : 0;
      }

      @Override
      public boolean cancelled() {
        return seen >= blocks;
      }
    };
  }

  @Test
  void twoRowsAreEnoughAndOneValueIsNot() {
    Rows rows = Tiny.clusters(1, 5, 4);
    Trainer two = brief(2).labels(Targets.ofLabels(Arrays.asList("a", null, "b", null, null)));
    Dbm model = two.predictorEpochs(2).run(Encoding.binary(4), rows, engine).model();
    assertEquals(1, Arrays.stream(Predictions.of(model, rows, engine).outputs(1)).sum(), 1e-12);
    two.labels(Targets.ofNumbers(7, 7, Double.NaN, 7, 7));
    String message =
        assertThrows(BadInputException.class, () -> two.run(Encoding.binary(4), rows, engine))
            .getMessage();
    assertTrue(message.contains("only one value"), message);
  }
}
