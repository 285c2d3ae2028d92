package dev.lakespec.program.types;

import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The types that Lakespec itself names, and the one place that reads the spelling of a type. */
public final class Types {
  public static final SqlType STRING = new SqlType.Simple(TypeKind.STRING);
  public static final SqlType BINARY = new SqlType.Simple(TypeKind.BINARY);
  public static final SqlType BOOLEAN = new SqlType.Simple(TypeKind.BOOLEAN);
  public static final SqlType INT = new SqlType.Simple(TypeKind.INT);
  public static final SqlType BIGINT = new SqlType.Simple(TypeKind.BIGINT);
  public static final SqlType DOUBLE = new SqlType.Simple(TypeKind.DOUBLE);
  public static final SqlType TIMESTAMP = new SqlType.Simple(TypeKind.TIMESTAMP);
  public static final SqlType VOID = new SqlType.Simple(TypeKind.VOID);

  private static final Map<String, SqlType> SIMPLE =
      Stream.of(
              TypeKind.BOOLEAN,
              TypeKind.TINYINT,
              TypeKind.SMALLINT,
              TypeKind.INT,
              TypeKind.BIGINT,
              TypeKind.FLOAT,
              TypeKind.DOUBLE,
              TypeKind.STRING,
              TypeKind.BINARY,
              TypeKind.DATE,
              TypeKind.TIMESTAMP,
              TypeKind.TIMESTAMP_NTZ,
              TypeKind.VARIANT,
              TypeKind.VOID)
          .collect(toMap(TypeKind::name, SqlType.Simple::new));
  private static final Pattern BOUNDED = Pattern.compile("((?:VAR)?CHAR)\\((\\d+)\\)");
  private static final String COLLATE = " COLLATE ";

  private Types() {}

  /**
   * A type other than a decimal, an array, a map or a struct, as Spark's {@code DataType.sql}
   * spells it.
   */
  public static SqlType scalar(String sql) {
    SqlType simple = SIMPLE.get(sql);
    if (simple != null) {
      return simple;
    }
    int collate = sql.indexOf(COLLATE);
    if (collate >= 0) {
      SqlType text = scalar(sql.substring(0, collate));
      String collation = sql.substring(collate + COLLATE.length());
      return collation.equals("UTF8_BINARY") ? text : new SqlType.Collated(text, collation);
    }
    Matcher bounded = BOUNDED.matcher(sql);
    return bounded.matches()
        ? new SqlType.BoundedText(
            TypeKind.valueOf(bounded.group(1)), Integer.parseInt(bounded.group(2)))
        : new SqlType.Opaque(opaqueKindOf(sql), sql);
  }

  private static TypeKind opaqueKindOf(String sql) {
    if (sql.startsWith("INTERVAL ")) {
      return sql.matches("INTERVAL (YEAR|MONTH).*")
          ? TypeKind.YEAR_MONTH_INTERVAL
          : TypeKind.DAY_TIME_INTERVAL;
    }
    return sql.equals("INTERVAL")
        ? TypeKind.CALENDAR_INTERVAL
        : sql.startsWith("TIME(") ? TypeKind.TIME : TypeKind.OTHER;
  }
}
