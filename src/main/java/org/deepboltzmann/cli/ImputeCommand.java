package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.data.RowWriter;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.infer.Imputer;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Fill the missing cells; leave the others as they were.",
    footer = "%nBy default a gap takes its likeliest label, or its mean if it is a number.")
final class ImputeCommand extends ModelCommand {
  @Parameters(index = "1", paramLabel = "DATA", description = "The rows with gaps.")
  String dataFile = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = ".fasta, .vcf, " + ROWS)
  Path out = Path.of("");

  @Option(
      names = "--draws",
      paramLabel = "M",
      description = "Write each row M times in a row, with its gaps drawn at random.")
  @Nullable Integer draws;

  @Option(names = "--probabilities", description = "Write probabilities instead of labels.")
  boolean probabilities;

  @Option(names = "--row-by-row", description = ROW_BY_ROW)
  boolean rowByRow;

  @Override
  void run() throws IOException {
    if (draws != null && draws < 1) {
      throw new BadInputException("--draws must be 1 or more, not " + draws + ".");
    }
    if (draws != null && probabilities) {
      throw new BadInputException("--draws writes values and --probabilities does not: give one.");
    }
    Imputer imputer = new Imputer(draws == null ? 0 : draws, seed.value, console, rowByRow);
    Source source = outputs.data(dataFile);
    Dbm model = readModel();
    RowWriter.checkName(out);
    outputs.checkFile(out);
    Dataset data = reading.readOpenly(source, model.encoding(), console);
    int copies = Math.max(1, imputer.draws());
    try (Engine engine = engines.open(console);
        RowWriter rows =
            draws == null
                ? RowWriter.imputed(out, data, 1, probabilities)
                : RowWriter.drawn(out, data, draws, seed.value)) {
      imputer.stream(model, data.rows(), engine, block -> write(block, model.size(0), rows));
      rows.commit();
      long count = (long) copies * data.rows().count();
      result.put("out", out.toString()).put("rows", count).put("filled", data.missing());
      result.put("backend", engine.name());
      console.print(
          "Filled %s and wrote %s to %s.",
          Console.count(data.missing(), "missing cell"), Console.count(count, "row"), out);
    }
  }

  private static void write(Imputer.Block block, int width, RowWriter rows) {
    List<float[]> completions = block.draws().isEmpty() ? List.of(block.means()) : block.draws();
    for (int row = 0; row < block.rows(); row++) {
      for (float[] completion : completions) {
        rows.write(completion, row * width);
      }
    }
  }
}
