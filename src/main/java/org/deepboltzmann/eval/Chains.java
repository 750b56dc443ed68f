package org.deepboltzmann.eval;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.internal.infer.Ais;
import org.deepboltzmann.internal.infer.Annealer;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;

/**
 * Some chains of one annealing run, which may be sent to another machine that has the model. A
 * chain draws the same numbers in whichever part it runs.
 */
public final class Chains implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int first;
  private final float[][] bases;

  /** Where a backward run's chains start; empty for a forward run. */
  private final float[][] starts;

  private final int temperatures;
  private final long seed;
  private final int stage;

  /** What became of some chains. */
  public static final class Outcome implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int first;
    private final double[] logWeights;
    private final float[][] ends;

    private Outcome(int first, double[] logWeights, float[][] ends) {
      this.first = first;
      this.logWeights = logWeights;
      this.ends = ends;
    }
  }

  private Chains(
      int first, float[][] bases, float[][] starts, int temperatures, long seed, int stage) {
    this.first = first;
    this.bases = bases;
    this.starts = starts;
    this.temperatures = temperatures;
    this.seed = seed;
    this.stage = stage;
  }

  /** These chains in so many parts, in order; or in fewer, if there are fewer chains. */
  public List<Chains> split(int parts) {
    int count = Math.min(Refusal.within("Parts", parts, 1, Integer.MAX_VALUE), bases.length);
    return IntStream.range(0, count)
        .mapToObj(part -> range(edge(part, count), edge(part + 1, count)))
        .toList();
  }

  private int edge(int part, int parts) {
    return (int) ((long) bases.length * part / parts);
  }

  private Chains range(int from, int to) {
    float[][] own = starts.length == 0 ? starts : Arrays.copyOfRange(starts, from, to);
    return new Chains(
        first + from, Arrays.copyOfRange(bases, from, to), own, temperatures, seed, stage);
  }

  /** Runs them, on the model that is being evaluated. */
  public Outcome anneal(Dbm model, Engine engine, Listener listener) {
    Ais run = new Ais(model, bases, temperatures, seed, stage, listener, first);
    if (starts.length > 0) {
      return new Outcome(first, run.reverse(starts, engine), new float[0][]);
    }
    Ais.Forward forward = run.forward(engine);
    return new Outcome(first, forward.logWeights(), forward.ends());
  }

  /** Has each run annealed by a function, which gives the outcomes of its parts in order. */
  static Annealer annealer(Function<Chains, List<Outcome>> elsewhere) {
    return new Annealer() {
      @Override
      public Ais.Forward forward(Ais run) {
        return joined(run, new float[0][]);
      }

      @Override
      public double[] reverse(Ais run, float[][] starts) {
        return joined(run, starts).logWeights();
      }

      private Ais.Forward joined(Ais run, float[][] starts) {
        List<Outcome> parts =
            elsewhere.apply(
                new Chains(0, run.bases(), starts, run.temperatures(), run.seed(), run.stage()));
        requireWhole(parts, run.bases().length);
        return new Ais.Forward(
            parts.stream().flatMapToDouble(part -> Arrays.stream(part.logWeights)).toArray(),
            parts.stream().flatMap(part -> Arrays.stream(part.ends)).toArray(float[][]::new));
      }
    };
  }

  private static void requireWhole(List<Outcome> parts, int chains) {
    int next = 0;
    boolean ordered = true;
    for (Outcome part : parts) {
      ordered &= part.first == next;
      next += part.logWeights.length;
    }
    Refusal.unless(
        ordered && next == chains,
        "The outcomes are not those of all %d chains: give each part's once, in order.",
        chains);
  }
}
