package org.deepboltzmann.internal.predict;

import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.model.Bins;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Target;
import org.jspecify.annotations.Nullable;

/**
 * From a row to a predictor's features: one for each unit but the target's, with mean field's means
 * in the gaps; then a flag for each of some columns being missing; then some of the second hidden
 * layer's means.
 *
 * <p>A binned number's units become its standardised value, and a ramp from each bin's mean to the
 * next. So it keeps its full precision, and at a bin's mean the ramps can act just as the bin does.
 */
public final class FeatureMap {
  /**
   * One input column.
   *
   * @param unit its first among the model's visible units
   * @param feature its first among the features
   */
  public record Input(Column column, int unit, int feature) {}

  private final List<Input> inputs = new ArrayList<>();
  private final @Nullable Ramps[] ramps;
  private final List<Integer> flagged;
  private final int[] context;
  private final int visible;
  private final int targetStart;
  private final int targetEnd;

  public FeatureMap(Encoding model, Target target, List<Integer> flagged, List<Integer> context) {
    boolean apart = target.place() == Target.APART;
    this.flagged = flagged;
    this.context = context.stream().mapToInt(unit -> unit).toArray();
    this.visible = model.units().count();
    this.targetStart = apart ? visible : model.firstUnit(target.place());
    this.targetEnd = apart ? visible : targetStart + target.column().unitCount();
    int feature = 0;
    for (Column column : target.inputs(model).modelled()) {
      int unit = feature < targetStart ? feature : feature + targetEnd - targetStart;
      inputs.add(new Input(column, unit, feature));
      feature += column.unitCount();
    }
    ramps = new Ramps[inputs.size()];
    for (int i = 0; i < ramps.length; i++) {
      Bins bins = inputs.get(i).column().bins();
      ramps[i] = bins == null ? null : new Ramps(bins);
    }
  }

  public List<Input> inputs() {
    return inputs;
  }

  public List<Integer> flagged() {
    return flagged;
  }

  public List<Integer> context() {
    return Arrays.stream(context).boxed().toList();
  }

  public int firstContext() {
    return firstFlag() + flagged.size();
  }

  public int count() {
    return firstContext() + context.length;
  }

  private int firstFlag() {
    return visible - (targetEnd - targetStart);
  }

  /** For each of a settled block's rows, the means that {@link #write} needs. */
  public float[][] inferred(Rows rows, int firstRow, int count, List<Matrix> layers) {
    float[] means = rows.hasMissing() ? layers.get(0).read() : new float[0];
    float[] second = context.length > 0 ? layers.get(2).read() : new float[0];
    float[] units = new float[visible];
    FloatBuffer kept = FloatBuffer.allocate(visible + context.length);
    float[][] inferred = new float[count][];
    for (int row = 0; row < count; row++) {
      kept.clear();
      for (int unit : context) {
        kept.put(second[row * layers.get(2).columns() + unit]);
      }
      if (rows.hasMissing()) {
        rows.read(firstRow + row, units, 0);
        for (int unit = 0; unit < visible; unit++) {
          if (Float.isNaN(units[unit]) && (unit < targetStart || unit >= targetEnd)) {
            kept.put(means[row * visible + unit]);
          }
        }
      }
      inferred[row] = Arrays.copyOf(kept.array(), kept.position());
    }
    return inferred;
  }

  /** Writes a row's features, from {@code into[offset]} on. */
  public void write(Rows rows, int row, float[] inferred, float[] into, int offset) {
    if (targetStart == visible) {
      rows.read(row, into, offset);
    } else {
      float[] units = new float[visible];
      rows.read(row, units, 0);
      System.arraycopy(units, 0, into, offset, targetStart);
      System.arraycopy(units, targetEnd, into, offset + targetStart, visible - targetEnd);
    }
    for (int i = 0; i < flagged.size(); i++) {
      boolean missing = Float.isNaN(into[offset + inputs.get(flagged.get(i)).feature()]);
      into[offset + firstFlag() + i] = missing ? 1 : 0;
    }
    for (int next = context.length, at = offset; next < inferred.length; at++) {
      if (Float.isNaN(into[at])) {
        into[at] = inferred[next++];
      }
    }
    for (int i = 0; i < ramps.length; i++) {
      Ramps ramp = ramps[i];
      if (ramp != null) {
        Input input = inputs.get(i);
        ramp.replace(rows.number(row, input.unit()), into, offset + input.feature());
      }
    }
    System.arraycopy(inferred, 0, into, offset + firstContext(), context.length);
  }
}
