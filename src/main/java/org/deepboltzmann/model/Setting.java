package org.deepboltzmann.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A setting or a job that a message offers as a remedy. The library gives its name in Java, and a
 * {@link Listener#spell listener} may give the name that its own users know. More will be added.
 */
public enum Setting {
  HEADER("ReadOptions.withHeader(PRESENT)"),
  NO_HEADER("ReadOptions.withHeader(ABSENT)"),
  DELIMITER("ReadOptions.withDelimiter"),
  ENCODING("ReadOptions.withEncoding"),
  MISSING("ReadOptions.withMissing"),
  TRANSPOSE("ReadOptions.withTransposed(true)"),
  IGNORED("ReadOptions.withIgnored"),
  BINARY("ReadOptions.withBinary"),
  GAUSSIAN("ReadOptions.withGaussian"),
  NUMERIC("ReadOptions.withNumeric"),
  CATEGORICAL("ReadOptions.withCategorical"),
  ENGINE("Engines.open"),
  DEVICE("EngineOptions.withDevice"),
  RESUME("Trainer.Existing.RESUME"),
  REPLACE("Trainer.Existing.REPLACE"),
  INITIAL_MODEL("Trainer.from"),
  PRETRAIN_EPOCHS("Trainer.pretrainEpochs"),
  EPOCHS("Trainer.epochs"),
  LEARNING_RATE("Trainer.learningRate"),
  UNWEIGHTED("Trainer.unweighted"),
  IMPUTE("Imputer"),
  DOCTOR("Doctor.examine"),
  FETCH("Fetch.download"),
  MIRROR("the mirror of Fetch.download"),
  TENSOR_CORES("EngineOptions.withTensorCores(true)"),
  VALIDATION("Sweep.withValidation"),
  TARGET("Trainer.target"),
  LABELS("Trainer.labels");

  private final String javaName;

  Setting(String javaName) {
    this.javaName = javaName;
  }

  /** A setting, and the value to give it, if the message suggests one: a text or a number. */
  public record Use(Setting setting, @Nullable Serializable value) implements Serializable {
    /** As a Java program would write it. */
    @Override
    public String toString() {
      Object shown = value instanceof String text ? '"' + text + '"' : value;
      return setting.javaName + (value == null ? "" : "(" + shown + ")");
    }
  }

  public Use with(Serializable value) {
    return new Use(this, value);
  }
}
