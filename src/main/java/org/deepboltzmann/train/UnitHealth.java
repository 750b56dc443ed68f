package org.deepboltzmann.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.infer.Features;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Rows;

/** Finds layers in which most units say nothing about the rows. */
final class UnitHealth {
  private static final int ROWS = 400;
  private static final double MARGIN = 0.02;

  private UnitHealth() {}

  static List<String> warnings(Dbm model, Rows rows, Engine engine) {
    Rows some = rows.select(Batches.spread(rows.count(), Math.min(ROWS, rows.count())));
    List<String> warnings = new ArrayList<>();
    for (int layer = 1; layer <= model.depth(); layer++) {
      float[][] features = Features.of(model, some, layer, engine);
      int dead = 0;
      int saturated = 0;
      int constant = 0;
      for (int unit = 0; unit < model.size(layer); unit++) {
        int column = unit;
        DoubleSummaryStatistics range =
            Arrays.stream(features).mapToDouble(row -> row[column]).summaryStatistics();
        if (range.getMax() < MARGIN) {
          dead++;
        } else if (range.getMin() > 1 - MARGIN) {
          saturated++;
        } else if (range.getMax() - range.getMin() < MARGIN) {
          constant++;
        }
      }
      if (2 * (dead + saturated + constant) > model.size(layer)) {
        warnings.add(
            String.format(
                Locale.ROOT,
                "Of layer %d's %d units, %d are dead, %d saturated and %d constant across rows: a"
                    + " smaller layer, or longer training, may serve better.",
                layer,
                model.size(layer),
                dead,
                saturated,
                constant));
      }
    }
    return warnings;
  }
}
