package dev.lakespec.program.types;

/** What sort of value a type has, whatever its length, precision or parts. */
public enum TypeKind {
  BOOLEAN,
  TINYINT,
  SMALLINT,
  INT,
  BIGINT,
  FLOAT,
  DOUBLE,
  DECIMAL,
  STRING,
  CHAR,
  VARCHAR,
  COLLATED_TEXT,
  BINARY,
  DATE,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  TIME,
  YEAR_MONTH_INTERVAL,
  DAY_TIME_INTERVAL,
  CALENDAR_INTERVAL,
  VARIANT,
  VOID,
  ARRAY,
  MAP,
  STRUCT,
  /** A type that Lakespec has no rules for. */
  OTHER;

  public boolean isInteger() {
    return this == TINYINT || this == SMALLINT || this == INT || this == BIGINT;
  }

  public boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloatingPoint() || this == DECIMAL;
  }

  /** Text in the default collation. */
  public boolean isText() {
    return this == STRING || this == CHAR || this == VARCHAR;
  }

  public boolean isTimestamp() {
    return this == TIMESTAMP || this == TIMESTAMP_NTZ;
  }

  public boolean isDateOrTimestamp() {
    return this == DATE || isTimestamp();
  }

  public boolean isInterval() {
    return this == YEAR_MONTH_INTERVAL || this == DAY_TIME_INTERVAL || this == CALENDAR_INTERVAL;
  }
}
