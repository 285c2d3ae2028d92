package dev.lakespec.compiler.model;

import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;

/**
 * The columns of an entity or an EXTERNAL table, and where their values come from. An entity's
 * tables share one: a column is the same in all of them, also if only its query has it.
 *
 * @param name dotted, in lower case
 * @param origins by the column's name in lower case
 */
public record Lineage(
    String name, Map<String, Column> columns, Map<String, List<Origin>> origins, Marking marking) {
  public List<Origin> of(String columnKey) {
    return origins.getOrDefault(columnKey, List.of());
  }
}
