package dev.lakespec.compiler.internal.catalog;

import dev.lakespec.compiler.internal.schema.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table.
 *
 * @param location null if the catalog manages the table
 * @param clusterBy paths of columns or struct fields
 * @param checks conditions by their names, in lower case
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
    Remarks remarks) {}
