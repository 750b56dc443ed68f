package org.deepboltzmann.infer;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.infer.Network;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.internal.infer.Repeats;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.modes.EndWeights;
import org.deepboltzmann.internal.modes.Ends;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;

/**
 * Fills missing cells by Gibbs sampling with the given cells clamped, in each mode that they make
 * likely. The chains sample the true conditional distribution, which mean field alone makes too
 * confident. Equal rows get equal means.
 *
 * @param draws how many random completions of each row to give, besides the conditional means
 * @param rowByRow whether a row's noise comes from its own cells, and not from its position. Its
 *     means are then the same in any company, but equal rows no longer pool their chains
 */
public record Imputer(int draws, long seed, Listener listener, boolean rowByRow) {
  private static final int MAX_DRAWS = 1000;

  /**
   * Consecutive completed rows, row-major. Given cells keep their values throughout.
   *
   * @param means each missing unit's conditional mean: a probability, unless the unit is Gaussian
   * @param draws one array for each draw
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Block(int firstRow, int rows, float[] means, List<float[]> draws) {}

  public Imputer {
    Refusal.within("Draws", draws, 0, MAX_DRAWS);
    Refusal.unless(
        draws == 0 || !rowByRow, "Row by row, equal rows would get equal draws: ask for means.");
  }

  public Imputer(int draws, long seed, Listener listener) {
    this(draws, seed, listener, false);
  }

  public static Imputer defaults() {
    return new Imputer(0, 1, Listener.SILENT);
  }

  public Imputer draws(int count) {
    return new Imputer(count, seed, listener, rowByRow);
  }

  public Imputer seed(long value) {
    return new Imputer(draws, value, listener, rowByRow);
  }

  public Imputer listener(Listener value) {
    return new Imputer(draws, seed, value, rowByRow);
  }

  public Imputer rowByRow(boolean on) {
    return new Imputer(draws, seed, listener, on);
  }

  /** Completes the rows, handing them over in order, a block at a time. */
  public void stream(Dbm model, Rows rows, Engine engine, Consumer<Block> blocks) {
    if (!rows.in(model.encoding()).equals(rows)) {
      // Completions in the model's terms would be written back in the data set's.
      throw new BadInputException(
          "These rows have their own scales and labels: use Dataset.in(model.encoding()).");
    }
    Network.requireMemory(model, Posterior.BLOCK, engine, "Inference with this model");
    try (Scope scope = new Scope(engine)) {
      Network network = Network.load(model, scope);
      Posterior together = new Posterior(network, rows, null, scope);
      Posterior posterior = rowByRow ? together.rowByRow() : together;
      Posterior.Visitor complete =
          (first, n) -> {
            float[] given = posterior.read(0, n);
            blocks.accept(
                new Block(first, n, given, Stream.generate(given::clone).limit(draws).toList()));
          };
      if (rows.hasMissing()) {
        Ends ends = new Ends(model, network, posterior, rows, listener, scope);
        Completion completion = new Completion(this, network, posterior, scope);
        EndWeights weights = new EndWeights(model, network, posterior.meanField(), seed, scope);
        Repeats repeats = new Repeats(rows);
        complete =
            (first, n) -> {
              List<List<Ends.End>> found = ends.of(n);
              if (rowByRow) {
                completion.drawFrom(repeats.streams(first, n));
              }
              Block block = completion.of(first, found, weights.of(found));
              repeats.settle(first, block.means(), model.size(0));
              blocks.accept(block);
            };
      }
      posterior.forEachBlock(seed, "Imputing", listener, complete);
    }
  }
}
