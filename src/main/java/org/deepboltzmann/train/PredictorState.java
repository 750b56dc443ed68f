package org.deepboltzmann.train;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.model.Predictor.Member;

/** How far the fitting of a predictor has come, with its schema in a checkpoint. */
final class PredictorState {
  final PredictorPlan plan;

  /** The finished networks and then, once it has been measured, the best form of the next. */
  final List<Member> members = new ArrayList<>();

  int finished;

  /** The current network's. */
  int step;

  int bestStep;
  double bestLoss = Double.POSITIVE_INFINITY;

  PredictorState(PredictorPlan plan) {
    this.plan = plan;
  }

  /** Keeps the current network's best form so far. */
  void keep(Member member, double loss) {
    members.subList(finished, members.size()).clear();
    members.add(member);
    bestStep = step;
    bestLoss = Math.min(bestLoss, loss);
  }

  void finishMember() {
    finished++;
    step = 0;
    bestStep = 0;
    bestLoss = Double.POSITIVE_INFINITY;
  }

  JsonNode write() {
    ObjectNode json = Json.object().set("plan", plan.write());
    json.put("finished", finished).put("step", step);
    return json.put("bestStep", bestStep).put("bestLoss", bestLoss);
  }

  /** All but the networks. */
  static PredictorState read(Json json) {
    PredictorState state = new PredictorState(json.get("plan").whole(PredictorPlan::read));
    state.finished = json.get("finished").atLeast(0);
    state.step = json.get("step").atLeast(0);
    state.bestStep = json.get("bestStep").atLeast(0);
    state.bestLoss = json.get("bestLoss").anyNumber();
    return state;
  }
}
