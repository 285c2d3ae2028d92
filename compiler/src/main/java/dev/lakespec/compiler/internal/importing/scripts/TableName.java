package dev.lakespec.compiler.internal.importing.scripts;

import org.jspecify.annotations.Nullable;

/**
 * A table's name as a script gives it, in lower case.
 *
 * @param catalog null if the script does not say
 */
public record TableName(@Nullable String catalog, String schema, String table) {
  /**
   * The schema that is assumed for a table in a folder, and for a table whose script names no
   * schema.
   */
  public static final String NO_SCHEMA = "imported";

  /** Whether the two names can refer to the same table. A missing catalog matches any catalog. */
  public boolean matches(TableName other) {
    return schema.equals(other.schema)
        && table.equals(other.table)
        && (catalog == null || other.catalog == null || catalog.equals(other.catalog));
  }

  @Override
  public String toString() {
    return (catalog == null ? "" : catalog + ".") + schema + "." + table;
  }

  /** In a pipeline, {@code LIVE} stands for its own schema. */
  public boolean hasNoSchema() {
    return schema.equals(NO_SCHEMA) || schema.equals("live");
  }
}
