package dev.lakespec.compiler.internal.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.lakespec.compiler.internal.flow.Definition;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.sql.Scripts;
import dev.lakespec.compiler.internal.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A {@link Job} and the definitions of its objects, as the manifest holds them. Each statement
 * there is only a reference, {@code file#number}, so that what runs is what was reviewed.
 */
public record StoredJob(List<Definition> definitions, Job job) {
  public static final int FORMAT = 1;

  /** The components that hold SQL. */
  private static final Set<String> SQL = Set.of("sql", "batch", "before", "withoutBatch", "after");

  /** One part of a job on one line, with references in place of its statements. */
  static RawValue line(Object part, UnaryOperator<String> reference) {
    return new RawValue(Json.line(mapStatements(Json.tree(part), false, reference)));
  }

  /**
   * The inverse of what {@link GeneratedFiles} writes.
   *
   * @param files gives the text of a generated file
   */
  public static StoredJob read(JsonNode stored, UnaryOperator<String> files) {
    Map<String, List<String>> scripts = new HashMap<>();
    JsonNode whole =
        mapStatements(
            stored.deepCopy(),
            false,
            reference -> {
              int hash = reference.lastIndexOf('#');
              List<String> script =
                  scripts.computeIfAbsent(
                      reference.substring(0, Math.max(0, hash)),
                      path -> Scripts.split(files.apply(path)));
              int number = Integer.parseInt(reference.substring(hash + 1));
              if (number > script.size()) {
                throw new IllegalArgumentException("there is no statement " + reference);
              }
              return script.get(number - 1);
            });
    return new StoredJob(
        List.of(Json.value(whole.path("definitions"), Definition[].class)),
        Json.value(whole, Job.class));
  }

  private static JsonNode mapStatements(
      JsonNode node, boolean isSql, UnaryOperator<String> change) {
    if (node instanceof ObjectNode object) {
      object.properties().removeIf(property -> property.getValue().isNull());
      object
          .properties()
          .forEach(
              property ->
                  property.setValue(
                      mapStatements(property.getValue(), SQL.contains(property.getKey()), change)));
    } else if (node instanceof ArrayNode array) {
      IntStream.range(0, array.size())
          .forEach(at -> array.set(at, mapStatements(array.get(at), isSql, change)));
    }
    return isSql && node.isTextual() ? TextNode.valueOf(change.apply(node.asText())) : node;
  }
}
