package org.deepboltzmann.train;

import java.nio.IntBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.model.Dbm;

/**
 * Hidden units of one layer that have the same weights get the same gradient, and so stay alike. A
 * unit with no weights gets none at all. Noise sets both free.
 */
final class Twins {
  /** That of a new RBM's weights. */
  private static final double DEVIATION = 0.01;

  private static final Site NOISE = Site.of(Site.Purpose.WEIGHTS, Plan.FINE_TUNING);

  private Twins() {}

  /** The model's weights and biases, with noise on each unit that is blank or repeats another. */
  static Dbm parted(Dbm model, long seed) {
    List<float[]> given = IntStream.range(0, model.depth()).mapToObj(model::weights).toList();
    List<float[]> parted = given.stream().map(float[]::clone).toList();
    for (int layer = 1; layer <= model.depth(); layer++) {
      int size = model.size(layer);
      int below = model.size(layer - 1);
      int above = layer < model.depth() ? model.size(layer + 1) : 0;
      Set<IntBuffer> seen = new HashSet<>(List.of(IntBuffer.allocate(below + above)));
      for (int unit = 0; unit < size; unit++) {
        int[] links = new int[below + above];
        for (int i = 0; i < links.length; i++) {
          float weight =
              i < below
                  ? given.get(layer - 1)[i * size + unit]
                  : given.get(layer)[unit * above + i - below];
          links[i] = weight == 0 ? 0 : Float.floatToIntBits(weight);
        }
        if (!seen.add(IntBuffer.wrap(links))) {
          for (int i = 0; i < below; i++) {
            double noise = Philox.normal(seed, i, unit, 0, NOISE.at(layer, 0).code());
            parted.get(layer - 1)[i * size + unit] += (float) (DEVIATION * noise);
          }
        }
      }
    }
    List<float[]> biases = IntStream.rangeClosed(0, model.depth()).mapToObj(model::biases).toList();
    return Dbm.of(model.encoding(), parted, biases).withUpFactors(model.upFactors());
  }
}
