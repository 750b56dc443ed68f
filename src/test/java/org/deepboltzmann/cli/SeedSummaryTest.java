package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.deepboltzmann.jobs.PaperTable;
import org.deepboltzmann.jobs.Reproduction;
import org.deepboltzmann.jobs.Reproduction.Bounds;
import org.deepboltzmann.jobs.Reproduction.Result;
import org.deepboltzmann.jobs.Reproduction.Settings;
import org.deepboltzmann.train.Recipe;
import org.junit.jupiter.api.Test;

class SeedSummaryTest {
  private static final PaperTable.Row ROW = PaperTable.MNIST.rows().get(0);

  @Test
  void eachStageHasItsOwnMeanRangeAndCountOfWarnings() {
    List<Reproduction> seeds =
        List.of(
            seed(bounds(-120, "a gap", "few chains"), bounds(-85)),
            seed(bounds(-111), bounds(-84)),
            seed(bounds(-114, "a gap"), bounds(-87.5)));
    SeedSummary summary = new SeedSummary(seeds);
    assertEquals(3, summary.warnings().size());
    assertEquals("2009-2, pretrained, seed 1: few chains", summary.warnings().get(1));
    List<List<String>> table = summary.table();
    assertEquals(
        List.of("pretrained", "3", "-115.00", "-120.00 to -111.00", "-114.32", "2"),
        table.get(1).subList(2, 8));
    assertEquals(
        List.of("fine-tuned", "3", "-85.50", "-87.50 to -84.00", "-84.62", "0"),
        table.get(2).subList(2, 8));
  }

  private static Bounds bounds(double test, String... warnings) {
    return new Bounds(0, test, test, test, 0, 0, List.of(warnings));
  }

  private static Reproduction seed(Bounds pretrained, Bounds fineTuned) {
    Settings settings = new Settings(PaperTable.MNIST, Recipe.DEFAULT, null, 1, 2, 1);
    Result result = new Result(ROW, pretrained, fineTuned, 0, "cpu");
    return new Reproduction(settings, "", List.of(), List.of(result));
  }
}
