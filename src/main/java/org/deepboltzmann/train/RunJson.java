package org.deepboltzmann.train;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.model.Mode;
import org.deepboltzmann.train.Stage.Negative;
import org.deepboltzmann.train.Stage.Optimiser;
import org.deepboltzmann.train.Stage.Origin;
import org.deepboltzmann.train.Stage.Rule;

/**
 * The schema of a checkpoint's JSON. The names here belong to the format, not to the Java classes.
 *
 * <p>A new key is written only where it is not at its default, and read with {@link Json#optional}.
 * An unknown key is refused, since a run that passed over it would not go on as it began.
 */
final class RunJson {
  private RunJson() {}

  static JsonNode write(RunState run) {
    ObjectNode json = Json.object().putPOJO("plan", write(run.plan));
    json.putPOJO("settings", run.settings).put("finishedRbms", run.rbms.size());
    json.put("step", run.step).put("seconds", run.seconds);
    json.put("bestStep", run.bestStep).put("bestScore", run.bestScore);
    json.put("finished", run.finished);
    json.putPOJO("history", run.history.stream().map(RunJson::write).toList());
    if (run.balancing != null) {
      json.set("balancing", write(run.balancing));
    }
    if (run.predicting != null) {
      json.set("predicting", run.predicting.write());
    }
    return run.tf32 ? json.put("tf32", true) : json;
  }

  static JsonNode write(Plan plan) {
    ObjectNode json =
        Json.object()
            .putPOJO("hidden", plan.hidden())
            .putPOJO("shares", plan.shares())
            .put("seed", plan.seed())
            .putPOJO("pretraining", plan.pretraining().stream().map(RunJson::write).toList())
            .putPOJO("initialDeviations", plan.initialDeviations())
            .putPOJO("initialBiases", plan.initialBiases())
            .put("biasesFromData", plan.biasesFromData())
            .putPOJO("fineTuning", write(plan.fineTuning()))
            .put("heldOutRows", plan.heldOutRows())
            .put("keepBest", plan.keepBest());
    return plan.mindsModes() ? json.put("mindsModes", true) : json;
  }

  private static JsonNode write(Balancing.State state) {
    ObjectNode json = Json.object().put("rounds", state.rounds).put("keptRound", state.keptRound);
    json.putPOJO(
        "modes",
        state.modes.stream()
            .map(m -> Json.object().put("share", m.share()).put("weight", m.weight()))
            .toList());
    return json.putPOJO("warnings", state.warnings);
  }

  private static JsonNode write(Stage stage) {
    ObjectNode json = Json.object();
    json.put("epochs", stage.epochs()).put("batchSize", stage.batchSize());
    json.putObject("negative")
        .put("source", name(stage.negative().source()))
        .put("chains", stage.negative().chains())
        .put("sweeps", stage.negative().sweeps())
        .put("lifetime", stage.negative().lifetime());
    if (stage.negative().rising()) {
      json.withObjectProperty("negative").put("rising", true);
    }
    json.put("meanFieldSteps", stage.meanFieldSteps()).put("warmStart", stage.warmStart());
    ObjectNode optimiser =
        json.putObject("optimiser")
            .put("rule", name(stage.optimiser().rule()))
            .put("centred", stage.optimiser().centred())
            .put("decay", stage.optimiser().decay())
            .put("averagedShare", stage.optimiser().averagedShare());
    if (stage.opening().share() > 0) {
      json.putObject("opening")
          .put("share", stage.opening().share())
          .put("sweeps", stage.opening().sweeps())
          .put("period", stage.opening().period())
          .put("lifetime", stage.opening().lifetime())
          .put("laterRate", stage.opening().laterRate());
    }
    if (stage.optimiser().smooth()) {
      optimiser.put("smooth", true);
    }
    if (stage.optimiser().sparse()) {
      optimiser.put("sparse", true);
    }
    if (stage.optimiser().damping() > 0) {
      optimiser.put("damping", stage.optimiser().damping());
    }
    json.putObject("pace")
        .put("rate", stage.pace().rate())
        .put("warmUpSteps", stage.pace().warmUpSteps())
        .put("heldShare", stage.pace().heldShare())
        .put("divisor", stage.pace().divisor())
        .put("gentleSteps", stage.pace().gentleSteps());
    return json;
  }

  private static JsonNode write(Metric point) {
    ObjectNode json = Json.object().put("stage", point.stage()).put("step", point.step());
    json.put("epoch", point.epoch()).put("seconds", point.seconds()).put("rate", point.rate());
    return json.put("train", point.train()).put("valid", point.valid());
  }

