package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table.
 *
 * @param location null if the catalog manages the table
 * @param clusterBy paths of columns or struct fields, or {@link #AUTO}
 * @param checks the condition of each {@code CHECK} constraint, by the constraint's name in lower
 *     case
 * @param registered false if a Delta folder exists at the table's location, but the catalog has no
 *     table for it
 */
public record Table(
    ObjectName name,
    List<Column> columns,
    List<String> partitionedBy,
    List<List<String>> clusterBy,
    @Nullable String location,
    @Nullable String comment,
    Map<String, String> properties,
    Map<String, String> checks,
    Remarks remarks,
    Hints hints,
    boolean registered) {

  /** The clustering whose columns Databricks chooses. It has one path, which names nothing. */
  public static final List<List<String>> AUTO = List.of(List.of());

  /** The same table, known to the catalog by another name or at another place. */
  public Table at(ObjectName newName, @Nullable String newLocation) {
    return new Table(
        newName,
        columns,
        partitionedBy,
        clusterBy,
        newLocation,
        comment,
        properties,
        checks,
        remarks,
        hints,
        true);
  }

  public Table unregistered() {
    return new Table(
        name,
        columns,
        partitionedBy,
        clusterBy,
        location,
        comment,
        properties,
        checks,
        remarks,
        hints,
        false);
  }

  public Table withColumns(List<Column> newColumns) {
    return new Table(
        name,
        newColumns,
        partitionedBy,
        clusterBy,
        location,
        comment,
        properties,
        checks,
        remarks,
        hints,
        registered);
  }

  public Table withProperties(Map<String, String> newProperties) {
    return new Table(
        name,
        columns,
        partitionedBy,
        clusterBy,
        location,
        comment,
        newProperties,
        checks,
        remarks,
        hints,
        registered);
  }

  public Table withHints(ColumnHints columnHints) {
    return new Table(
        name,
        columns,
        partitionedBy,
        clusterBy,
        location,
        comment,
        properties,
        checks,
        remarks,
        new Hints(hints.renamedFrom(), columnHints, hints.flows()),
        registered);
  }

  public Table with(Map<String, String> set, Collection<String> removed) {
    Map<String, String> changed = new LinkedHashMap<>(properties);
    changed.putAll(set);
    changed.keySet().removeAll(removed);
    return withProperties(changed);
  }

  public @Nullable String mark(String key) {
    return properties.get(key);
  }

  public boolean isRecomputed() {
    return Marks.RECOMPUTED.equals(mark(Marks.LOAD));
  }

  /**
   * The SQL that names this table in a query: its name or, if it is not registered, its Delta path.
   */
  public String source() {
    return registered || location == null ? name.sql() : "delta." + Quote.name(location);
  }

  /**
   * The properties that a {@code CREATE} statement may set, without those that Delta manages
   * itself.
   */
  public Map<String, String> declarableProperties() {
    List<String> declared = Marks.split(mark(Marks.PROPERTIES));
    Map<String, String> kept = new LinkedHashMap<>(properties);
    kept.keySet()
        .removeIf(
            key ->
                Name.key(key).startsWith("delta.")
                    && !declared.contains(key)
                    && (DeltaProperty.isProtocol(key) || DeltaProperty.find(key).isEmpty()));
    return kept;
  }

  /** The declarable properties, with or without those that only Databricks takes. */
  public Map<String, String> declarableProperties(boolean withDatabricksProperties) {
    Map<String, String> kept = declarableProperties();
    kept.entrySet()
        .removeIf(
            each ->
                !withDatabricksProperties
                    && DeltaProperty.needsDatabricks(each.getKey(), each.getValue()));
    return kept;
  }
}
