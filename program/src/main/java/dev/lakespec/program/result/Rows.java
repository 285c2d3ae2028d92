package dev.lakespec.program.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Display;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A result. Values are JSON, the one form that every type and every output format has. */
public record Rows(List<String> columns, List<List<JsonNode>> values) {
  public static final Rows NONE = new Rows(List.of(), List.of());

  /** The first two columns, as keys and values. A key that repeats has its last value. */
  public Map<String, String> pairs() {
    Map<String, String> pairs = new HashMap<>();
    values.forEach(row -> pairs.put(row.get(0).asText(), row.get(1).asText("")));
    return pairs;
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  /** Without the values of these columns, which are named in lower case. A NULL still shows. */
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
