package org.deepboltzmann.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.train.Trainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  /** Independent pixels score about this on binarised MNIST. */
  private static final double INDEPENDENT = -206;

  @Test
  void aTinyModelOfTheDigitsBeatsIndependentPixels(@TempDir Path folder) throws IOException {
    Trainer trainer =
        Trainer.layers(12, 4)
            .pretrainEpochs(1)
            .epochs(2)
            .chains(20)
            .gibbsSteps(1)
            .learningRate(0.02);
    try (Engine engine = Engines.open("cpu")) {
      Demo demo =
          Demo.run(trainer, Evaluator.defaults().exact(true), folder, engine, Listener.SILENT);
      assertEquals(500, demo.fineTuned().rows());
      assertTrue(demo.fineTuned().logProb() > demo.pretrained().logProb());
      assertTrue(demo.fineTuned().logProb() > INDEPENDENT + 10, "" + demo.fineTuned().logProb());
    }
    assertEquals(10 * 29 + 1, ImageIO.read(folder.resolve("samples.png").toFile()).getWidth());
  }
}
