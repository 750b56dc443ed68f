package org.deepboltzmann.cli;

import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.train.Recipe;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which recipe trains a model, and for how long. */
final class ScheduleFlags {
  @Option(names = "--recipe", order = 10, paramLabel = "NAME", description = "default or paper.")
  String recipe = "default";

  @Option(
      names = "--pretrain-epochs",
      order = 11,
      paramLabel = "N",
      description = "Epochs of pretraining for each layer; may be 0.")
  @Nullable Integer pretrainEpochs;

  @Option(
      names = "--epochs",
      order = 12,
      paramLabel = "N",
      description = "Epochs of fine-tuning; may be 0.")
  @Nullable Integer epochs;

  Recipe recipe() {
    return switch (recipe) {
      case "default" -> Recipe.DEFAULT;
      case "paper" -> Recipe.PAPER;
      default ->
          throw new BadInputException("--recipe takes default or paper, not '" + recipe + "'.");
    };
  }
}
