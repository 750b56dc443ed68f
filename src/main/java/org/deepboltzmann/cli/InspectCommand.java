package org.deepboltzmann.cli;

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
import java.util.Optional;
import java.util.stream.Collectors;
import org.deepboltzmann.data.ColumnSummary;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Dbm;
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

  InspectCommand(Console console) {
    super(console);
  }

  @Override
  int run() throws IOException {
    Source source = Source.parse(name);
    if (source.member() == null && isModel(source.file())) {
      return describe(ModelFile.read(source.file()));
    }
    try {
      return describe(Dataset.read(List.of(source), reading.options(), console));
    } catch (BadInputException notData) {
      // A .npz file of several arrays is no one data set, but may be a model.
      return describe(asModel(source).orElseThrow(() -> notData));
    }
  }

  private static Optional<Dbm> asModel(Source source) {
    try {
      boolean possible = source.member() == null && Outputs.hasExtension(source.file(), ".npz");
      return possible ? Optional.of(ModelFile.read(source.file())) : Optional.empty();
    } catch (BadInputException notModel) {
      return Optional.empty();
    }
  }

  private int describe(Dataset data) {
    JsonObject object =
        new JsonObject()
            .put("rows", data.rows().count())
            .put("columns", data.encoding().modelled().size())
            .put("means", data.means())
            .put("missing", data.missing())
            .put("units", data.encoding().units().count())
            .put("header", data.encoding().header())
            .put("shape", data.encoding().shape())
            .put("encoding", json(data.encoding().columns()));
    return result(object, () -> print(data));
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

  private void print(Dataset data) {
    console.table(
        List.of(
            line("Rows", "%d", data.rows().count()),
            line(
                "Columns",
                "%d modelled, of %d",
                data.encoding().modelled().size(),
                data.columns().size()),
            line("Missing cells", "%d", data.missing())));
    console.print("");
    console.table(columnTable(data.columns()));
  }

  private int describe(Dbm model) {
    long parameters = 0;
    for (int l = 0; l <= model.depth(); l++) {
      parameters += model.size(l) * (l == 0 ? 1 : model.size(l - 1) + 1L);
    }
    List<Column> columns = model.encoding().columns();
    List<List<String>> facts = new ArrayList<>();
    facts.add(
        line(
            "Layers",
            "%s",
            model.sizes().stream().map(String::valueOf).collect(Collectors.joining("-"))));
    facts.add(line("Parameters", "%d", parameters));
    facts.add(line("Kept chains", "%d", model.chainCount()));
    model.provenance().forEach((key, value) -> facts.add(List.of(key, value)));
    facts.removeIf(fact -> fact.contains("not set"));
    JsonObject object =
        new JsonObject()
            .put("layers", model.sizes())
            .put("parameters", parameters)
            .put("chains", model.chainCount())
            .put("columns", model.encoding().modelled().size())
            .put("encoding", json(columns))
            .put("provenance", model.provenance());
    List<ColumnSummary> summaries =
        columns.stream().map(c -> new ColumnSummary(c, null, 0)).toList();
    return result(
        object,
        () -> {
          console.table(facts);
          console.print("");
          console.table(
              columnTable(summaries).stream()
                  .map(row -> List.of(row.get(0), row.get(1), row.get(4)))
                  .toList());
        });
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
    boolean numbers = a.column().kind() == Column.Kind.GAUSSIAN;
    return numbers
        ? b.column().kind() == Column.Kind.GAUSSIAN
        : a.description().equals(b.description());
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
    boolean deviations = run.size() > 1 && first.column().kind() == Column.Kind.GAUSSIAN;
    return List.of(
        span(Integer.toString(start + 1), Integer.toString(end)),
        span(first.column().name(), run.get(run.size() - 1).column().name()),
        means.getCount() == 0 ? "" : span(number(means.getMin()), number(means.getMax())),
        Long.toString(run.stream().mapToLong(ColumnSummary::missing).sum()),
        deviations ? "Gaussian" : first.description());
  }

  private static String span(String from, String to) {
    return from.equals(to) ? from : from + " to " + to;
  }

  private static String number(double value) {
    BigDecimal rounded = new BigDecimal(value, new MathContext(5)).stripTrailingZeros();
    return Math.abs(rounded.scale()) > 9 ? rounded.toString() : rounded.toPlainString();
  }

  private static List<JsonObject> json(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                new JsonObject()
                    .put("name", column.name())
                    .put("kind", column.kind().name().toLowerCase(Locale.ROOT))
                    .put("labels", column.labels()))
        .toList();
  }
}
