package org.deepboltzmann.jobs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.paper.PaperData;
import org.deepboltzmann.jobs.Reproduction.Bounds;
import org.deepboltzmann.jobs.Reproduction.Result;
import org.deepboltzmann.jobs.Reproduction.Settings;
import org.deepboltzmann.model.Listener;

/**
 * The same search for each scheme of shares in the paper's Table 1: every factor on pretraining's
 * rates is tried, and scored on training images that are held out. The test set has no part in it.
 */
public record RateSearch(List<Trial> trials) {
  /**
   * One row, pretrained with one factor.
   *
   * @param bounds whose test figures are of the held-out images
   */
  public record Trial(String row, double rateScale, Bounds bounds) {}

  public RateSearch {
    trials = List.copyOf(trials);
  }

  /**
   * Tries each factor on the named rows, or on all but the belief network, which has no shares.
   * Each factor has a folder in {@code out}, so a repeated call carries on.
   */
  public static RateSearch run(
      Settings settings,
      List<String> rows,
      List<Double> rateScales,
      Path data,
      Path out,
      Engine engine,
      Listener listener) {
    Refusal.unless(
        settings.table() == PaperTable.MNIST, "Only MNIST's pretraining rates can be searched.");
    for (double scale : rateScales) {
      boolean usable = scale > 0 && Double.isFinite(scale);
      Refusal.unless(usable, "Each scale of pretraining's rates must be above 0, not %s.", scale);
    }
    List<PaperTable.Row> wanted =
        settings.table().rows(rows).stream()
            .filter(row -> !row.name().equals(PaperTable.BELIEF_NETWORK))
            .toList();
    Settings pretraining =
        new Settings(
            settings.table(),
            settings.recipe(),
            settings.pretrainEpochs(),
            0,
            settings.temperatures(),
            settings.seed());
    PaperData heldOut = PaperData.mnist(data).heldOut();
    List<Trial> trials = new ArrayList<>();
    for (double scale : rateScales.stream().distinct().toList()) {
      listener.note("Trying pretraining's rates times " + scale + ", on held-out images.");
      Map<String, Double> scales =
          wanted.stream().collect(Collectors.toMap(PaperTable.Row::name, row -> scale));
      Reproduce job =
          new Reproduce(pretraining, scales, out.resolve("scale-" + scale), engine, listener);
      for (Result result : job.complete(wanted, heldOut).results()) {
        if (wanted.contains(result.paper())) {
          trials.add(new Trial(result.paper().name(), scale, result.fineTuned()));
        }
      }
    }
    return new RateSearch(trials);
  }

  /**
   * Each row's best factor. AIS flatters when it fails, so a figure in doubt ranks below the rest.
   */
  public Map<String, Double> best() {
    Comparator<Trial> worstFirst =
        Comparator.comparing((Trial trial) -> trial.bounds().warnings().isEmpty())
            .thenComparingDouble(trial -> trial.bounds().test());
    Map<String, Double> best = new TreeMap<>();
    trials.stream().sorted(worstFirst).forEach(trial -> best.put(trial.row(), trial.rateScale()));
    return best;
  }
}
