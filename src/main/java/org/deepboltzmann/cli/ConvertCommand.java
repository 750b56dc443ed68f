package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.store.ModelFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "A model from or to NumPy's .npz.")
final class ConvertCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "IN",
      description = "A model, a training folder, or a .npz file in our names or scikit-learn's.")
  Path in = Path.of("");

  @Parameters(index = "1", paramLabel = "OUT", description = ".safetensors or .npz.")
  Path out = Path.of("");

  @Mixin Outputs outputs = new Outputs();

  ConvertCommand(Console console) {
    super(console);
  }

  @Override
  int run() throws IOException {
    if (!Outputs.hasExtension(out, ".safetensors") && !Outputs.hasExtension(out, ".npz")) {
      throw new BadInputException(out + " is to be a model: end its name in .safetensors or .npz.");
    }
    outputs.model(in);
    outputs.checkFile(out);
    Dbm model = ModelFile.read(in);
    ModelFile.write(model, out);
    return result(
        new JsonObject().put("out", out.toString()).put("layers", model.sizes()),
        () -> console.print("Wrote a model with layers %s to %s.", model.sizes(), out));
  }
}
