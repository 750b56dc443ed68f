package org.deepboltzmann.train;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.deepboltzmann.engine.spi.Tick;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.model.Encoding;

/**
 * The settings for fitting a predictor, with their schema in a checkpoint.
 *
 * @param members how many networks there are, each of which is stopped by a fold of its own
 * @param steps the most that each takes
 * @param kept the share of the hidden units that dropout keeps
 * @param copies how many gapped copies of rows are added to the examples
 * @param gapped the share of the examples' weight that those have
 * @param reach for images with labels, how far a second pass moves a row, as a share of the
 *     distance between labels. Otherwise 0, and each network starts from a linear model
 */
record PredictorPlan(
    int members,
    int steps,
    int batch,
    double rate,
    double decay,
    double kept,
    int copies,
    double gapped,
    double reach) {
  /** The share of a label that the second pass spreads over all of them. */
  static final double SMOOTHING = 0.05;

  private static final int MOST_MEMBERS = 10;

  /** The weights times the examples that all members may visit, if there are several. */
  private static final double WORK = 4e11;

  private static final int FEWEST_STEPS = 1500;
  private static final int MOST_STEPS = 30_000;
  private static final int MOST_COPIES = 50_000;
  private static final int MOST_GAPPED_COLUMNS = 256;

  /** The recipe, for a model with layers of these sizes. */
  static PredictorPlan of(Encoding encoding, List<Integer> hidden, Supervision given) {
    Integer epochs = given.epochs;
    int rows = given.rows.count();
    boolean images = given.target.isLabel() && encoding.imageShape().isPresent();
    int batch = images ? 200 : 100;
    long perEpoch = (rows - 1L) / batch + 1;
    long steps =
        epochs != null
            ? epochs * perEpoch
            : Math.max(FEWEST_STEPS, Math.min(MOST_STEPS, 40 * perEpoch));
    Refusal.unless(
        steps * MOST_MEMBERS <= Integer.MAX_VALUE,
        "%s epochs are too many steps: use fewer.",
        steps / perEpoch);
    double work = (double) Math.max(1, steps) * batch * encoding.units().count() * hidden.get(0);
    int members = (int) Math.max(1, Math.min(WORK / work, Math.min(MOST_MEMBERS, given.folds)));
    if (images) {
      return new PredictorPlan(members, (int) steps, batch, 0.005, 0, 0.9, 0, 0, 0.2);
    }
    boolean gapped = encoding.modelled().size() <= MOST_GAPPED_COLUMNS;
    int copies = gapped ? (int) Math.max(rows / 4, Math.min(4L * rows, MOST_COPIES)) : 0;
    return new PredictorPlan(
        members, (int) steps, batch, 0.003, 0.5 / rows, 0.8, copies, gapped ? 0.25 : 0, 0);
  }

  boolean forImages() {
    return reach > 0;
  }

  double rateAt(int step) {
    return Pace.trapezoid(rate, steps / 20, forImages() ? 0.1 : 0.5).rateAt(step, steps);
  }

  Tick tick(int step) {
    return Stage.adam(rateAt(step), step, 1 / (1 + 0.1 * step));
  }

  ObjectNode write() {
    ObjectNode json = Json.object().put("members", members).put("steps", steps);
    json.put("batchSize", batch).put("rate", rate).put("decay", decay).put("kept", kept);
    return json.put("copies", copies).put("gapped", gapped).put("reach", reach);
  }

  static PredictorPlan read(Json json) {
    return new PredictorPlan(
        json.get("members").atLeast(1),
        json.get("steps").atLeast(0),
        json.get("batchSize").atLeast(1),
        json.get("rate").number(),
        json.get("decay").number(),
        json.get("kept").number(),
        json.get("copies").atLeast(0),
        json.get("gapped").number(),
        json.get("reach").number());
  }
}
