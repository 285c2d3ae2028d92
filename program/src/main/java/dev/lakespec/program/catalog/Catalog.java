package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Schemas, tables and views.
 *
 * @param views each after those that it reads
 * @param governance also of what a pipeline owns, which is in none of the lists
 */
public record Catalog(
    List<Schema> schemas,
    List<Table> tables,
    List<View> views,
    Map<ObjectName, Governance> governance) {
  public static final Catalog EMPTY = new Catalog(List.of(), List.of(), List.of(), Map.of());

  /**
   * The objects as an engine has them. Their governance is no part of their definitions, so it is
   * taken out of their marks.
   */
  public static Catalog live(List<Schema> schemas, List<Table> tables, List<View> views) {
    Map<ObjectName, Governance> governance = new LinkedHashMap<>();
    schemas.forEach(
        schema ->
            governance.put(
                schema.name(), Governance.read(Governance.Securable.SCHEMA, schema.properties())));
    tables.stream()
        .filter(Table::registered)
        .forEach(
            table ->
                governance.put(
                    table.name(), Governance.read(Governance.Securable.TABLE, table.properties())));
    views.forEach(
        view ->
            governance.put(
                view.name(), Governance.read(Governance.Securable.VIEW, view.properties())));
    return new Catalog(
        schemas.stream()
            .map(
                schema ->
                    new Schema(schema.name(), schema.comment(), defining(schema.properties())))
            .toList(),
        tables.stream().map(table -> table.withProperties(defining(table.properties()))).toList(),
        views.stream()
            .map(
                view ->
                    new View(
                        view.name(),
                        view.columns(),
                        view.listsColumns(),
                        view.query(),
                        view.comment(),
                        defining(view.properties()),
                        view.notes()))
            .toList(),
        governance);
  }

  public Catalog withTables(UnaryOperator<Table> change) {
    return new Catalog(schemas, tables.stream().map(change).toList(), views, governance);
  }

  private static Map<String, String> defining(Map<String, String> properties) {
    Map<String, String> kept = new LinkedHashMap<>(properties);
    kept.keySet().removeIf(key -> key.startsWith(Marks.GOVERNANCE));
    return kept;
  }
}
