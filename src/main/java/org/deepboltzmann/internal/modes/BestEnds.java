package org.deepboltzmann.internal.modes;

import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Each row's best {@link Ends.End}, in the rows' order. Whole rows and rows with gaps are inferred
 * apart, so that a row's end is the same in any company.
 */
public final class BestEnds {
  private final BitSet gapped = new BitSet();
  private final @Nullable Part wholeRows;
  private final @Nullable Part gappedRows;
  private int next;

  public BestEnds(Dbm model, Rows rows, Listener listener, Scope scope) {
    float[] values = new float[rows.units().count()];
    for (int row = 0; rows.hasMissing() && row < rows.count(); row++) {
      rows.read(row, values, 0);
      gapped.set(row, IntStream.range(0, values.length).anyMatch(i -> Float.isNaN(values[i])));
    }
    Network network = Network.load(model, scope);
    if (gapped.isEmpty()) {
      wholeRows = new Part(model, network, rows, rows, listener, scope);
      gappedRows = null;
      return;
    }
    Rows whole =
        rows.select(IntStream.range(0, rows.count()).filter(r -> !gapped.get(r)).toArray());
    wholeRows = whole.count() == 0 ? null : new Part(model, network, whole, rows, listener, scope);
    gappedRows =
        new Part(model, network, rows.select(gapped.stream().toArray()), rows, listener, scope);
  }

  /** The next row's hidden layers, end to end. */
  public float[] next() {
    return Objects.requireNonNull(gapped.get(next++) ? gappedRows : wholeRows).next();
  }

  /** Some of the rows, which are inferred a block at a time as they are asked for. */
  private static final class Part {
    private final Posterior posterior;
    private final Ends ends;
    private Iterator<List<Ends.End>> block = Collections.emptyIterator();
    private int inferred;

    Part(Dbm model, Network network, Rows own, Rows all, Listener listener, Scope scope) {
      posterior = new Posterior(network, own, null, scope).rowByRow();
      ends = new Ends(model, network, posterior, all, listener, scope);
    }

    float[] next() {
      if (!block.hasNext()) {
        int count = posterior.infer(0, inferred);
        block = ends.of(count).iterator();
        inferred += count;
      }
      return block.next().get(0).hidden();
    }
  }
}
