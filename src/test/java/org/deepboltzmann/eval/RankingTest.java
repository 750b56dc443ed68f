package org.deepboltzmann.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.deepboltzmann.eval.Ranking.Entry;
import org.junit.jupiter.api.Test;

class RankingTest {
  private static final Entry FAILED =
      new Entry("a", 9, "a/9", null, List.of("It diverged."), List.of());

  private static Entry run(String name, long seed, double figure, String terms, String... doubts) {
    Ranking.Score score =
        new Ranking.Score(
            figure, Likelihood.Kind.ESTIMATE, new Ranking.Terms(terms, 5, ""), List.of(doubts));
    return new Entry(name, seed, name + "/" + seed, score, List.of(), List.of());
  }

  @Test
  void aFigureWithAWarningNeitherWinsNorEntersAMean() {
    Entry flattering = run("a", 1, -1, "bits", "The two directions disagree.");
    Entry good = run("a", 2, -5, "bits");
    Entry poor = run("a", 3, -7, "bits");
    Ranking ranking = new Ranking(List.of(FAILED, flattering, poor, good));
    assertEquals(List.of(good, poor, flattering, FAILED), ranking.entries());
    assertEquals(Optional.of(good), ranking.best());
    assertEquals(OptionalInt.empty(), ranking.rank(flattering));
    assertEquals(-6, ranking.spreads().get(0).mean());
    assertEquals(Math.sqrt(2), ranking.spreads().get(0).deviation(), 1e-12);
    assertEquals(Optional.empty(), new Ranking(List.of(flattering, FAILED)).best());
  }

  @Test
  void aHigherFigureUnderAnotherEncodingIsNotAbove() {
    Entry binned = run("a", 1, -9, "bins");
    Entry gaussian = run("b", 1, -2, "gaussian");
    Entry doubted = run("a", 2, -1, "bins", "Few chains carry the weight.");
    Ranking ranking = new Ranking(List.of(doubted, binned, gaussian));
    assertEquals(List.of(binned, gaussian, doubted), ranking.entries());
    assertEquals(List.of(binned, gaussian), ranking.winners());
    assertEquals(Optional.empty(), ranking.best());
    assertTrue(ranking.warnings().get(0).contains("not compared"));
  }
}
