package org.deepboltzmann.train;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.model.Dbm;

/** One stage of training, set up in an engine. */
interface Learner extends Resumable {
  /** How well the model does on some training rows and on the held-out ones; NaN if unmeasured. */
  record Scores(double train, double valid, double validError) {}

  /** Starts the chains and offsets. A resumed stage restores its state instead. */
  void start();

  /**
   * The calls of one gradient step on a batch of this many rows, with chains that sweep so often.
   */
  Runnable step(int rows, int sweeps, boolean firstEpoch);

  /** The same with chains that start at the batch's rows, for the stage's {@link Opening}. */
  default Runnable contrastiveStep(int rows, int sweeps) {
    return step(rows, sweeps, false);
  }

  /** Starts the chains again at the data, before the given step. */
  default void restartChains(int step) {}

  /** The same, from noise. */
  default void scatterChains(int step) {}

  /** Fits the {@link Damping} to the layers as they now are. */
  default void fitDamping() {}

  Scores measure();

  Parameters parameters();

  /** The persistent chains' states, layer by layer; empty if there are none. */
  List<Matrix> chains();

  @Override
  default Map<String, Matrix> matrices() {
    Map<String, Matrix> named = new HashMap<>(parameters().state());
    for (int l = 0; l < chains().size(); l++) {
      named.put("chains." + l, chains().get(l));
    }
    return named;
  }

  /** The stage's result if it ended now. */
  Dbm model();
}
