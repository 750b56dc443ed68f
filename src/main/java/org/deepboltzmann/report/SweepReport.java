package org.deepboltzmann.report;

import static org.deepboltzmann.report.Page.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.eval.Ranking.Entry;
import org.deepboltzmann.eval.Ranking.Point;
import org.deepboltzmann.eval.Ranking.Spread;
import org.deepboltzmann.report.Chart.Colour;
import org.deepboltzmann.report.Chart.Mark;

/** A sweep's page: its ranking, the spread over seeds, and the curves. */
public final class SweepReport {
  private static final String NONE = "-";

  private final Ranking ranking;
  private final boolean mixed;

  public SweepReport(Ranking ranking) {
    this.ranking = ranking;
    this.mixed = ranking.encodings().size() > 1;
  }

  /** The page, which links to each run's own if it is kept in the sweep's folder. */
  public String html(String title) {
    Map<String, Object> values = new HashMap<>(Map.of("title", title, "mixed", mixed));
    values.put("warnings", ranking.warnings());
    values.put("encodings", encodings());
    values.put("header", ranks().get(0));
    values.put("runs", ranking.entries().stream().map(this::row).toList());
    values.put("spreads", Page.table(spreads()));
    values.put(
        "groups",
        IntStream.rangeClosed(1, ranking.encodings().size()).mapToObj(this::group).toList());
    return Page.fill("sweep", values);
  }

  /** The ranking as a table, under a header. */
  public List<List<String>> ranks() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(cells("Encoding", "Rank", "Nats per row", "Kind", "Seed", "Candidate"));
    ranking.entries().forEach(run -> rows.add(cells(run)));
    return rows;
  }

  /** Each candidate's ranked figures over its seeds, as a table under a header. */
  public List<List<String>> spreads() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(cells("Encoding", "Mean", "Deviation", "Seeds", "Candidate"));
    for (Spread spread : ranking.spreads()) {
      rows.add(
          cells(
              text(ranking.encoding(spread.runs().get(0))),
              nats(spread.mean()),
              nats(spread.deviation()),
              spread.trusted() + " of " + spread.runs().size(),
              spread.candidate()));
    }
    return rows;
  }

  /** A sentence for each encoding, on what its figures are of. */
  public List<String> encodings() {
    List<String> lines = new ArrayList<>();
    for (Ranking.Terms terms : ranking.encodings()) {
      String name = mixed ? "Encoding " + (lines.size() + 1) + " is scored" : "Scored";
      lines.add(format("%s on %d unseen rows; columns: %s.", name, terms.rows(), terms.columns()));
    }
    return lines;
  }

  private List<String> cells(Entry run) {
    Ranking.Score score = run.score();
    return cells(
        text(ranking.encoding(run)),
        text(ranking.rank(run)),
        nats(run.logProb()),
        score == null ? "failed" : run.trusted() ? score.kind().label() : "in doubt",
        Long.toString(run.seed()),
        run.candidate());
  }

  /** The encoding is shown only if there are several. */
  private List<String> cells(String encoding, String... others) {
    return Stream.concat(Stream.of(encoding).filter(unused -> mixed), Stream.of(others)).toList();
  }

  private Map<String, Object> row(Entry run) {
    List<String> remarks =
        Stream.concat(run.warnings().stream(), run.remarks().stream()).distinct().toList();
    String link = run.score() == null ? "" : "./" + run.folder() + "/" + RunReport.PAGE_NAME;
    return Map.of("cells", cells(run), "link", link, "folder", run.folder(), "remarks", remarks);
  }

  /** The figures of one encoding, which share their axes. */
  private Map<String, Object> group(int encoding) {
    List<Spread> spreads =
        ranking.spreads().stream()
            .filter(spread -> ranking.encoding(spread.runs().get(0)).orElse(0) == encoding)
            .toList();
    List<Entry> runs = spreads.stream().flatMap(spread -> spread.runs().stream()).toList();
    Axis nats = Axis.covering(runs.stream().filter(Entry::trusted).mapToDouble(Entry::logProb));
    List<Point> points = runs.stream().flatMap(run -> run.curve().stream()).toList();
    Axis scores = Axis.covering(points.stream().mapToDouble(Point::score));
    List<Spread> ranked = spreads.stream().filter(spread -> spread.trusted() > 0).toList();
    return Map.of(
        "number",
        encoding,
        "strips",
        ranked.stream().map(spread -> strip(spread, nats)).toList(),
        "ticks",
        Ticks.NUMBERS.on(nats, 60).stream()
            .map(tick -> Map.of("at", percent(nats, tick.value()), "label", tick.label()))
            .toList(),
        "curves",
        spreads.stream()
            .filter(spread -> spread.runs().stream().anyMatch(run -> !run.curve().isEmpty()))
            .map(spread -> curves(spread, scores))
            .toList());
  }

  private static Map<String, Object> strip(Spread spread, Axis nats) {
    List<Map<String, String>> dots =
        spread.runs().stream()
            .filter(Entry::trusted)
            .map(
                run ->
                    Map.of(
                        "at",
                        percent(nats, run.logProb()),
                        "name",
                        format("Seed %d: %s", run.seed(), nats(run.logProb()))))
            .toList();
    return Map.of(
        "candidate", spread.candidate(), "mean", percent(nats, spread.mean()), "dots", dots);
  }

  private static Map<String, Object> curves(Spread spread, Axis scores) {
    List<List<Point>> curves = spread.runs().stream().map(Entry::curve).toList();
    Axis epochs = Axis.fromZero(curves.stream().flatMap(List::stream).mapToDouble(Point::epoch));
    Chart chart =
        new Chart("Epoch", "Nats per masked cell")
            .across(epochs, Ticks.WHOLE_NUMBERS)
            // A curve that is nearly flat should look so.
            .up(scores.widened(0.1 * Math.abs(scores.low())), Ticks.NUMBERS);
    // The best is drawn last, over the others.
    for (int i = curves.size() - 1; i >= 0; i--) {
      chart.add(
          Mark.LINE,
          i == 0 ? "Seed " + spread.runs().get(0).seed() : i == 1 ? "Other seeds" : "",
          i == 0 ? Colour.BLUE : Colour.GREY,
          curves.get(i).stream().map(Point::epoch).toList(),
          curves.get(i).stream().map(Point::score).toList());
    }
    return chart.figure(spread.candidate());
  }

  private static String percent(Axis axis, double value) {
    return format("%.1f%%", axis.pixel(value, 0, 100));
  }

  private static String nats(double value) {
    return Double.isNaN(value) ? NONE : Page.figure("%.4f", value);
  }

  private static String text(OptionalInt number) {
    return number.isPresent() ? Integer.toString(number.getAsInt()) : NONE;
  }
}
