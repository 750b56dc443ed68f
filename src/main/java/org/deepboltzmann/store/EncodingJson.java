package org.deepboltzmann.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.model.Bins;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.TimeSpelling;

/** An encoding as JSON. The keys here, and the names of the kinds, belong to the file format. */
final class EncodingJson {
  private EncodingJson() {}

  static JsonNode write(Encoding encoding) {
    ObjectNode json = Json.object();
    json.put("header", encoding.header()).put("thresholded", encoding.thresholded());
    encoding.shape().forEach(json.putArray("shape")::add);
    if (!encoding.missing().isEmpty()) {
      encoding.missing().forEach(json.putArray("missing")::add);
    }
    ArrayNode columns = json.putArray("columns");
    encoding.columns().forEach(column -> columns.add(write(column)));
    return json;
  }

  static Encoding read(Json json) {
    return Encoding.of(
            json.get("columns").list(EncodingJson::column),
            json.get("header").flag(),
            json.get("shape").list(Json::integer),
            json.get("thresholded").flag())
        .withMissing(json.optional("missing", list -> list.list(Json::text)).orElse(List.of()));
  }

  static JsonNode write(Column column) {
    ObjectNode json = Json.object().put("name", column.name()).put("kind", name(column.kind()));
    if (!column.labels().isEmpty()) {
      column.labels().forEach(json.putArray("labels")::add);
    }
    if (Double.compare(column.mean(), 0) != 0) {
      json.put("mean", column.mean());
    }
    if (column.scale() != 1) {
      json.put("scale", column.scale());
    }
    Column.Range range = column.range();
    if (range != null) {
      json.putObject("range")
          .put("low", range.low())
          .put("high", range.high())
          .put("decimals", range.decimals());
    }
    Bins bins = column.bins();
    if (bins != null) {
      ArrayNode list = json.putArray("bins");
      bins.bins().forEach(bin -> write(bin, list.addObject()));
    }
    TimeSpelling time = column.time();
    if (time != null) {
      json.putObject("time")
          .put("pattern", time.pattern())
          .put("unit", name(time.unit()))
          .put("letters", name(time.letters()))
          .put("offset", time.offset());
    }
    return json;
  }

  private static void write(Bins.Bin bin, ObjectNode json) {
    ArrayNode pieces = json.put("mean", bin.mean()).putArray("pieces");
    bin.pieces()
        .forEach(p -> pieces.addArray().add(p.low()).add(p.high()).add(p.step()).add(p.share()));
  }

  private static Bins.Bin bin(Json json) {
    return new Bins.Bin(json.get("mean").number(), json.get("pieces").list(EncodingJson::piece));
  }

  private static Bins.Piece piece(Json json) {
    List<Double> parts = json.list(Json::number);
    json.require(parts.size() == 4, "a low, a high, a step and a share");
    return new Bins.Piece(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  private static TimeSpelling time(Json json) {
    return new TimeSpelling(
        json.get("pattern").text(),
        json.get("unit").oneOf(TimeSpelling.Unit.values(), EncodingJson::name),
        json.get("letters").oneOf(TimeSpelling.Letters.values(), EncodingJson::name),
        json.get("offset").integer());
  }

  static Column column(Json json) {
    TimeSpelling time = json.optional("time", EncodingJson::time).orElse(null);
    return new Column(
        json.get("name").text(),
        json.get("kind").oneOf(Column.Kind.values(), EncodingJson::name),
        json.optional("labels", labels -> labels.list(Json::text)).orElse(List.of()),
        json.optional("mean", Json::number).orElse(0.0),
        json.optional("scale", Json::number).orElse(1.0),
        json.optional("range", EncodingJson::range).orElse(null),
        json.optional("bins", bins -> new Bins(bins.list(EncodingJson::bin), time)).orElse(null));
  }

  private static Column.Range range(Json json) {
    return new Column.Range(
        json.get("low").number(), json.get("high").number(), json.get("decimals").integer());
  }

  private static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
