package org.deepboltzmann.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.report.RunReport;
import org.deepboltzmann.report.SweepReport;
import org.jspecify.annotations.Nullable;

/** A sweep's ranking, as text and as JSON. */
record SweepOutput(Ranking ranking, Path out) {
  void print(Console console, ObjectNode result) {
    for (Ranking.Entry run : ranking.entries()) {
      String name = "\"" + run.candidate() + "\", seed " + run.seed() + ": ";
      run.warnings().forEach(warning -> console.warning(name + warning));
    }
    ranking.warnings().forEach(console::warning);
    Path page = out.resolve(RunReport.PAGE_NAME);
    ArrayNode runs = result.putArray("runs");
    ranking.entries().forEach(run -> put(run, runs.addObject()));
    ArrayNode candidates = result.putArray("candidates");
    for (Ranking.Spread spread : ranking.spreads()) {
      candidates
          .addObject()
          .put("flags", spread.candidate())
          .put("ranked", spread.trusted())
          .put("mean", spread.mean())
          .put("deviation", spread.deviation());
    }
    result.put("best", ranking.best().map(this::folder).orElse(null));
    result.put("report", page.toString());

    SweepReport report = new SweepReport(ranking);
    console.table(report.ranks());
    if (ranking.spreads().size() < ranking.entries().size()) {
      console.print("");
      console.table(report.spreads());
    }
    console.print("");
    report.encodings().forEach(line -> console.print("%s", line));
    for (Ranking.Entry run : ranking.winners()) {
      String scope =
          ranking.encodings().size() > 1 ? " of encoding " + ranking.encoding(run).orElse(0) : "";
      console.print("%-7s %s", "Best" + scope + ":", folder(run));
    }
    console.print("Report: %s", page);
  }

  private void put(Ranking.Entry run, ObjectNode object) {
    Ranking.Score score = run.score();
    object
        .put("folder", folder(run))
        .put("flags", run.candidate())
        .put("seed", run.seed())
        .put("log_prob", run.logProb())
        .put("log_prob_kind", score == null ? null : score.kind().label())
        .put("rows", score == null ? 0 : score.terms().rows())
        .put("rank", orNull(ranking.rank(run)))
        .put("encoding", orNull(ranking.encoding(run)))
        .put("failed", score == null)
        .putPOJO("warnings", run.warnings())
        .putPOJO("training_warnings", score == null ? List.of() : run.remarks());
  }

  private String folder(Ranking.Entry run) {
    return out.resolve(run.folder()).toString();
  }

  private static @Nullable Integer orNull(OptionalInt value) {
    return value.isPresent() ? value.getAsInt() : null;
  }
}
