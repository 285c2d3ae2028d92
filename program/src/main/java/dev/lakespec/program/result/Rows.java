package dev.lakespec.program.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The result of a query. The values are JSON, because JSON can represent every SQL type and can be
 * converted to every output format.
 */
public record Rows(List<String> columns, List<List<JsonNode>> values) {
  public static final Rows NONE = new Rows(List.of(), List.of());

  /** The first two columns, as keys and values. A key that repeats has its last value. */
  public Map<String, String> pairs() {
    Map<String, String> pairs = new HashMap<>();
    values.forEach(row -> pairs.put(row.get(0).asText(), row.get(1).asText("")));
    return pairs;
  }

  /** Each row as a JSON object. */
  @Unstable
  public ArrayNode objects() {
    ArrayNode objects = Json.object().arrayNode();
    values.forEach(row -> objects.add(objectOf(columns, row)));
    return objects;
  }

  /**
   * One row as a JSON object. A repeated column name gets trailing underscores, so that no value is
   * lost.
   */
  @Unstable
  public static ObjectNode objectOf(List<String> columns, List<JsonNode> row) {
    ObjectNode object = Json.object();
    for (int at = 0; at < columns.size(); at++) {
      String name = columns.get(at);
      while (object.has(name)) {
        name += "_";
      }
      object.set(name, row.get(at));
    }
    return object;
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  /**
   * The same rows with a placeholder for each value of the {@code hidden} columns, which are named
   * in lower case. A NULL stays visible.
   */
  public Rows hiding(List<String> hidden) {
    return new Rows(
        columns,
        values.stream()
            .map(
                row ->
                    IntStream.range(0, row.size())
                        .mapToObj(
                            at ->
                                hidden.contains(Name.key(columns.get(at))) && !row.get(at).isNull()
                                    ? TextNode.valueOf(Display.HIDDEN)
                                    : row.get(at))
                        .toList())
            .toList());
  }
}
