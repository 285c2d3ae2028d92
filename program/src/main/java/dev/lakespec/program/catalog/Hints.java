package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.ColumnHints;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The migration hints of a table and of its columns. A table that was read from a live lake has
 * none.
 *
 * @param flows the earlier name of each flow with {@code RENAMED FROM}
 */
public record Hints(
    @Nullable ObjectName renamedFrom, ColumnHints columns, Map<String, String> flows) {
  public static final Hints NONE = new Hints(null, ColumnHints.NONE, Map.of());
}
