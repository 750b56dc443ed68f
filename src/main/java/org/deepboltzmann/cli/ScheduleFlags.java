package org.deepboltzmann.cli;

import org.deepboltzmann.train.Recipe;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which recipe trains a model, for how long, and how precisely. */
final class ScheduleFlags {
  @Option(
      names = "--recipe",
      paramLabel = "NAME",
      description = "default, paper, matlab or damped.")
  Recipe recipe = Recipe.DEFAULT;

  @Option(
      names = "--pretrain-epochs",
      paramLabel = "N",
      description = "Epochs of pretraining for each layer; may be 0.")
  @Nullable Integer pretrainEpochs;

  @Option(names = "--epochs", paramLabel = "N", description = "Epochs of fine-tuning; may be 0.")
  @Nullable Integer epochs;

  @Option(
      names = "--tf32",
      order = 74,
      description = "Let a GPU round the inputs of training's products, for speed.")
  boolean tf32;
}
