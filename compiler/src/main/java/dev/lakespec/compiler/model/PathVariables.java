package dev.lakespec.compiler.model;

import dev.lakespec.program.names.EntityName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The values of the path variables that an entity sets in its clauses, or inherits from the
 * entities that it reads.
 *
 * @param values the values without the defaults, so that a default is never inherited as if the
 *     author had written it
 * @param complete false if a value may be missing because of an error elsewhere
 */
public record PathVariables(Map<String, String> values, boolean complete) {
  public static final List<String> NAMES =
      List.of(
          "layer",
          "entity",
          "source",
          "source_type",
          "loading",
          "version",
          "partitioning",
          "group",
          "confidentiality",
          "part");
  public static final List<String> INHERITED = List.of("source", "source_type", "loading");

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "loading",
          "delta",
          "version",
          "0",
          "partitioning",
          "hive",
          "confidentiality",
          "general",
          "part",
          "all");

  /** Every variable that has a value for the table or file set of this name. */
  public Map<String, String> of(EntityName name) {
    Map<String, String> all = new TreeMap<>(DEFAULTS);
    all.putAll(values);
    all.put("layer", name.layer());
    all.put("entity", name.name());
    return all;
  }
}
