package org.deepboltzmann.jobs;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.eval.Partition;
import org.deepboltzmann.internal.io.AtomicFile;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Mode;
import org.deepboltzmann.train.Recipe;
import org.jspecify.annotations.Nullable;

/**
 * Our figures for some rows of one of the paper's tables.
 *
 * @param data a digest of the training and test rows
 * @param notes what to know of the data when reading the figures
 * @param features a digest of the features that NORB's rows were trained on; null if not recorded
 */
public record Reproduction(
    Settings settings,
    String data,
    List<String> notes,
    List<Result> results,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String features) {
  private static final ObjectMapper JSON =
      new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

  /**
   * What all rows share.
   *
   * @param pretrainEpochs null leaves it to the recipe
   */
  public record Settings(
      PaperTable table,
      Recipe recipe,
      @Nullable Integer pretrainEpochs,
      int epochs,
      int temperatures,
      long seed) {
    /** The paper's epochs of fine-tuning. */
    public static final int EPOCHS = 300;

    public Settings {
      boolean usable = pretrainEpochs == null || pretrainEpochs >= 0;
      Refusal.unless(epochs >= 0 && usable, "Epochs must be 0 or more.");
      Refusal.unless(
          recipe != Recipe.DAMPED,
          "The damped recipe is not for the paper's models: use default, paper or matlab.");
    }
  }

  /**
   * One model's bounds, in nats per row.
   *
   * @param train on at most 10,000 evenly spaced training rows
   * @param testLow the test bound at the top of log Z's interval of 3 standard errors
   * @param testHigh at its bottom, which may be undefined
   * @param gap log Z from annealing backwards, less log Z from annealing forwards
   * @param skew what the training rows lose because the modes' weights are not their shares; null
   *     if not recorded, or if a mode that holds rows could not be weighed
   */
  public record Bounds(
      double train,
      double test,
      double testLow,
      @Nullable Double testHigh,
      double logZ,
      double gap,
      List<String> warnings,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double skew) {
    public Bounds(
        double train,
        double test,
        double testLow,
        @Nullable Double testHigh,
        double logZ,
        double gap,
        List<String> warnings) {
      this(train, test, testLow, testHigh, logZ, gap, warnings, null);
    }

    static Bounds of(Likelihood train, Likelihood test) {
      Partition z = test.partition();
      double unnormalised = test.logProb() + z.logZ();
      return new Bounds(
          train.logProb(),
          test.logProb(),
          unnormalised - z.high(),
          z.low().isPresent() ? Double.valueOf(unnormalised - z.low().getAsDouble()) : null,
          z.logZ(),
          z.reverse().orElseThrow() - z.logZ(),
          Stream.concat(train.warnings().stream(), test.warnings().stream()).distinct().toList(),
          skew(train.modes()));
    }

    /** The Kullback–Leibler divergence of the modes' weights from their shares. */
    static @Nullable Double skew(List<Mode> modes) {
      double sum =
          modes.stream()
              .filter(mode -> mode.share() > 0)
              .mapToDouble(mode -> mode.share() * Math.log(mode.share() / mode.weight()))
              .sum();
      return modes.isEmpty() || !Double.isFinite(sum) ? null : Double.valueOf(sum);
    }
  }

  /**
   * One row.
   *
   * @param pretrained null for the Deep Belief Network
   * @param seconds spent training
   * @param engine the device, or the CPU engine's threads, that finished the row
   * @param rateScale the factor on pretraining's rates; null for the recipe's own
   */
  public record Result(
      PaperTable.Row paper,
      @Nullable Bounds pretrained,
      Bounds fineTuned,
      double seconds,
      String engine,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double rateScale) {
    public Result(
        PaperTable.Row paper,
        @Nullable Bounds pretrained,
        Bounds fineTuned,
        double seconds,
        String engine) {
      this(paper, pretrained, fineTuned, seconds, engine, null);
    }
  }

  public Reproduction {
    notes = List.copyOf(notes);
    results = List.copyOf(results);
  }

  public Reproduction(Settings settings, String data, List<String> notes, List<Result> results) {
    this(settings, data, notes, results, null);
  }

  /** What the file holds, which must have these settings; or nothing yet, if there is no file. */
  static Reproduction resume(Path file, Settings settings, String data, List<String> notes) {
    if (!Files.exists(file)) {
      return new Reproduction(settings, data, notes, List.of());
    }
    Reproduction saved;
    try {
      saved = JSON.readValue(file.toFile(), Reproduction.class);
    } catch (IOException e) {
      throw new BadInputException(file + " is not our results: choose another folder.", e);
    }
    if (saved == null || !settings.equals(saved.settings()) || !data.equals(saved.data())) {
      throw new BadInputException(
          file + " was made with other settings or data: repeat those, or choose another folder.");
    }
    return saved;
  }

  /** The saved file's contents, as maps, lists, numbers and text. */
  public Map<?, ?> asJson() {
    return JSON.convertValue(this, Map.class);
  }

  Reproduction with(Result result, List<String> allNotes, @Nullable String digest) {
    List<Result> all = new ArrayList<>(results);
    all.add(result);
    all.sort(Comparator.comparingInt(each -> settings.table().rows().indexOf(each.paper())));
    return new Reproduction(settings, data, allNotes, all, digest);
  }

  void write(Path file) {
    AtomicFile.write(
        file,
        out -> {
          out.write(JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(this));
          out.write('\n');
        });
  }
}
