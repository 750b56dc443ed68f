package org.deepboltzmann.internal.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.jobs.Conformance.Difference;

/**
 * Checks every operation of an engine against the reference, on prime and non-square shapes, a
 * single row and extreme weights.
 *
 * <p>Samples must be identical. Rounding may flip a unit whose draw lies very near its probability,
 * so each case runs under the first seed for which the reference shows that no draw does.
 */
public final class Suite {
  private static final double NUDGE = 5e-5;
  private static final long FIRST_SEED = 0x0123_4567_89AB_CDEFL;

  /** The reference's result for each case, which the doctor wants for up to four engines. */
  private static final Map<String, Trial> EXPECTED = new ConcurrentHashMap<>();

  private Suite() {}

  /** Calls that give the same results on every engine. */
  record Case(String name, double tolerance, Consumer<Trial> body) {}

  /** One difference for each case. */
  public static List<Difference> check(Engine engine) {
    List<Case> cases = new ArrayList<>(LayerCases.all());
    cases.addAll(ChainCases.all());
    cases.addAll(GradientCases.all());
    cases.addAll(CellCases.all());
    cases.addAll(RowCases.all());
    return cases.stream().map(each -> compare(each, engine)).toList();
  }

  private static Difference compare(Case check, Engine engine) {
    Trial expected = EXPECTED.computeIfAbsent(check.name(), name -> expected(check));
    double largest = run(check, engine, expected.seed(), 0).differenceFrom(expected);
    return new Difference(check.name(), largest, check.tolerance());
  }

  private static Trial expected(Case check) {
    try (Engine reference = Engines.open("reference")) {
      Trial first = run(check, reference, FIRST_SEED, 0);
      long seed = FIRST_SEED;
      while (!first.samples().isEmpty() && nearlyFlips(check, reference, seed)) {
        seed++;
      }
      return seed == FIRST_SEED ? first : run(check, reference, seed, 0);
    }
  }

  private static boolean nearlyFlips(Case check, Engine reference, long seed) {
    return !run(check, reference, seed, NUDGE).drewTheSameAs(run(check, reference, seed, -NUDGE));
  }

  private static Trial run(Case check, Engine engine, long seed, double nudge) {
    try (Scope scope = new Scope(engine)) {
      Trial trial = new Trial(scope, seed, nudge);
      check.body().accept(trial);
      return trial;
    }
  }
}
