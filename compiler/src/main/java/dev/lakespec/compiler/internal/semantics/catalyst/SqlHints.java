package dev.lakespec.compiler.internal.semantics.catalyst;

import java.util.List;
import java.util.Map;

/** The hints for Catalyst's errors. Spark's own messages mostly say only what is wrong. */
final class SqlHints {
  /** Each key is a regular expression for Spark's error conditions. The first match wins. */
  private static final List<Map.Entry<String, String>> HINTS =
      List.of(
          Map.entry(
              "MISSING_(AGGREGATION|GROUP_BY).*",
              "list each column that is not inside an aggregate in GROUP BY, or write GROUP BY ALL"),
          Map.entry(
              "AMBIGUOUS_.*",
              "put the table's name or alias before the column, or rename one of the two with AS"),
          Map.entry(
              "DATATYPE_MISMATCH.*|INCOMPATIBLE_COLUMN_TYPE|INVALID_EXTRACT_.*|INVALID_INLINE_TABLE.INCOMPATIBLE.*",
              "CAST the value to the type that is needed here, or use another value"),
          Map.entry(
              "WRONG_NUM_ARGS.*|REQUIRED_PARAMETER_NOT_FOUND|UNRECOGNIZED_PARAMETER_NAME",
              "compare the call with what `lakespec sql 'DESCRIBE FUNCTION name'` shows"),
          Map.entry(
              "NUM_COLUMNS_MISMATCH|ASSIGNMENT_ARITY_MISMATCH|.*NUM_COLUMNS_MISMATCH",
              "give both sides the same number of columns"),
          Map.entry(
              "INVALID_WHERE_CONDITION|UNSUPPORTED_EXPR_FOR_OPERATOR|NESTED_AGGREGATE_FUNCTION|GROUP_BY_(POS_)?AGGREGATE|UNSUPPORTED_GENERATOR.*",
              "compute that value in a subquery or CTE, and use its column here"),
          Map.entry(
              "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE|WINDOW_FUNCTION_FRAME_NOT_ORDERED",
              "write `OVER (PARTITION BY ... ORDER BY ...)` after the function"),
          Map.entry(
              "INVALID_SUBQUERY_EXPRESSION.STREAMING_QUERY",
              "remove STREAM inside the subquery, or join the stream in FROM"),
          Map.entry(
              "INVALID_SUBQUERY_EXPRESSION.*|UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.*",
              "have the subquery give one value, or write it as a join"),
          Map.entry(
              "EVENT_TIME_IS_NOT_ON_TIMESTAMP_TYPE",
              "name a TIMESTAMP, as in `WATERMARK CAST(day AS TIMESTAMP) AS time DELAY OF ...`"),
          Map.entry(
              "(ORDER|GROUP)_BY_POS_OUT_OF_RANGE", "count the columns from 1, or name the column"),
          Map.entry(
              "CANNOT_RESOLVE_STAR_EXPAND", "before `.*`, name a table of the FROM or a struct"),
          Map.entry(
              "INVALID_TYPED_LITERAL",
              "write it as in DATE '2024-01-31', TIMESTAMP '2024-01-31 10:30:00' or INTERVAL '1' DAY"),
          Map.entry(
              "UNSUPPORTED_DATATYPE|DATATYPE_MISSING_SIZE|INCOMPLETE_TYPE_DEFINITION.*",
              "use a type of Spark SQL, such as STRING, DECIMAL(12, 2) or ARRAY<INT>"));

  private SqlHints() {}

  static String of(Throwable error) {
    String condition = SqlErrors.condition(error);
    return HINTS.stream()
        .filter(hint -> condition.matches(hint.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(
            "change the underlined SQL, which is read as Spark 4.1 reads it in ANSI mode"
                + (condition.isEmpty() || condition.startsWith("_LEGACY")
                    ? ""
                    : "; Spark's documentation lists this error as " + condition));
  }
}
