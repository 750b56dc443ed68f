package org.deepboltzmann.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints: ASCII, on one line, with null for NaN and Infinity. */
final class JsonObject {
  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  /** The value may be a number, boolean, list, map or object; anything else becomes a string. */
  JsonObject put(String key, @Nullable Object value) {
    members.put(key, value);
    return this;
  }

  @Override
  public String toString() {
    StringWriter text = new StringWriter();
    // The streaming API starts several times faster than an ObjectMapper.
    JsonFactory factory = JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    try (JsonGenerator json = factory.createGenerator(text)) {
      write(json, members);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null || (value instanceof Number n && !Double.isFinite(n.doubleValue()))) {
      json.writeNull();
    } else if (value instanceof Number || value instanceof Boolean) {
      json.writeRawValue(value.toString());
    } else if (value instanceof OptionalDouble optional) {
      write(json, optional.orElse(Double.NaN));
    } else if (value instanceof JsonObject object) {
      write(json, object.members);
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : map.entrySet()) {
        json.writeFieldName(String.valueOf(member.getKey()));
        write(json, member.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Collection<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(json, item);
      }
      json.writeEndArray();
    } else {
      json.writeString(value.toString());
    }
  }
}
