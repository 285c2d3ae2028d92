package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.ColumnHints;
import org.jspecify.annotations.Nullable;

/**
 * The migration hints of a table and of its columns. A table that was read from a live lake has
 * none.
 */
public record Hints(@Nullable ObjectName renamedFrom, ColumnHints columns) {
  public static final Hints NONE = new Hints(null, ColumnHints.NONE);
}
