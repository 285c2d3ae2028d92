package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;

/**
 * {@code INSERT} statements. They match columns by name, because the column order of a {@code
 * SELECT *} may be known only at run time.
 */
public final class Inserts {
  private static final String BY_NAME = " BY NAME\n";

  private Inserts() {}

  public static String append(ObjectName table, String rows) {
    return "INSERT INTO " + table.sql() + BY_NAME + rows;
  }

  /**
   * The statement that replaces all rows of a table. A plain overwrite makes Delta forget the
   * clustering columns, so a clustered table is overwritten with {@code replaceWhere}, which keeps
   * them.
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
