package org.deepboltzmann.train;

import java.util.Map;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Memo;

/** What a checkpoint must hold of a stage's state in an engine, by name. */
interface Resumable {
  Map<String, Matrix> matrices();

  default Map<String, Memo> memos() {
    return Map.of();
  }
}
