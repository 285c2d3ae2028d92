package dev.lakespec.runtime.internal.engine.spark.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.lakespec.program.text.Json;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import org.apache.spark.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Formats a {@link Stored} value as text, for a STRING column, {@code _rescued_data} or a message.
 */
final class StoredJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private StoredJson() {}

  /** Formats a scalar value without quotes, and a nested value as JSON. */
  static String text(@Nullable Object value) {
    JsonNode json = of(value);
    return json.isTextual() ? json.asText() : Json.line(json);
  }

  /** Bytes are given in Base64, and times as in ISO 8601. */
  static JsonNode of(@Nullable Object value) {
    if (value == null) {
      return NullNode.getInstance();
    } else if (value instanceof Boolean truth) {
      return BooleanNode.valueOf(truth);
    } else if (value instanceof Number number) {
      String digits = ExactNumbers.text(number);
      return digits.matches("NaN|-?Infinity") ? TextNode.valueOf(digits) : raw(digits);
    } else if (value instanceof byte[] bytes) {
      return TextNode.valueOf(Base64.getEncoder().encodeToString(bytes));
    } else if (value instanceof LocalDateTime time) {
      return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    } else if (value instanceof LocalTime time) {
      return TextNode.valueOf(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    } else if (value instanceof Stored.Counted counted) {
      return of(counted.time());
    } else if (value instanceof Stored.Member member) {
      return of(member.value());
    } else if (value instanceof List<?> items) {
      ArrayNode array = NODES.arrayNode();
      items.forEach(item -> array.add(of(item)));
      return array;
    } else if (value instanceof Stored.Entries map) {
      return object(map.keys(), map.values());
    } else if (value instanceof Stored.Struct struct) {
      Variant variant = Variants.isVariant(struct) ? Variants.of(struct) : null;
      return variant != null
          ? raw(variant.toJson(ZoneOffset.UTC))
          : object(struct.names(), struct.values());
    }
    return TextNode.valueOf(value.toString());
  }

  private static JsonNode raw(String json) {
    return NODES.rawValueNode(new RawValue(json));
  }

  /**
   * Returns a JSON object. If a key is repeated, returns an array of pairs instead, because an
   * object would keep only one of the values.
   */
  private static JsonNode object(List<?> keys, List<?> values) {
    ObjectNode object = NODES.objectNode();
    ArrayNode pairs = NODES.arrayNode();
    for (int at = 0; at < keys.size(); at++) {
      JsonNode value = of(values.get(at));
      object.set(text(keys.get(at)), value);
      pairs.addArray().add(of(keys.get(at))).add(value);
    }
    return object.size() == keys.size() ? object : pairs;
  }
}
