package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.ColumnHints;
import org.jspecify.annotations.Nullable;

/** What a spec says about the past of a table. A live table has none. */
public record Hints(@Nullable ObjectName renamedFrom, ColumnHints columns) {
  public static final Hints NONE = new Hints(null, ColumnHints.NONE);
}
