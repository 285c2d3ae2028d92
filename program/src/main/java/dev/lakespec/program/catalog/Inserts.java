package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;

/**
 * {@code INSERT} statements. They match columns by name, since the order of a {@code *} may be
 * known only when it runs.
 */
public final class Inserts {
  private static final String BY_NAME = " BY NAME\n";

  private Inserts() {}

  public static String append(ObjectName table, String rows) {
    return "INSERT INTO " + table.sql() + BY_NAME + rows;
  }

  /**
   * A plain overwrite makes Delta forget a table's clustering columns. Replacing every row does
   * not.
   */
  public static String overwrite(ObjectName table, boolean clustered, String rows) {
    return "INSERT OVERWRITE "
        + table.sql()
        + (clustered ? " WITH (replaceWhere = 'true')" : "")
        + BY_NAME
        + rows;
  }

  /** The query of a statement that this class wrote. */
  public static String rowsOf(String insert) {
    return insert.substring(insert.indexOf(BY_NAME) + BY_NAME.length());
  }
}
