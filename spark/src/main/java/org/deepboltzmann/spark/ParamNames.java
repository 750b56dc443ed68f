package org.deepboltzmann.spark;

import java.util.function.Supplier;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;

/** The library's settings, as a user of the estimator and the model knows them. */
final class ParamNames {
  private ParamNames() {}

  static String of(Setting.Use use) {
    return switch (use.setting()) {
      case MISSING -> "the param missing";
      case IGNORED -> "the param inputCols";
      case BINARY -> "the param binaryCols";
      case GAUSSIAN -> "the param gaussianCols";
      case NUMERIC -> "the param numericCols";
      case CATEGORICAL -> "the param categoricalCols";
      case PRETRAIN_EPOCHS -> "the param pretrainEpochs";
      case EPOCHS -> "the param epochs";
      case LEARNING_RATE -> "the param learningRate";
      case UNWEIGHTED -> "a constant weightCol";
      case IMPUTE -> "the output \"filled\"";
      case TARGET, LABELS -> "the param labelCol";
      case DOCTOR -> "dbm doctor";
      default -> use.toString();
    };
  }

  /** Does a job whose failures are to name those. */
  static <T> T spelling(Supplier<T> job) {
    try {
      return job.get();
    } catch (BadInputException e) {
      throw new BadInputException(e.message().spell(ParamNames::of), e.getCause());
    } catch (RunFailedException e) {
      throw new RunFailedException(e.message().spell(ParamNames::of), e.getCause());
    }
  }
}
