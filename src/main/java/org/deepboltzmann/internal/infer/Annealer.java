package org.deepboltzmann.internal.infer;

import org.deepboltzmann.engine.Engine;

/** Where the chains of {@link Ais} run: on one engine, or in parts on several. */
public interface Annealer {
  Ais.Forward forward(Ais run);

  double[] reverse(Ais run, float[][] starts);

  static Annealer on(Engine engine) {
    return new Annealer() {
      @Override
      public Ais.Forward forward(Ais run) {
        return run.forward(engine);
      }

      @Override
      public double[] reverse(Ais run, float[][] starts) {
        return run.reverse(starts, engine);
      }
    };
  }
}
