package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored view.
 *
 * @param listsColumns whether {@code CREATE VIEW} has a column list; otherwise the query names the
 *     columns
 */
public record View(
    ObjectName name,
    List<Column> columns,
    boolean listsColumns,
    String query,
    @Nullable String comment,
    Map<String, String> properties,
    List<String> notes) {}
