package org.deepboltzmann.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.deepboltzmann.data.ColumnSummary;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.store.ModelFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "What a data file or a model holds, as it will be read.")
final class InspectCommand extends Subcommand {
  /** A file with more columns has each run of like ones on one line. */
  private static final int LISTED = 60;

  @Parameters(paramLabel = "FILE", description = "A data file, a model file or a training folder.")
  String name = "";

  @Mixin DataFlags reading = new DataFlags();

  @Override
  void run() throws IOException {
    Source source = Source.parse(name);
    if (source.member() == null && isModel(source.file())) {
      describe(ModelFile.read(source.file()));
      return;
    }
    try {
      describe(Dataset.read(List.of(source), reading.options(), console));
    } catch (BadInputException notData) {
      // A .npz file of several arrays is no one data set, but may be a model.
      if (source.member() != null || !Outputs.hasExtension(source.file(), ".npz")) {
        throw notData;
      }
      try {
        describe(ModelFile.read(source.file()));
      } catch (BadInputException notModel) {
        throw notData;
      }
    }
  }

  private void describe(Dataset data) {
    Encoding encoding = data.encoding();
    int modelled = encoding.modelled().size();
    result
        .put("rows", data.rows().count())
        .put("columns", modelled)
        .putPOJO("means", data.means())
        .put("missing", data.missing())
        .put("units", encoding.units().count())
        .put("header", encoding.header())
        .putPOJO("shape", encoding.shape());
    putColumns(encoding);
    console.print("Rows           %d", data.rows().count());
    console.print("Columns        %d modelled, of %d", modelled, data.columns().size());
    console.print("Missing cells  %d", data.missing());
    console.print("");
    console.table(columnTable(data.columns()));
  }

  /** A safetensors file starts with its header's length in 64 bits, and then a brace. */
  private static boolean isModel(Path file) throws IOException {
    if (Files.isDirectory(file) || Outputs.hasExtension(file, ".safetensors")) {
      return true;
    }
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      ByteBuffer start = ByteBuffer.wrap(in.readNBytes(9)).order(ByteOrder.LITTLE_ENDIAN);
      return start.limit() == 9 && start.getInt(4) == 0 && start.get(8) == '{';
    }
  }

  private void describe(Dbm model) {
    long parameters = 0;
    for (int l = 0; l <= model.depth(); l++) {
      parameters += model.size(l) * (l == 0 ? 1 : model.size(l - 1) + 1L);
    }
    String layers = model.sizes().stream().map(String::valueOf).collect(Collectors.joining("-"));
    List<List<String>> facts = new ArrayList<>();
    facts.add(List.of("Layers", layers));
    facts.add(line("Parameters", "%d", parameters));
    facts.add(line("Kept chains", "%d", model.chainCount()));
    model
        .predictor()
        .ifPresent(
            predictor -> {
              String target = predictor.target().column().name();
              facts.add(List.of("Predicts", target));
              result.put("target", target);
            });
    model.provenance().forEach((key, value) -> facts.add(List.of(key, value)));
    facts.removeIf(fact -> fact.contains("not set"));
    result
        .putPOJO("layers", model.sizes())
        .put("parameters", parameters)
        .put("chains", model.chainCount())
        .put("columns", model.encoding().modelled().size());
    putColumns(model.encoding());
    result.putPOJO("provenance", model.provenance());
    List<ColumnSummary> summaries =
        model.encoding().columns().stream().map(c -> new ColumnSummary(c, null, 0)).toList();
    console.table(facts);
    console.print("");
    console.table(
        columnTable(summaries).stream().map(r -> List.of(r.get(0), r.get(1), r.get(4))).toList());
  }

  private static List<List<String>> columnTable(List<ColumnSummary> columns) {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Column", "Name", "Mean", "Missing", "Read as"));
    int start = 0;
    for (int end = 1; end <= columns.size(); end++) {
      if (end == columns.size()
          || columns.size() <= LISTED
          || !alike(columns.get(start), columns.get(end))) {
        table.add(row(columns, start, end));
        start = end;
      }
    }
    return table;
  }

  private static boolean alike(ColumnSummary a, ColumnSummary b) {
    return family(a).equals(family(b));
  }

  /** The description, less what sets one column of numbers apart from the next. */
  private static String family(ColumnSummary summary) {
    Column column = summary.column();
    if (column.kind() == Column.Kind.GAUSSIAN) {
      return "Gaussian";
    }
    return column.bins() != null && column.time() == null
        ? "numeric in bins"
        : summary.description();
  }

  private static List<String> row(List<ColumnSummary> columns, int start, int end) {
    List<ColumnSummary> run = columns.subList(start, end);
    ColumnSummary first = run.get(0);
    DoubleSummaryStatistics means =
        run.stream()
            .map(ColumnSummary::mean)
            .filter(Objects::nonNull)
            .mapToDouble(m -> m)
            .summaryStatistics();
    return List.of(
        span(Integer.toString(start + 1), Integer.toString(end)),
        span(first.column().name(), run.get(run.size() - 1).column().name()),
        means.getCount() == 0 ? "" : span(number(means.getMin()), number(means.getMax())),
        Long.toString(run.stream().mapToLong(ColumnSummary::missing).sum()),
        run.size() > 1 ? family(first) : first.description());
  }

  private static String span(String from, String to) {
    return from.equals(to) ? from : from + " to " + to;
  }

  private static String number(double value) {
    BigDecimal rounded = new BigDecimal(value, new MathContext(5)).stripTrailingZeros();
    return Math.abs(rounded.scale()) > 9 ? rounded.toString() : rounded.toPlainString();
  }

  private void putColumns(Encoding encoding) {
    ArrayNode columns = result.putArray("encoding");
    for (Column column : encoding.columns()) {
      ObjectNode object = columns.addObject().put("name", column.name());
      object.put("kind", column.kind().name().toLowerCase(Locale.ROOT));
      object.putPOJO("labels", column.labels());
    }
  }
}
