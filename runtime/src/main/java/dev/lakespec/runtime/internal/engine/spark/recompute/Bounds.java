package dev.lakespec.runtime.internal.engine.spark.recompute;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;

/**
 * A condition on literal values that holds for every changed value of {@code REFRESH BY}, and
 * perhaps for others. Spark and Delta skip files by such a condition, but not by a join.
 */
final class Bounds {
  /** With more distinct values than this, a column is bounded by its lowest and its highest. */
  private static final int MOST_LISTED = 50;

  /**
   * The SQL of a literal, from its text, by the name of its type. Delta skips no file if it must
   * cast the literal.
   */
  private static final Map<String, UnaryOperator<String>> LITERALS =
      Map.of(
          "byte",
          text -> text + "Y",
          "short",
          text -> text + "S",
          "integer",
          text -> text,
          "long",
          text -> text + "L",
          "boolean",
          text -> text,
          "string",
          Quote::string,
          "date",
          text -> "DATE " + Quote.string(text),
          "timestamp",
          text -> "TIMESTAMP " + Quote.string(text),
          "timestamp_ntz",
          text -> "TIMESTAMP_NTZ " + Quote.string(text));

  /** For each column, the conditions of which one holds, without the column's name. */
  private final Map<String, List<String>> choices = new LinkedHashMap<>();

  Bounds(Dataset<Row> changed) {
    for (StructField column : changed.schema().fields()) {
      UnaryOperator<String> literal = LITERALS.get(column.dataType().typeName());
      if (literal != null) {
        List<String> found =
            choicesFor(changed.selectExpr(Quote.name(column.name()) + " AS value"), literal);
        // Java cannot hold a string that is not valid UTF-8.
        if (found.stream().noneMatch(choice -> choice.contains("\uFFFD"))) {
          choices.put(Quote.name(column.name()), found);
        }
      }
    }
  }

  private static List<String> choicesFor(Dataset<Row> values, UnaryOperator<String> literal) {
    List<Row> listed =
        values.distinct().limit(MOST_LISTED + 1).selectExpr("string(value)").collectAsList();
    if (listed.size() <= MOST_LISTED) {
      return listed.stream()
          .map(row -> row.isNullAt(0) ? "IS NULL" : "= " + literal.apply(row.getString(0)))
          .sorted()
          .toList();
    }
    Row range =
        values.selectExpr("string(min(value))", "string(max(value))", "any(value IS NULL)").first();
    return Lists.concat(
        List.of(
            "BETWEEN "
                + literal.apply(range.getString(0))
                + " AND "
                + literal.apply(range.getString(1))),
        range.getBoolean(2) ? List.of("IS NULL") : List.of());
  }

  /** {@code qualifier} goes before each column's name. */
  String sql(String qualifier) {
    return choices.isEmpty()
        ? "true"
        : choices.entrySet().stream()
            .map(
                column ->
                    column.getValue().stream()
                        .map(choice -> qualifier + column.getKey() + " " + choice)
                        .collect(joining(" OR ")))
            .map(any -> any.isEmpty() ? "false" : "(" + any + ")")
            .collect(joining(" AND "));
  }
}
