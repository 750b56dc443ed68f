package org.deepboltzmann.internal.predict;

import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.MeanField;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Pacer;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;

/**
 * Mean field for a predictor. Its sweeps are a fixed number, which belongs to the model format: a
 * predictor has learned from just these means, and a row gets them in any company.
 */
public final class Settling {
  /** The most rows in a block. */
  public static final int BLOCK = 200;

  private static final int SWEEPS = 10;

  private Settling() {}

  /** Takes a block, whose layers hold its rows first and then copies of its last. */
  @FunctionalInterface
  public interface Visitor {
    void visit(int firstRow, int count, List<Matrix> layers);
  }

  public static void forEachBlock(
      Dbm model, Rows rows, Scope outer, String task, Listener listener, Visitor visitor) {
    Network.requireMemory(model, BLOCK, outer.engine(), "Inference with this model");
    try (Scope scope = new Scope(outer.engine())) {
      RowStore store = scope.own(scope.engine().rowStore(rows));
      int size = Math.min(BLOCK, rows.count());
      MeanField field = new MeanField(Network.load(model, scope), store, size, scope);
      Program settle =
          scope.program(
              () -> {
                field.observe(null);
                field.passUpward();
                field.sweep(SWEEPS);
              });
      for (int first = 0; first < rows.count(); first += size) {
        Pacer.checkCancelled(listener);
        int last = Math.min(first + size, rows.count()) - 1;
        int[] batch = IntStream.range(first, first + size).map(r -> Math.min(r, last)).toArray();
        settle.run(Schedule.batch(0, 0, batch));
        visitor.visit(first, last + 1 - first, field.means());
        listener.progress(task, last + 1L, rows.count());
      }
    }
  }
}
