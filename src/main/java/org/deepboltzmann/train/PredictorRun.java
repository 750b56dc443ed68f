package org.deepboltzmann.train;

import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.infer.Predictions;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Predictor;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Targets;
import org.jspecify.annotations.Nullable;

/** Fits a predictor's networks in turn, from wherever they stand, and scores the result. */
record PredictorRun(
    RunState run,
    PredictorState state,
    Supervision given,
    @Nullable RunFolder folder,
    Listener listener) {
  Predictor complete(Dbm model, Engine engine) {
    Predictor predictor;
    try (Scope shared = new Scope(engine)) {
      Lessons lessons = new Lessons(state.plan, model, given, run.plan.seed(), shared, listener);
      while (state.finished < state.plan.members()) {
        try (Scope scope = new Scope(engine)) {
          new MemberRun(this, lessons, scope).complete();
        }
        state.finishMember();
      }
      predictor = lessons.predictor(state.members);
    }
    Rows validation = given.validation;
    if (validation != null) {
      Targets truth = Targets.inColumn(model.encoding(), given.target.place(), validation);
      Predictions said = Predictions.of(model.withPredictor(predictor), validation, engine);
      return predictor.withHeldOut(said.score(truth));
    }
    // Only the first network has not learned from the first fold.
    int[] fold = given.firstFold();
    Dbm first = model.withPredictor(predictor.withMembers(state.members.subList(0, 1)));
    Predictions said = Predictions.of(first, given.rows.select(fold), engine);
    return predictor.withHeldOut(said.score(given.targets.select(fold)));
  }
}
