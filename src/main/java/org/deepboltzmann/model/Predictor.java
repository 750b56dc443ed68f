package org.deepboltzmann.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feed-forward networks that predict a target from a row, and from what its model infers of it.
 * docs/model-format.md defines their features and layers. Immutable.
 *
 * @param mean added to a number's output, after the scale
 * @param flagged the modelled inputs, counted from 0, that have a feature for being missing
 * @param context the units of the model's second hidden layer whose means are features
 * @param members their outputs are averaged
 * @param heldOut the score on rows that training did not learn from, if there were any
 */
public record Predictor(
    Target target,
    double mean,
    double scale,
    List<Integer> flagged,
    List<Integer> context,
    List<Member> members,
    @Nullable PredictionScore heldOut) {

  /** One network. Layer 0 is the features, and every layer feeds the outputs. Arrays are copied. */
  public static final class Member {
    private final List<float[]> weights;
    private final List<float[]> biases;
    private final List<float[]> readouts;

    /**
     * Takes row-major matrices.
     *
     * @param weights for each l, of shape [size(l), size(l + 1)]
     * @param biases those of each hidden layer, and then of the outputs
     * @param readouts for each layer l, of shape [outputs, size(l)]
     */
    public Member(List<float[]> weights, List<float[]> biases, List<float[]> readouts) {
      this.weights = Dbm.finiteCopy("The predictor's weights", weights);
      this.biases = Dbm.finiteCopy("The predictor's biases", biases);
      this.readouts = Dbm.finiteCopy("The predictor's readouts", readouts);
      boolean fits =
          depth() > 0
              && biases.size() == depth() + 1
              && readouts.size() == depth() + 1
              && outputs() > 0;
      for (int l = 0; fits && l <= depth(); l++) {
        fits =
            size(l) > 0
                && readouts.get(l).length == (long) outputs() * size(l)
                && (l == depth() || weights.get(l).length == (long) size(l) * size(l + 1));
      }
      if (!fits) {
        throw new BadInputException("The predictor's layers do not fit together.");
      }
    }

    /** The number of hidden layers. */
    public int depth() {
      return weights.size();
    }

    public int size(int layer) {
      return layer == 0 ? readouts.get(0).length / outputs() : biases.get(layer - 1).length;
    }

    public int outputs() {
      return biases.get(depth()).length;
    }

    public float[] weights(int layer) {
      return weights.get(layer).clone();
    }

    /** The biases of the layer above this one, which for the top layer are the outputs'. */
    public float[] biases(int layer) {
      return biases.get(layer).clone();
    }

    public float[] readout(int layer) {
      return readouts.get(layer).clone();
    }
  }

  public Predictor {
    flagged = List.copyOf(flagged);
    context = List.copyOf(context);
    members = List.copyOf(members);
    if (members.isEmpty() || !Double.isFinite(mean + scale)) {
      throw new BadInputException("A predictor needs a network, and a finite mean and scale.");
    }
  }

  /** The same with other networks, and so with no score. */
  public Predictor withMembers(List<Member> networks) {
    return new Predictor(target, mean, scale, flagged, context, networks, null);
  }

  public Predictor withHeldOut(PredictionScore score) {
    return new Predictor(target, mean, scale, flagged, context, members, score);
  }

  /** Whether its features are those that the model can give. */
  boolean fits(Dbm model) {
    List<Column> columns = model.encoding().columns();
    int place = target.place();
    if (place != Target.APART
        && !(place < columns.size() && columns.get(place).equals(target.column()))) {
      return false;
    }
    Encoding inputs = target.inputs(model.encoding());
    int features = inputs.units().count() + flagged.size() + context.size();
    int modelled = inputs.modelled().size();
    return members.stream().allMatch(member -> member.depth() == model.depth())
        && flagged.stream().allMatch(column -> column >= 0 && column < modelled)
        && context.stream().allMatch(unit -> unit >= 0 && model.depth() > 1 && unit < model.size(2))
        && members.stream().allMatch(m -> m.size(0) == features && m.outputs() == target.outputs());
  }
}
