package org.deepboltzmann.internal.predict;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Predictor.Member;
import org.jspecify.annotations.Nullable;

/**
 * Turns a model into a feed-forward network over {@link Examples} (Salakhutdinov and Hinton 2009).
 * The second hidden layer's means reach the first through the transposed weights, and any other
 * input that the network lacks stays at its mean. Idle units would never learn, so they are
 * dropped, and random ones take their places.
 *
 * @param layers the moments of the model's layers
 */
public record Transfer(Dbm model, List<Moments> layers, Examples examples, long seed) {
  /** Above the first layer, random units make up no more than this many in all. */
  private static final int UPPER_UNITS = 256;

  /** A rectifier passes on a large input whole, where a logistic unit saturates. */
  private static final double UPPER_GAIN = 0.5;

  /** The usual deviation of a hidden unit's value. */
  private static final double DEVIATION = 0.3;

  /** The network's size in a hidden layer. */
  public static int size(Dbm model, int layer, int varying) {
    int size = model.size(layer);
    return layer == 1 ? size : Math.max(varying, Math.min(size, UPPER_UNITS));
  }

  /** A network whose outputs are those of the linear model, or else 0. */
  public Member member(int outputs, LinearModel.@Nullable Fit linear, Site site) {
    List<float[]> weights = new ArrayList<>();
    List<float[]> biases = new ArrayList<>();
    List<float[]> readouts = new ArrayList<>();
    int features = examples.units().count();
    readouts.add(linear == null ? new float[outputs * features] : linear.readout());
    int below = features;
    for (int l = 1; l <= model.depth(); l++) {
      List<Integer> kept = layers.get(l).varying();
      int size = size(model, l, kept.size());
      double spread = l == 1 ? examples.spread() : DEVIATION * Math.sqrt(below) / UPPER_GAIN;
      float[] joining = new float[below * size];
      int code = site.at(l, 1).code();
      for (int cell = 0; cell < joining.length; cell++) {
        boolean fresh = cell % size >= kept.size() && spread > 0;
        joining[cell] = fresh ? (float) (Philox.normal(seed, cell, 0, 0, code) / spread) : 0;
      }
      float[] bias = new float[size];
      double[] usual = meanInputs(l);
      IntStream.range(0, kept.size()).forEach(unit -> bias[unit] = (float) usual[kept.get(unit)]);
      if (l == 1) {
        copyFirst(kept, joining, size);
      } else {
        copyUpper(l, kept, joining, bias);
      }
      weights.add(joining);
      biases.add(bias);
      readouts.add(new float[outputs * size]);
      below = size;
    }
    biases.add(linear == null ? new float[outputs] : linear.biases());
    return new Member(weights, biases, readouts);
  }

  /** Each unit's input, from both sides, averaged over the rows. */
  private double[] meanInputs(int layer) {
    int size = model.size(layer);
    int upper = layer < model.depth() ? model.size(layer + 1) : 0;
    float[] bias = model.biases(layer);
    float[] below = model.weights(layer - 1);
    float[] above = upper > 0 ? model.weights(layer) : new float[0];
    double[] inputs = new double[size];
    for (int unit = 0; unit < size; unit++) {
      inputs[unit] = bias[unit];
      for (int other = 0; other < model.size(layer - 1); other++) {
        inputs[unit] += layers.get(layer - 1).mean(other) * below[other * size + unit];
      }
      for (int other = 0; other < upper; other++) {
        inputs[unit] += layers.get(layer + 1).mean(other) * above[unit * upper + other];
      }
    }
    return inputs;
  }

  /** A ramp takes the difference between the weights of the two bins that it joins. */
  private void copyFirst(List<Integer> kept, float[] into, int size) {
    FeatureMap map = examples.map();
    float[] visible = model.weights(0);
    for (FeatureMap.Input input : map.inputs()) {
      boolean binned = input.column().bins() != null;
      for (int k = binned ? 1 : 0; k < input.column().unitCount(); k++) {
        int feature = input.feature() + k;
        for (int unit = 0; unit < kept.size(); unit++) {
          int cell = (input.unit() + k) * size + kept.get(unit);
          float weight = visible[cell] - (binned ? visible[cell - size] : 0);
          into[feature * size + unit] = weight / examples.gain(feature);
        }
      }
    }
    List<Integer> context = map.context();
    float[] upper = context.isEmpty() ? new float[0] : model.weights(1);
    for (int i = 0; i < context.size(); i++) {
      for (int unit = 0; unit < kept.size(); unit++) {
        into[(map.firstContext() + i) * size + unit] =
            upper[kept.get(unit) * model.size(2) + context.get(i)];
      }
    }
  }

  /** The first hidden layer's values are its means less ½. */
  private void copyUpper(int layer, List<Integer> kept, float[] into, float[] biases) {
    List<Integer> lower = layers.get(layer - 1).varying();
    float[] weights = model.weights(layer - 1);
    for (int unit = 0; unit < kept.size(); unit++) {
      double bias = biases[unit];
      for (int other = 0; other < lower.size(); other++) {
        double weight = weights[lower.get(other) * model.size(layer) + kept.get(unit)];
        into[other * biases.length + unit] = (float) (UPPER_GAIN * weight);
        bias -= (layers.get(layer - 1).mean(lower.get(other)) - (layer == 2 ? 0.5 : 0)) * weight;
      }
      biases[unit] = (float) (UPPER_GAIN * bias);
    }
  }
}
