package org.deepboltzmann.train;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the user set, as {@link Trainer} collects it. Null leaves a setting to the recipe. */
final class Choices {
  static final String NOT_SET = "not set";

  private static final String PREDICTOR_EPOCHS = "predictor-epochs";
  private static final String RATE_SCALE = "pretrain-rate-scale";

  /** The choices that are named only when they are made, as the first release had none of them. */
  static final List<String> OPTIONAL = List.of(PREDICTOR_EPOCHS, RATE_SCALE);

  List<Integer> hidden = List.of();
  Recipe recipe = Recipe.DEFAULT;
  long seed = 1;
  double rateScale = 1;
  @Nullable Shares shares;
  @Nullable Integer pretrainEpochs;
  @Nullable Integer epochs;
  @Nullable Integer predictorEpochs;
  @Nullable Integer batchSize;
  @Nullable Integer chains;
  @Nullable Integer gibbsSteps;
  @Nullable Integer meanFieldSteps;
  @Nullable Double learningRate;
  @Nullable Double weightDecay;

  /** Each choice by its flag's name, for provenance and for comparing on resume. */
  Map<String, String> byName() {
    Map<String, String> named = new TreeMap<>();
    put(named, "layers", hidden);
    put(named, "recipe", recipe.name().toLowerCase(Locale.ROOT));
    put(named, "seed", seed);
    put(named, "shares", shares == null ? null : shares.fractions());
    put(named, "pretrain-epochs", pretrainEpochs);
    put(named, "epochs", epochs);
    put(named, "batch-size", batchSize);
    put(named, "chains", chains);
    put(named, "gibbs-steps", gibbsSteps);
    put(named, "mean-field-steps", meanFieldSteps);
    put(named, "learning-rate", learningRate);
    put(named, "weight-decay", weightDecay);
    if (predictorEpochs != null) {
      put(named, PREDICTOR_EPOCHS, predictorEpochs);
    }
    if (rateScale != 1) {
      put(named, RATE_SCALE, rateScale);
    }
    return named;
  }

  private static void put(Map<String, String> named, String name, @Nullable Object value) {
    named.put(name, value == null ? NOT_SET : value.toString().replaceAll("[\\[\\] ]", ""));
  }
}
