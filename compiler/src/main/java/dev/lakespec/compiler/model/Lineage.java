package dev.lakespec.compiler.model;

import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;

/**
 * The columns of an entity or an EXTERNAL table, and where their values come from. An entity and
 * its companion tables share one lineage, which also covers the columns that the query gives and
 * the entity does not store.
 *
 * @param name the dotted name of the entity or table, in lower case
 * @param origins the origins of each column, by the column's name in lower case
 */
public record Lineage(
    String name, Map<String, Column> columns, Map<String, List<Origin>> origins, Labels labels) {
  public List<Origin> of(String columnKey) {
    return origins.getOrDefault(columnKey, List.of());
  }
}
