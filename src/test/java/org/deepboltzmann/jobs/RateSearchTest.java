package org.deepboltzmann.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.deepboltzmann.jobs.RateSearch.Trial;
import org.deepboltzmann.jobs.Reproduction.Bounds;
import org.junit.jupiter.api.Test;

class RateSearchTest {
  @Test
  void aFigureInDoubtWinsOnlyIfAllOfItsRowsAre() {
    List<Trial> trials =
        List.of(
            trial("2009-2", 0.5, -110),
            trial("2009-2", 1, -100, "doubt"),
            trial("2009-2", 2, -120),
            trial("2012-2", 0.5, -130, "doubt"),
            trial("2012-2", 1, -125, "doubt"),
            trial("2012-2", 2, -140, "doubt"));
    assertEquals(Map.of("2009-2", 0.5, "2012-2", 1.0), new RateSearch(trials).best());
  }

  private static Trial trial(String row, double scale, double heldOut, String... warnings) {
    return new Trial(row, scale, new Bounds(-heldOut, heldOut, 0, null, 0, 0, List.of(warnings)));
  }
}
