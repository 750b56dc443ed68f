package org.deepboltzmann.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.RowWriter;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.eval.Partition;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Mode;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "log Z and the mean log-probability of the rows.")
final class EvalCommand extends ModelCommand {
  private static final String UNNORMALISED = "log_prob_unnormalised";
  private static final double SKEWED = 0.1;

  @Parameters(index = "1", paramLabel = "DATA", description = "The rows to score.")
  String dataFile = "";

  @Option(names = "--exact", description = "Enumerate, which only a small model allows.")
  boolean exact;

  @Option(
      names = "--temperatures",
      paramLabel = "N",
      description = "AIS's steps (default: 20000, or fewer where they are enough).")
  @Nullable Integer temperatures;

  @Option(
      names = "--chains",
      paramLabel = "N",
      description = "AIS's chains, over all modes" + DEFAULT)
  int chains = Evaluator.defaults().chains();

  @Option(
      names = "--no-reverse",
      description = "Skip annealing backwards, which is what shows a wrong estimate.")
  boolean noReverse;

  @Option(
      names = "--unnormalised",
      description = "Leave out log Z, and so AIS. The scores still rank rows.")
  boolean unnormalised;

  @Option(names = "--per-row", paramLabel = "FILE", description = "Write each row's score.")
  @Nullable Path perRow;

  @Option(names = "--row-by-row", description = ROW_BY_ROW)
  boolean rowByRow;

  @Override
  void run() throws IOException {
    Evaluator length =
        temperatures == null
            ? Evaluator.defaults()
            : Evaluator.defaults().temperatures(temperatures);
    Evaluator evaluator =
        length.chains(chains).reverse(!noReverse).exact(exact).seed(seed.value).listener(console);
    Source source = outputs.data(dataFile);
    Dbm model = readModel();
    if (perRow != null) {
      outputs.checkRows(perRow);
    }
    Dataset data = reading.read(source, model.encoding(), console);
    data.requireComplete();
    Rows rows = rowByRow ? evaluator.drawnRowByRow(model, data.rows()) : data.rows();
    try (Engine engine = engines.open(console)) {
      // The figures come first, so that a failure to write the file does not lose them.
      double[] scores =
          unnormalised
              ? rank(evaluator.unnormalised(model, rows, engine))
              : report(evaluator.evaluate(model, rows, engine));
      result.put("backend", engine.name());
      if (perRow != null) {
        try (RowWriter out =
            RowWriter.perRow(perRow, data, List.of(unnormalised ? UNNORMALISED : "log_prob"))) {
          Arrays.stream(scores).forEach(out::write);
          out.commit();
        }
      }
    }
  }

  private double[] rank(double[] scores) {
    double mean = Arrays.stream(scores).average().orElseThrow();
    result.put(UNNORMALISED, mean).put("rows", scores.length);
    console.table(
        List.of(
            line("Unnormalised score", "%.4f nats per row (only differences have meaning)", mean),
            line("Rows", "%d", scores.length)));
    return scores;
  }

  private double[] report(Likelihood likelihood) {
    likelihood.warnings().forEach(console::warning);
    put(likelihood, result);
    console.table(text(likelihood));
    List<Mode> modes = likelihood.modes();
    double skew =
        modes.stream()
            .filter(m -> m.share() * m.weight() > 0)
            .mapToDouble(m -> m.share() * Math.log(m.share() / m.weight()))
            .sum();
    // By chance alone, n rows in k modes are skewed by about (k − 1) / 2n.
    if (skew > SKEWED + modes.size() / (double) likelihood.rows()) {
      console.note(
          Console.format(
              "The modes' weights are skewed against these rows' shares, which costs %.1f nats a"
                  + " row.",
              skew));
    }
    return likelihood.perRow();
  }

  static ObjectNode put(Likelihood likelihood, ObjectNode object) {
    Partition z = likelihood.partition();
    object.put("log_z", z.logZ());
    object.put("log_z_low", z.low().orElse(Double.NaN)).put("log_z_high", z.high());
    z.reverse().ifPresent(reverse -> object.put("log_z_reverse", reverse));
    likelihood.logProbTight().ifPresent(tight -> object.put("log_prob_tight", tight));
    put(likelihood.modes(), object);
    return object
        .put("effective_chains", z.effectiveChains())
        .put("log_prob", likelihood.logProb())
        .put("log_prob_kind", likelihood.kind().label())
        .put("rows", likelihood.rows());
  }

  static void put(List<Mode> modes, ObjectNode object) {
    ArrayNode list = object.putArray("modes");
    modes.forEach(mode -> list.addObject().put("share", mode.share()).put("weight", mode.weight()));
  }

  private List<List<String>> text(Likelihood likelihood) {
    Partition z = likelihood.partition();
    boolean bound = likelihood.kind() == Likelihood.Kind.LOWER_BOUND;
    String kind = bound ? "lower bound, by mean field" : likelihood.kind().label();
    List<List<String>> lines = new ArrayList<>();
    lines.add(line("Log-probability", "%.4f nats per row (%s)", likelihood.logProb(), kind));
    if (bound) {
      lines.add(
          line(
              "Tighter estimate",
              "%.4f nats per row (by importance sampling)",
              likelihood.logProbTight().orElseThrow()));
    }
    lines.add(line("Rows", "%d", likelihood.rows()));
    if (exact) {
      lines.add(line("log Z", "%.4f (exact)", z.logZ()));
      return lines;
    }
    String low = z.low().isPresent() ? Console.format("%.2f", z.low().getAsDouble()) : "undefined";
    lines.add(
        z.high() == z.logZ() && temperatures == null
            ? line("log Z", "%.4f (exact)", z.logZ())
            : line("log Z", "%.2f (3 standard errors: %s to %.2f)", z.logZ(), low, z.high()));
    z.reverse().ifPresent(reverse -> lines.add(line("log Z, backwards", "%.2f", reverse)));
    lines.add(line("Effective chains", "%.1f of %d", z.effectiveChains(), chains));
    List<Mode> modes = likelihood.modes();
    for (int i = 0; modes.size() > 1 && i < modes.size(); i++) {
      lines.add(
          line(
              "Mode " + (i + 1),
              "%5.1f%% of the rows, weight %.3g",
              100 * modes.get(i).share(),
              modes.get(i).weight()));
    }
    return lines;
  }
}
