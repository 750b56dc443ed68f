package org.deepboltzmann.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.jobs.PaperTable;
import org.deepboltzmann.jobs.Reproduction;
import org.deepboltzmann.jobs.Reproduction.Bounds;
import org.deepboltzmann.jobs.Reproduction.Result;
import org.jspecify.annotations.Nullable;

/** The test bounds of one of the paper's tables, as means and ranges over seeds. */
final class SeedSummary {
  private static final List<String> HEADER =
      List.of("Row", "Shares", "Stage", "Seeds", "Mean", "Range", "Paper", "In doubt");

  private record Cell(PaperTable.Row row, String stage, @Nullable Double paper) {}

  private final Map<Cell, List<Bounds>> cells = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();

  SeedSummary(List<Reproduction> seeds) {
    for (Reproduction seed : seeds) {
      long number = seed.settings().seed();
      for (Result ours : seed.results()) {
        PaperTable.Row row = ours.paper();
        Bounds pretrained = ours.pretrained();
        if (pretrained != null) {
          add(new Cell(row, "pretrained", row.pretrainedTest()), number, pretrained);
        }
        add(new Cell(row, lastStage(ours), row.fineTunedTest()), number, ours.fineTuned());
      }
    }
  }

  /** A belief network has only one stage. */
  static String lastStage(Result result) {
    return result.pretrained() == null ? "trained" : "fine-tuned";
  }

  List<String> warnings() {
    return warnings;
  }

  List<List<String>> table() {
    List<List<String>> table = new ArrayList<>(List.of(HEADER));
    cells.forEach(
        (cell, bounds) -> {
          DoubleSummaryStatistics tests = tests(bounds);
          table.add(
              List.of(
                  cell.row().name(),
                  cell.row().shares(),
                  cell.stage(),
                  String.valueOf(bounds.size()),
                  nats(tests.getAverage()),
                  nats(tests.getMin()) + " to " + nats(tests.getMax()),
                  nats(cell.paper()),
                  String.valueOf(warned(bounds))));
        });
    return table;
  }

  void addTo(ArrayNode json) {
    cells.forEach(
        (cell, bounds) -> {
          DoubleSummaryStatistics tests = tests(bounds);
          json.addObject()
              .put("row", cell.row().name())
              .put("stage", cell.stage())
              .put("seeds", bounds.size())
              .put("mean", tests.getAverage())
              .put("lowest", tests.getMin())
              .put("highest", tests.getMax())
              .put("warned", warned(bounds));
        });
  }

  static String nats(@Nullable Double value) {
    return value == null ? "?" : Console.format("%.2f", value);
  }

  private void add(Cell cell, long seed, Bounds bounds) {
    String where = cell.row().name() + ", " + cell.stage() + ", seed " + seed + ": ";
    bounds.warnings().forEach(warning -> warnings.add(where + warning));
    cells.computeIfAbsent(cell, unused -> new ArrayList<>()).add(bounds);
  }

  private static DoubleSummaryStatistics tests(List<Bounds> bounds) {
    return bounds.stream().mapToDouble(Bounds::test).summaryStatistics();
  }

  private static long warned(List<Bounds> bounds) {
    return bounds.stream().filter(each -> !each.warnings().isEmpty()).count();
  }
}
