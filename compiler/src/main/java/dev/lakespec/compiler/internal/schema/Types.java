package dev.lakespec.compiler.internal.schema;

/** The types that the compiler itself names. */
public final class Types {
  public static final SqlType STRING = new SqlType.Simple("STRING");
  public static final SqlType BOOLEAN = new SqlType.Simple("BOOLEAN");
  public static final SqlType BIGINT = new SqlType.Simple("BIGINT");
  public static final SqlType TIMESTAMP = new SqlType.Simple("TIMESTAMP");
  public static final SqlType VOID = new SqlType.Simple("VOID");

  private Types() {}
}
