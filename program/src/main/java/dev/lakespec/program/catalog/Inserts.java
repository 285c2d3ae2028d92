package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import java.util.List;

/**
 * {@code INSERT} statements. They match columns by name, because the column order of a {@code
 * SELECT *} may be known only at run time.
 */
public final class Inserts {
  private static final String BY_NAME = " BY NAME\n";

  private Inserts() {}

  public static String append(ObjectName table, String rows) {
    return append(table.sql(), rows);
  }

  /** {@code table} is SQL. */
  public static String append(String table, String rows) {
    return "INSERT INTO " + table + BY_NAME + rows;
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

  /**
   * Appends rows, or replaces all rows, with a {@code MERGE} that matches nothing. A single-user
   * cluster of Databricks refuses an {@code INSERT} into a table that has a mask or a row filter.
   * {@code insert} is the {@code INSERT} action.
   */
  public static String byMerge(ObjectName table, boolean replaces, String rows, String insert) {
    return "MERGE INTO "
        + table.sql()
        + " AS target\nUSING "
        + SqlFormat.block(List.of(rows))
        + " AS source\nON false\nWHEN NOT MATCHED THEN "
        + insert
        + (replaces ? "\nWHEN NOT MATCHED BY SOURCE THEN DELETE" : "");
  }

  /** The query of a statement that this class wrote. */
  public static String rowsOf(String insert) {
    if (insert.startsWith("MERGE ")) {
      Tokens sql = SqlScanner.tokens(insert);
      int open = sql.indexAtCodePoint(insert.codePointCount(0, insert.indexOf('(')));
      return sql.slice(open + 1, sql.closing(open)).text();
    }
    return insert.substring(insert.indexOf(BY_NAME) + BY_NAME.length());
  }
}
