package org.deepboltzmann.store;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.deepboltzmann.internal.columns.Codes;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.internal.tensors.MemberTensors;
import org.deepboltzmann.internal.tensors.ModelTensors;
import org.deepboltzmann.internal.tensors.Tensor;
import org.deepboltzmann.internal.tensors.TensorFile;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Gaps;
import org.deepboltzmann.model.Predictor;

/** Which tensors and which metadata a model becomes, in any container. */
final class ModelLayout {
  private static final String VERSION_KEY = "dbm.model_version";

  private static final String ENCODING_KEY = "dbm.encoding";
  private static final String UP_FACTORS_KEY = "dbm.up_factors";
  private static final String GAPS_KEY = "dbm.gaps";
  private static final String PREDICTOR_KEY = "dbm.predictor";
  private static final String MEMBERS = "predictor.";
  private static final String PROVENANCE_KEY = "dbm.provenance";

  private ModelLayout() {}

  static TensorFile toTensors(Dbm model) {
    Map<String, String> metadata =
        new HashMap<>(
            Map.of(
                VERSION_KEY,
                model.predictor().isPresent() ? "2" : version(model.encoding()),
                ENCODING_KEY,
                EncodingJson.write(model.encoding()).toString(),
                UP_FACTORS_KEY,
                Json.tree(model.upFactors()).toString(),
                PROVENANCE_KEY,
                Json.tree(model.provenance()).toString()));
    if (!model.gaps().rules().isEmpty()) {
      metadata.put(GAPS_KEY, GapsJson.write(model.gaps()).toString());
    }
    Map<String, Tensor> tensors = ModelTensors.of(model, "");
    model
        .predictor()
        .ifPresent(
            predictor -> {
              metadata.put(PREDICTOR_KEY, PredictorJson.write(predictor).toString());
              tensors.putAll(MemberTensors.of(predictor.members(), MEMBERS));
            });
    return new TensorFile(metadata, tensors);
  }

  /** The first version whose readers take later files as the model means them. */
  private static String version(Encoding encoding) {
    return encoding.missing().isEmpty()
            && encoding.columns().stream().noneMatch(c -> c.bins() != null || Codes.areIn(c))
        ? "1"
        : "2";
  }

  /** The model in these contents; {@code source} only names them in messages. */
  static Dbm fromTensors(TensorFile contents, Path source) {
    contents.requireVersion(VERSION_KEY, source, "1", "2");
    try {
      Optional<Encoding> encoding = contents.json(ENCODING_KEY).map(EncodingJson::read);
      Dbm bare =
          new ModelTensors(contents.tensors(), "")
              .model(visible -> encoding.orElseGet(() -> Encoding.binary(visible)));
      Optional<List<Double>> factors = contents.json(UP_FACTORS_KEY).map(f -> f.list(Json::number));
      IntFunction<List<Predictor.Member>> members =
          count -> MemberTensors.read(contents.tensors(), MEMBERS, count, bare.depth());
      return factors
          .map(bare::withUpFactors)
          .orElse(bare)
          .withGaps(contents.json(GAPS_KEY).map(GapsJson::read).orElse(Gaps.NONE))
          .withPredictor(
              contents
                  .json(PREDICTOR_KEY)
                  .map(json -> PredictorJson.read(json, members))
                  .orElse(null))
          .withProvenance(contents.json(PROVENANCE_KEY).map(Json::texts).orElse(Map.of()));
    } catch (IllegalArgumentException e) {
      throw new BadInputException(source + " is not a valid model: " + oneLine(e), e);
    }
  }

  /** A record's complaint may quote any text from the file. */
  private static String oneLine(IllegalArgumentException e) {
    String message = "%.300s".formatted(e.getMessage()).replaceAll("\\p{C}", "?");
    return message.endsWith(".") ? message : message + ".";
  }
}
