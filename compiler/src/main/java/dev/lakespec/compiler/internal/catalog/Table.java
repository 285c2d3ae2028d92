package dev.lakespec.compiler.internal.catalog;

import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.ColumnHints;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table.
 *
 * @param location null if the catalog manages the table
 * @param clusterBy paths of columns or struct fields
 * @param checks conditions by their names, in lower case
 * @param registered false for a Delta folder that lies where the table should, unknown to the
 *     catalog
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
        new Hints(hints.renamedFrom(), columnHints),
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

  /** What a query reads it by. */
  public String source() {
    return registered || location == null ? name.sql() : "delta." + Quote.name(location);
  }

  /** The properties that a {@code CREATE} may give, without those that Delta keeps for itself. */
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

  /** Those of them that open-source Delta takes, unless the table is on Databricks. */
  public Map<String, String> declarableProperties(boolean onDatabricks) {
    Map<String, String> kept = declarableProperties();
    kept.entrySet()
        .removeIf(
            each -> !onDatabricks && DeltaProperty.needsDatabricks(each.getKey(), each.getValue()));
    return kept;
  }
}
