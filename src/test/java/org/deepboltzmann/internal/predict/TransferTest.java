package org.deepboltzmann.internal.predict;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.data.Cells;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.infer.Features;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Predictor.Member;
import org.deepboltzmann.model.Target;
import org.junit.jupiter.api.Test;

class TransferTest {
  private static final Target APART = new Target(Column.binary("y", "0", "1"), Target.APART);
  private static final ReadOptions BINNED = ReadOptions.DEFAULT.withBinned(true);

  /** So few values that each is a bin of its own; and some are missing. */
  private static Dataset data() {
    Random random = new Random(1);
    Cells cells = new Cells("rows", List.of("size", "kind", "flies"));
    for (int row = 0; row < 80; row++) {
      Double size = row % 9 == 0 ? null : List.of(1.5, 2.5, 4.5, 9.5).get(random.nextInt(4));
      cells.add(size, row % 7 == 0 ? null : "k" + random.nextInt(3), random.nextBoolean());
    }
    return Dataset.of(cells, BINNED, Listener.SILENT);
  }

  @Test
  void theNetworksFirstLayerStartsAsTheModelsMeanField() {
    Dataset data = data();
    Encoding encoding = data.encoding();
    Random random = new Random(2);
    float[] lower = Tiny.normals(random, 8 * 4, 0.9);
    float[] upper = {1.5f, -1, -1.5f, 1, 1, 1.5f, -1, -1.5f};
    Dbm model =
        Dbm.of(
            encoding,
            List.of(lower, upper),
            List.of(new float[8], Tiny.normals(random, 4, 0.3), new float[2]));
    try (Engine engine = Engines.open("reference");
        Scope scope = new Scope(engine)) {
      List<Moments> layers = Moments.ofLayers(model, data.rows(), scope, Listener.SILENT);
      assertEquals(
          List.of(4, 2), List.of(layers.get(1).varying().size(), layers.get(2).varying().size()));
      FeatureMap map = new FeatureMap(encoding, APART, List.of(0, 1), layers.get(2).varying());
      Examples examples = new Examples(model, map, data.rows(), false, scope, Listener.SILENT);
      Site site = Site.of(Site.Purpose.PREDICTION, 1);
      Member start =
          examples.plain(new Transfer(model, layers, examples, 1).member(2, null, site), 1);
      float[][] means = Features.of(model, data.rows(), 1, engine);
      float[] features = new float[map.count()];
      for (int row = 0; row < means.length; row++) {
        examples.readPlain(row, features);
        for (int unit = 0; unit < 4; unit++) {
          double input = start.biases(0)[unit];
          for (int feature = 0; feature < features.length; feature++) {
            input += features[feature] * start.weights(0)[feature * 4 + unit];
          }
          assertEquals(means[row][unit], 1 / (1 + Math.exp(-input)), 0.01);
        }
      }
    }
  }

  @Test
  void rampsRiseBetweenTheBinsMeansAndAGapTakesTheirMeans() {
    Ramps ramps = new Ramps(data().encoding().columns().get(0).bins());
    float[] between = features(ramps, 3, 0, 1, 0, 0);
    assertArrayEquals(new float[] {between[0], 1, 0.25f, 0}, between);
    assertEquals(features(ramps, 17.5, 0, 0, 0, 1)[0], features(ramps, 1e99, 0, 0, 0, 1)[0]);
    float halfway = features(ramps, 5.5, 0, 0, 1, 0)[0];
    assertArrayEquals(
        new float[] {halfway, 0.5f, 0.5f, 0.5f},
        features(ramps, Double.NaN, 0.5f, 0, 0, 0.5f),
        1e-6f);
  }

  private static float[] features(Ramps ramps, double number, float... units) {
    ramps.replace(number, units, 0);
    return units;
  }
}
