package dev.lakespec.compiler.internal.importing.scripts;

import org.jspecify.annotations.Nullable;

/**
 * A table's name as a script gives it, in lower case.
 *
 * @param catalog null if the script does not say
 */
public record TableName(@Nullable String catalog, String schema, String table) {
  /** The schema of a folder, and of a table whose script names none. */
  public static final String NO_SCHEMA = "imported";

  /** Whether both can mean one table. */
  public boolean matches(TableName other) {
    return schema.equals(other.schema)
        && table.equals(other.table)
        && (catalog == null || other.catalog == null || catalog.equals(other.catalog));
  }

  @Override
  public String toString() {
    return (catalog == null ? "" : catalog + ".") + schema + "." + table;
  }
}