  /** All but the tensors. */
  static RunState read(Json json) {
    RunState run = new RunState(json.get("plan").whole(RunJson::plan), settings(json));
    run.step = json.get("step").atLeast(0);
    run.seconds = json.get("seconds").number();
    run.bestStep = json.get("bestStep").atLeast(0);
    run.bestScore = json.get("bestScore").anyNumber();
    run.finished = json.get("finished").flag();
    run.history.addAll(json.get("history").list(point -> point.whole(RunJson::metric)));
    run.tf32 = flag(json, "tf32");
    run.balancing =
        json.optional("balancing", state -> state.whole(RunJson::balancing)).orElse(null);
    run.predicting =
        json.optional("predicting", state -> state.whole(PredictorState::read)).orElse(null);
    return run;
  }

  private static Balancing.State balancing(Json json) {
    Balancing.State state = new Balancing.State();
    state.keptRound = json.get("keptRound").atLeast(0);
    state.rounds = json.get("rounds").atLeast(state.keptRound);
    state.modes =
        json.get("modes").list(m -> new Mode(m.get("share").number(), m.get("weight").number()));
    state.warnings = json.get("warnings").list(Json::text);
    return state;
  }

  static Map<String, String> settings(Json json) {
    return json.get("settings").texts();
  }

  static int finishedRbms(Json json, Plan plan) {
    Json count = json.get("finishedRbms");
    count.require(count.atLeast(0) <= plan.pretraining().size(), "at most the number of RBMs");
    return count.integer();
  }

  private static Plan plan(Json json) {
    List<Integer> hidden = json.get("hidden").list(size -> size.atLeast(1));
    Plan plan =
        new Plan(
            hidden,
            json.get("shares").list(Json::number),
            json.get("seed").longInteger(),
            json.get("pretraining").list(stage -> stage.whole(RunJson::stage)),
            json.get("initialDeviations").list(Json::number),
            json.optional("initialBiases", biases -> biases.list(Json::number))
                .orElse(Collections.nCopies(hidden.size(), 0.0)),
            json.get("biasesFromData").flag(),
            json.get("fineTuning").whole(RunJson::stage),
            json.get("heldOutRows").atLeast(0),
            json.get("keepBest").flag(),
            flag(json, "mindsModes"));
    int rbms = plan.pretraining().size();
    json.require(
        plan.shares().size() == hidden.size()
            && (rbms == 0 || rbms == hidden.size())
            && Math.min(plan.initialDeviations().size(), plan.initialBiases().size()) >= rbms,
        "complete for each hidden layer");
    return plan;
  }

  private static Stage stage(Json json) {
    return new Stage(
        json.get("epochs").atLeast(0),
        json.get("batchSize").atLeast(1),
        json.get("negative").whole(RunJson::negative),
        json.get("meanFieldSteps").atLeast(0),
        json.get("warmStart").flag(),
        json.get("optimiser").whole(RunJson::optimiser),
        json.get("pace").whole(RunJson::pace),
        json.optional("opening", opening -> opening.whole(RunJson::opening)).orElse(Opening.NONE));
  }

  private static Opening opening(Json json) {
    Json share = json.get("share");
    share.require(share.number() > 0 && share.number() < 1, "between 0 and 1");
    return new Opening(
        share.number(),
        json.get("sweeps").atLeast(1),
        json.get("period").atLeast(1),
        json.get("lifetime").atLeast(1),
        json.get("laterRate").number());
  }

  private static Negative negative(Json json) {
    return new Negative(
        json.get("source").oneOf(Origin.values(), RunJson::name),
        json.get("chains").atLeast(0),
        json.get("sweeps").atLeast(1),
        json.get("lifetime").atLeast(0),
        flag(json, "rising"));
  }

  private static Optimiser optimiser(Json json) {
    return new Optimiser(
        json.get("rule").oneOf(Rule.values(), RunJson::name),
        json.get("centred").flag(),
        json.get("decay").number(),
        json.get("averagedShare").number(),
        flag(json, "smooth"),
        json.optional("damping", Json::number).orElse(0.0),
        flag(json, "sparse"));
  }

  private static Pace pace(Json json) {
    return new Pace(
        json.get("rate").number(),
        json.get("warmUpSteps").atLeast(0),
        json.get("heldShare").number(),
        json.get("divisor").number(),
        json.get("gentleSteps").longInteger());
  }

  private static Metric metric(Json json) {
    return new Metric(
        json.get("stage").text(),
        json.get("step").atLeast(0),
        json.get("epoch").number(),
        json.get("seconds").number(),
        json.get("rate").number(),
        json.get("train").anyNumber(),
        json.get("valid").anyNumber());
  }

  private static boolean flag(Json json, String key) {
    return json.optional(key, Json::flag).orElse(false);
  }

  private static String name(Origin source) {
    return switch (source) {
      case MEAN_RECONSTRUCTION -> "MEAN_RECONSTRUCTION";
      case SAMPLED_RECONSTRUCTION -> "SAMPLED_RECONSTRUCTION";
      case PERSISTENT_CHAINS -> "PERSISTENT_CHAINS";
    };
  }

  private static String name(Rule rule) {
    return switch (rule) {
      case PLAIN -> "PLAIN";
      case MOMENTUM -> "MOMENTUM";
      case ADAM -> "ADAM";
    };
  }
}
