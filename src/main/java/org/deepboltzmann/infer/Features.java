package org.deepboltzmann.infer;

import java.nio.FloatBuffer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Heap;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.internal.infer.Repeats;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.modes.BestEnds;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/**
 * A hidden layer's mean-field probabilities for each row. Probabilities in the data are used as
 * they are, and missing cells are inferred. Of the fixed points that the upward pass and the modes
 * lead to, a row takes the one with the best bound. Equal rows get equal features.
 */
public final class Features {
  private Features() {}

  /** Hands over the features in the rows' order, as row-major blocks of whole rows. */
  public static void stream(
      Dbm model, Rows rows, int layer, Engine engine, Listener listener, Consumer<float[]> blocks) {
    requireHidden(model, layer);
    Network.requireMemory(model, Posterior.BLOCK, engine, "Inference with this model");
    try (Scope scope = new Scope(engine)) {
      Rows ours = rows.in(model.encoding());
      BestEnds ends = new BestEnds(model, ours, listener, scope);
      Repeats repeats = new Repeats(ours);
      int size = model.size(layer);
      int start = IntStream.range(1, layer).map(model::size).sum();
      for (int first = 0; first < ours.count(); first += Posterior.BLOCK) {
        Pacer.checkCancelled(listener);
        int count = Math.min(Posterior.BLOCK, ours.count() - first);
        FloatBuffer block = FloatBuffer.allocate(count * size);
        while (block.hasRemaining()) {
          block.put(ends.next(), start, size);
        }
        blocks.accept(repeats.settle(first, block.array(), size));
        listener.progress("Inferring", (long) first + count, ours.count());
      }
    }
  }

  /** One array for each row. */
  public static float[][] of(Dbm model, Rows rows, int layer, Engine engine) {
    requireHidden(model, layer);
    int size = model.size(layer);
    Heap.require((long) Float.BYTES * rows.count() * size, "Holding these features");
    float[][] features = new float[rows.count()][size];
    int[] next = {0};
    Consumer<float[]> keep =
        block -> {
          for (int start = 0; start < block.length; start += size) {
            System.arraycopy(block, start, features[next[0]++], 0, size);
          }
        };
    stream(model, rows, layer, engine, Listener.SILENT, keep);
    return features;
  }

  /** The top layer's features as data for another model, rounded to multiples of 1/255. */
  public static Rows asRows(Dbm model, Rows rows, Engine engine, Listener listener) {
    int size = model.size(model.depth());
    Heap.require((long) rows.count() * size, "Holding these features");
    byte[][] levels = new byte[rows.count()][size];
    int[] next = {0};
    Consumer<float[]> keep =
        block -> {
          for (int start = 0; start < block.length; start += size) {
            byte[] row = levels[next[0]++];
            for (int unit = 0; unit < size; unit++) {
              row[unit] = (byte) Math.round(block[start + unit] * 255);
            }
          }
        };
    stream(model, rows, model.depth(), engine, listener, keep);
    return new Levels(levels.length, Units.binary(size), Rows.Precision.BYTE, false, levels);
  }

  private static void requireHidden(Dbm model, int layer) {
    int depth = model.depth();
    Refusal.unless(
        layer >= 1 && layer <= depth, "There is no hidden layer %s: choose 1 to %s.", layer, depth);
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Levels(
      int count, Units units, Precision precision, boolean hasMissing, byte[][] levels)
      implements Rows {
    @Override
    public void read(int row, float[] into, int offset) {
      for (int unit = 0; unit < levels[row].length; unit++) {
        into[offset + unit] = Byte.toUnsignedInt(levels[row][unit]) / 255f;
      }
    }
  }
}
