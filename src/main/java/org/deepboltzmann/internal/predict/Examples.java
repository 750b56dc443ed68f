package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.Spacing;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Predictor.Member;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/**
 * Rows' features as training takes them: each less its mean, times a gain. Under Adam a gain sets
 * how fast a feature is learned from. They are made as they are read, so only what mean field adds
 * to a row is kept.
 */
public final class Examples implements Rows {
  private static final int ROWS_FOR_MEANS = 2000;

  /** Ramps could fit any noise, so they are learned from slowly. */
  private static final float RAMP_GAIN = 0.3f;

  private final FeatureMap map;
  private final Rows rows;
  private final Units units;
  private final float[][] inferred;
  private final Moments moments;
  private final float[] means;
  private final float[] gains;

  /** If {@code pixels}, the columns share a scale, and keep it. */
  public Examples(
      Dbm model, FeatureMap map, Rows rows, boolean pixels, Scope scope, Listener listener) {
    this.map = map;
    this.rows = rows;
    this.units = new Units(List.of(new Units.Segment(Units.Kind.GAUSSIAN, 0, map.count())));
    this.inferred = new float[rows.count()][];
    Settling.Visitor keep =
        (first, count, layers) ->
            System.arraycopy(map.inferred(rows, first, count, layers), 0, inferred, first, count);
    Settling.forEachBlock(model, rows, scope, "Inferring", listener, keep);
    moments = new Moments(map.count());
    float[] features = new float[map.count()];
    for (int row : Spacing.of(rows.count(), Math.min(rows.count(), ROWS_FOR_MEANS))) {
      readPlain(row, features);
      moments.add(features, 1);
    }
    means = new float[map.count()];
    gains = new float[map.count()];
    Arrays.fill(gains, 1);
    for (int feature = 0; feature < means.length; feature++) {
      means[feature] = (float) moments.mean(feature);
    }
    for (FeatureMap.Input input : map.inputs()) {
      int first = input.feature();
      if (input.column().bins() != null) {
        Arrays.fill(gains, first + 1, first + input.column().unitCount(), RAMP_GAIN);
      } else if (input.column().kind() == Column.Kind.PROBABILITY && !pixels) {
        gains[first] = (float) (1 / Math.max(0.01, moments.deviation(first)));
      }
    }
  }

  FeatureMap map() {
    return map;
  }

  float mean(int feature) {
    return means[feature];
  }

  float gain(int feature) {
    return gains[feature];
  }

  /** The root of the summed variances of the features as they are read. */
  double spread() {
    return Math.sqrt(
        IntStream.range(0, gains.length)
            .mapToDouble(f -> Math.pow(gains[f] * moments.deviation(f), 2))
            .sum());
  }

  /** The features as a stored predictor takes them. */
  void readPlain(int row, float[] into) {
    map.write(rows, row, inferred[row], into, 0);
  }

  /** A network that was trained on these, for plain features and with its outputs scaled. */
  public Member plain(Member trained, double sharpening) {
    int depth = trained.depth();
    List<float[]> weights = new ArrayList<>();
    List<float[]> biases = new ArrayList<>();
    List<float[]> readouts = new ArrayList<>();
    for (int l = 0; l <= depth; l++) {
      if (l < depth) {
        weights.add(trained.weights(l));
      }
      biases.add(trained.biases(l));
      readouts.add(trained.readout(l));
    }
    absorb(weights.get(0), trained.size(1), 1, biases.get(0));
    absorb(readouts.get(0), 1, gains.length, biases.get(depth));
    for (int l = 0; l <= depth + 1; l++) {
      float[] values = l <= depth ? readouts.get(l) : biases.get(depth);
      for (int cell = 0; cell < values.length; cell++) {
        values[cell] = (float) (sharpening * values[cell]);
      }
    }
    return new Member(weights, biases, readouts);
  }

  /** Moves the gains into some weights, and the means into their units' biases. */
  private void absorb(float[] weights, int featureStride, int unitStride, float[] biases) {
    for (int unit = 0; unit < biases.length; unit++) {
      double bias = biases[unit];
      for (int feature = 0; feature < gains.length; feature++) {
        int cell = feature * featureStride + unit * unitStride;
        weights[cell] *= gains[feature];
        bias -= (double) means[feature] * weights[cell];
      }
      biases[unit] = (float) bias;
    }
  }

  @Override
  public void read(int row, float[] into, int offset) {
    map.write(rows, row, inferred[row], into, offset);
    for (int feature = 0; feature < gains.length; feature++) {
      into[offset + feature] = (into[offset + feature] - means[feature]) * gains[feature];
    }
  }

  @Override
  public int count() {
    return rows.count();
  }

  @Override
  public Units units() {
    return units;
  }

  @Override
  public Precision precision() {
    return Precision.FLOAT;
  }

  @Override
  public boolean hasMissing() {
    return false;
  }
}
