package org.deepboltzmann.train;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.internal.tensors.Tensor;
import org.deepboltzmann.model.Dbm;
import org.jspecify.annotations.Nullable;

/** How far a run has come: with the current learner's state, all that a checkpoint holds. */
final class RunState {
  final Plan plan;

  /** The user's choices and the inputs' digests, none of which may change on resume. */
  final Map<String, String> settings;

  /** The RBMs whose pretraining is over. Their number is the current stage's. */
  final List<Dbm> rbms = new ArrayList<>();

  final List<Metric> history = new ArrayList<>();

  /** Steps taken in the current stage. */
  int step;

  double seconds;

  /**
   * The latest model whose held-out score was near the best, or, once finished, the run's result.
   */
  @Nullable Dbm best;

  int bestStep;
  double bestScore = Double.NEGATIVE_INFINITY;
  boolean finished;

  /** Present once fine-tuning is over, if the modes are to be balanced. */
  Balancing.@Nullable State balancing;

  /** Present once the model itself is finished, if there is a target. */
  @Nullable PredictorState predicting;

  /** Whether any engine that has taken its steps rounded its products to TF32. */
  boolean tf32;

  /** The current learner's state as a checkpoint gave it, until it is put back in an engine. */
  Map<String, Tensor> saved = Map.of();

  RunState(Plan plan, Map<String, String> settings) {
    this.plan = plan;
    this.settings = settings;
  }
}
