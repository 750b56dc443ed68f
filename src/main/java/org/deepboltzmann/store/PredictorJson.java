package org.deepboltzmann.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.IntFunction;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.model.PredictionScore;
import org.deepboltzmann.model.PredictionScore.Count;
import org.deepboltzmann.model.Predictor;
import org.deepboltzmann.model.Target;

/** All of a predictor but its tensors, as JSON. The keys here belong to the file format. */
final class PredictorJson {
  private PredictorJson() {}

  static JsonNode write(Predictor predictor) {
    ObjectNode json = Json.object().set("target", EncodingJson.write(predictor.target().column()));
    json.put("place", predictor.target().place());
    json.put("mean", predictor.mean()).put("scale", predictor.scale());
    json.putPOJO("flagged", predictor.flagged()).putPOJO("context", predictor.context());
    json.put("members", predictor.members().size());
    if (predictor.heldOut() instanceof PredictionScore.OfLabels score) {
      ObjectNode held = json.putObject("held_out").put("log_loss", score.logLoss());
      ArrayNode counts = held.putPOJO("labels", score.labels()).putArray("counts");
      for (Count count : score.counts()) {
        ObjectNode cell = counts.addObject().put("actual", count.actual());
        cell.put("predicted", count.predicted()).put("rows", count.rows());
      }
    } else if (predictor.heldOut() instanceof PredictionScore.OfNumbers score) {
      ObjectNode held = json.putObject("held_out").put("rows", score.rows());
      held.put("r2", score.r2()).put("rmse", score.rmse());
    }
    return json;
  }

  /** Takes its networks, given their number, from the function. */
  static Predictor read(Json json, IntFunction<List<Predictor.Member>> members) {
    Target target =
        new Target(EncodingJson.column(json.get("target")), json.get("place").atLeast(-1));
    return new Predictor(
        target,
        json.get("mean").number(),
        json.get("scale").number(),
        json.get("flagged").list(Json::integer),
        json.get("context").list(Json::integer),
        members.apply(json.get("members").atLeast(1)),
        json.optional("held_out", target.isLabel() ? PredictorJson::labels : PredictorJson::numbers)
            .orElse(null));
  }

  private static PredictionScore labels(Json json) {
    List<String> labels = json.get("labels").list(Json::text);
    String[] choices = labels.toArray(String[]::new);
    List<Count> counts =
        json.get("counts")
            .list(
                cell ->
                    new Count(
                        cell.get("actual").oneOf(choices, label -> label),
                        cell.get("predicted").oneOf(choices, label -> label),
                        cell.get("rows").atLeast(1)));
    return new PredictionScore.OfLabels(labels, counts, json.get("log_loss").anyNumber());
  }

  private static PredictionScore numbers(Json json) {
    return new PredictionScore.OfNumbers(
        json.get("rows").atLeast(1), json.get("r2").anyNumber(), json.get("rmse").anyNumber());
  }
}
