package org.deepboltzmann.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable Deep Boltzmann Machine. Layer 0 is visible, and
 *
 * <pre>log p*(x) = Σ x_l · biases(l) + Σ x_lᵀ weights(l) x_(l+1) − Σ v²/2 over Gaussian units</pre>
 *
 * <p>Arrays are copied on the way in and on the way out.
 */
public final class Dbm {
  /** The most hidden layers that a model may have. */
  public static final int MAX_DEPTH = 32;

  private final Encoding encoding;
  private final List<float[]> weights;
  private final List<float[]> biases;
  private final List<Double> upFactors;
  private final List<float[]> chains;
  private final Map<String, String> provenance;
  private final Gaps gaps;
  private final @Nullable Predictor predictor;

  private Dbm(
      Encoding encoding,
      List<float[]> weights,
      List<float[]> biases,
      List<Double> upFactors,
      List<float[]> chains,
      Map<String, String> provenance,
      Gaps gaps,
      @Nullable Predictor predictor) {
    this.predictor = predictor;
    this.gaps = gaps;
    this.encoding = encoding;
    this.weights = weights;
    this.biases = biases;
    this.upFactors = upFactors;
    this.chains = chains;
    this.provenance = provenance;
  }

  /**
   * A model whose mean field starts by doubling the input of all but the top layer.
   *
   * @param weights for each l, the row-major matrix of shape [size(l), size(l + 1)]
   * @param biases one array for each layer, the visible one first
   */
  public static Dbm of(Encoding encoding, List<float[]> weights, List<float[]> biases) {
    int depth = weights.size();
    require(
        depth >= 1 && depth <= MAX_DEPTH && biases.size() == depth + 1,
        "A model needs 1 to " + MAX_DEPTH + " weight matrices, and one more bias vector.");
    require(
        biases.get(0).length == encoding.units().count(),
        "biases.0 must have one value for each of the " + encoding.units().count() + " units.");
    for (int l = 0; l < depth; l++) {
      long cells = (long) biases.get(l).length * biases.get(l + 1).length;
      require(
          cells > 0 && weights.get(l).length == cells,
          "weights." + l + " does not match biases." + l + " and biases." + (l + 1) + ".");
    }
    List<Double> doubling =
        IntStream.rangeClosed(1, depth).mapToObj(l -> l < depth ? 2.0 : 1.0).toList();
    List<float[]> copies = finiteCopy("weights", weights);
    return new Dbm(
        encoding,
        copies,
        finiteCopy("biases", biases),
        doubling,
        List.of(),
        Map.of(),
        Gaps.NONE,
        null);
  }

  /** The number of hidden layers. */
  public int depth() {
    return weights.size();
  }

  public int size(int layer) {
    return biases.get(layer).length;
  }

  /** Every layer's size, the visible one first. */
  public List<Integer> sizes() {
    return biases.stream().map(bias -> bias.length).toList();
  }

  public Units units(int layer) {
    return layer == 0 ? encoding.units() : Units.binary(size(layer));
  }

  public Encoding encoding() {
    return encoding;
  }

  /** The weights between {@code layer} and the layer above it, row-major. */
  public float[] weights(int layer) {
    return weights.get(layer).clone();
  }

  public float[] biases(int layer) {
    return biases.get(layer).clone();
  }

  /** For each hidden layer, the factor on its input from below in mean field's first pass. */
  public List<Double> upFactors() {
    return upFactors;
  }

  /** How many of training's persistent chains the model keeps; 0 if none. */
  public int chainCount() {
    return chains.isEmpty() ? 0 : chains.get(0).length / size(0);
  }

  /** The kept chains' states in one layer, row-major. */
  public float[] chains(int layer) {
    return chains.isEmpty() ? new float[0] : chains.get(layer).clone();
  }

  /** How the model was made: settings, seed, data digest, engine. Sorted by key. */
  public Map<String, String> provenance() {
    return provenance;
  }

  /** How the training rows' cells came to be empty. */
  public Gaps gaps() {
    return gaps;
  }

  /** What predicts the target, if the model was trained with one. */
  public Optional<Predictor> predictor() {
    return Optional.ofNullable(predictor);
  }

  /** The same model with another predictor, or with none. */
  public Dbm withPredictor(@Nullable Predictor fitted) {
    require(fitted == null || fitted.fits(this), "The predictor does not fit the model's units.");
    return new Dbm(encoding, weights, biases, upFactors, chains, provenance, gaps, fitted);
  }

  public Dbm withGaps(Gaps pattern) {
    require(pattern.fits(size(0)), "The rules for gaps name units that the model lacks.");
    return new Dbm(encoding, weights, biases, upFactors, chains, provenance, pattern, predictor);
  }

  public Dbm withUpFactors(List<Double> factors) {
    require(
        factors.size() == depth() && factors.stream().allMatch(f -> f > 0 && Double.isFinite(f)),
        "The mean-field start needs one positive factor for each hidden layer.");
    return new Dbm(
        encoding, weights, biases, List.copyOf(factors), chains, provenance, gaps, predictor);
  }

  /** The same model, keeping these chains: one row-major array for each layer. */
  public Dbm withChains(List<float[]> states) {
    require(states.size() == biases.size(), "Chains need a state for every layer.");
    long count = states.get(0).length / size(0);
    for (int l = 0; l <= depth(); l++) {
      require(states.get(l).length == count * size(l), "chains." + l + " has the wrong shape.");
    }
    return new Dbm(
        encoding,
        weights,
        biases,
        upFactors,
        finiteCopy("chains", states),
        provenance,
        gaps,
        predictor);
  }

  public Dbm withProvenance(Map<String, String> facts) {
    Map<String, String> sorted = Collections.unmodifiableMap(new TreeMap<>(facts));
    return new Dbm(encoding, weights, biases, upFactors, chains, sorted, gaps, predictor);
  }

  static List<float[]> finiteCopy(String name, List<float[]> arrays) {
    for (int l = 0; l < arrays.size(); l++) {
      for (float value : arrays.get(l)) {
        if (!Float.isFinite(value)) {
          throw new BadInputException(name + "." + l + " holds " + value + ": it must be finite.");
        }
      }
    }
    return arrays.stream().map(float[]::clone).toList();
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new BadInputException(message);
    }
  }
}
