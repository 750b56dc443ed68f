package org.deepboltzmann.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.deepboltzmann.Needs;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.store.ModelFile;
import org.deepboltzmann.train.Trainer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("data")
class RealDataTest {
  private static final Evaluator FORWARD = Evaluator.defaults().reverse(false);

  @AutoClose private final Engine engine = Engines.open("cpu");

  /** Salakhutdinov and Murray's (2008) CD25(500). */
  @Test
  void publishedRbmGivesItsPublishedLikelihood() {
    Likelihood result =
        onTestSet(ModelFile.read(Needs.data("oracle/mnistvh_CD25.safetensors")), 10_000);
    assertEquals(364.942, result.logProb() + result.partition().logZ(), 0.001);
    assertEquals(-86.34, result.logProb(), 0.5);
  }

  @Test
  void independentlyTrainedDbmGivesItsKnownBound() {
    Dbm model = ModelFile.read(Needs.data("oracle/mnist-500-1000.safetensors"));
    Likelihood result = onTestSet(model, 10_000);
    assertEquals(556.0 - 85.5, result.logProb() + result.partition().logZ(), 0.1);
    assertEquals(556.0, result.partition().logZ(), 0.75);
  }

  @Test
  void sixEpochsOfEachStageBoundMnistAboveMinus96() {
    Dataset digits = Dataset.read(Needs.data("data/mnist/train-images-idx3-ubyte.gz"));
    Dbm model = Trainer.layers(500, 1000).pretrainEpochs(6).epochs(6).fit(digits, engine);
    double bound = onTestSet(model, 5000).logProb();
    assertTrue(bound > -96 && bound < -80, "bound " + bound);
  }

  private Likelihood onTestSet(Dbm model, int temperatures) {
    Dataset test =
        Dataset.read(
            Needs.data("data/binarized-mnist/binarized_mnist_test.amat.gz"), model.encoding());
    return FORWARD.temperatures(temperatures).evaluate(model, test, engine);
  }
}
