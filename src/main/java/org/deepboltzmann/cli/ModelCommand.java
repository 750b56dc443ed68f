package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.deepboltzmann.data.RowWriter;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.store.ModelFile;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that runs a trained model on an engine. */
abstract class ModelCommand extends Subcommand {
  static final String ROWS = ".csv, .tsv, .txt, .parquet or .npy.";
  static final String ROW_BY_ROW =
      "Let no row's result depend on its position or on other rows, as on Spark.";

  @Parameters(index = "0", paramLabel = "MODEL", description = "A model file or a training folder.")
  Path modelFile = Path.of("");

  @Mixin DataFlags reading = new DataFlags();
  @Mixin EngineFlags engines = new EngineFlags();
  @Mixin SeedFlag seed = new SeedFlag();
  @Mixin Outputs outputs = new Outputs();

  final Dbm readModel() throws IOException {
    return ModelFile.read(outputs.model(modelFile));
  }

  /** Writes a row-major block. */
  static void writeAll(float[] block, int width, RowWriter rows) {
    for (int offset = 0; offset < block.length; offset += width) {
      rows.write(block, offset);
    }
  }
}
