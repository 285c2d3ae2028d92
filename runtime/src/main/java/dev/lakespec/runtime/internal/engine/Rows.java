package dev.lakespec.runtime.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A result. Values are JSON, the one form that every type and every output format has. */
public record Rows(List<String> columns, List<List<JsonNode>> values) {
  public static final Rows NONE = new Rows(List.of(), List.of());

  public boolean isEmpty() {
    return values.isEmpty();
  }
}
