package org.deepboltzmann.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Units;

/** An encoding as JSON. The names here belong to the file format, not to the Java classes. */
final class EncodingJson {
  private EncodingJson() {}

  static JsonNode write(Encoding encoding) {
    ArrayNode segments = Json.array();
    for (Units.Segment segment : encoding.units().segments()) {
      segments.addArray().add(segment.kind().name()).add(segment.start()).add(segment.end());
    }
    return segments;
  }

  static Encoding read(JsonNode json) {
    return Encoding.of(new Units(Json.list(json, "dbm.encoding", EncodingJson::segment)));
  }

  private static Units.Segment segment(JsonNode json, String name) {
    return new Units.Segment(
        Units.Kind.valueOf(Json.text(json.path(0), name)),
        Json.integer(json.path(1), name),
        Json.integer(json.path(2), name));
  }
}
