package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Schemas, tables and views.
 *
 * @param views in dependency order: each view comes after the views that it reads
 * @param governance the masks, keys, grants and so on of each object. It includes the objects that
 *     a pipeline owns, although they are in none of the three lists
 */
public record Catalog(
    List<Schema> schemas,
    List<Table> tables,
    List<View> views,
    Map<ObjectName, Governance> governance) {
  public static final Catalog EMPTY = new Catalog(List.of(), List.of(), List.of(), Map.of());

  /**
   * The catalog of the objects that were read from a live lake. Masks, keys and grants are not part
   * of an object's definition, so the marks that list them are moved out of its properties and into
   * {@link #governance}.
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
                    new Schema(
                        schema.name(),
                        schema.comment(),
                        withoutGovernanceMarks(schema.properties())))
            .toList(),
        tables.stream()
            .map(table -> table.withProperties(withoutGovernanceMarks(table.properties())))
            .toList(),
        views.stream()
            .map(
                view ->
                    new View(
                        view.name(),
                        view.columns(),
                        view.listsColumns(),
                        view.query(),
                        view.comment(),
                        withoutGovernanceMarks(view.properties()),
                        view.notes()))
            .toList(),
        governance);
  }

  /** Without the rules of the objects that a pipeline owns. */
  public Catalog outsidePipelines() {
    Map<ObjectName, Governance> kept = new LinkedHashMap<>(governance);
    kept.values().removeIf(each -> each.securable().isInPipeline());
    return new Catalog(schemas, tables, views, kept);
  }

  public Catalog withTables(UnaryOperator<Table> change) {
    return new Catalog(schemas, tables.stream().map(change).toList(), views, governance);
  }

  private static Map<String, String> withoutGovernanceMarks(Map<String, String> properties) {
    Map<String, String> kept = new LinkedHashMap<>(properties);
    kept.keySet().removeIf(key -> key.startsWith(Marks.GOVERNANCE));
    return kept;
  }
}
