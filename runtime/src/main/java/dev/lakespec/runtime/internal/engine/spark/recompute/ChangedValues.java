package dev.lakespec.runtime.internal.engine.spark.recompute;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.load.Increment;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;

/**
 * The changed values of {@code REFRESH BY}, and their <i>bounds</i>: a condition on literals that
 * holds for each of them, and perhaps for others. Spark and Delta skip files by such a condition,
 * but not by a join.
 */
final class ChangedValues {
  /** With more values than this, each column is bounded by its lowest and its highest. */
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

  private final Dataset<Row> values;
  private final long count;

  /** For each column, the conditions of which one holds, without the column's name. */
  private final Map<String, List<String>> choices = new LinkedHashMap<>();

  /** Evaluates the distinct values once, as the view {@link Increment#CHANGED}. */
  ChangedValues(Dataset<Row> query, Views views) {
    views.keep(Increment.CHANGED, query);
    this.values = query.sparkSession().table(Increment.CHANGED);
    List<StructField> bounded =
        Arrays.stream(values.schema().fields())
            .filter(column -> LITERALS.containsKey(column.dataType().typeName()))
            .toList();
    List<Row> listed =
        values
            .selectExpr(
                bounded.stream()
                    .map(column -> "string(" + Quote.name(column.name()) + ")")
                    .toArray(String[]::new))
            .takeAsList(MOST_LISTED + 1);
    this.count = listed.size() <= MOST_LISTED ? listed.size() : values.count();
    for (StructField column : bounded) {
      int at = bounded.indexOf(column);
      UnaryOperator<String> literal = requireNonNull(LITERALS.get(column.dataType().typeName()));
      List<String> found =
          count <= MOST_LISTED
              ? listed.stream()
                  .map(
                      row -> row.isNullAt(at) ? "IS NULL" : "= " + literal.apply(row.getString(at)))
                  .distinct()
                  .sorted()
                  .toList()
              : rangeOf(Quote.name(column.name()), literal);
      // Java cannot hold a string that is not valid UTF-8.
      if (found.stream().noneMatch(choice -> choice.contains("\uFFFD"))) {
        choices.put(Quote.name(column.name()), found);
      }
    }
  }

  private List<String> rangeOf(String column, UnaryOperator<String> literal) {
    Row range =
        values
            .selectExpr(
                "string(min(" + column + "))",
                "string(max(" + column + "))",
                "any(" + column + " IS NULL)")
            .first();
    return Lists.concat(
        range.isNullAt(0)
            ? List.of()
            : List.of(
                "BETWEEN "
                    + literal.apply(range.getString(0))
                    + " AND "
                    + literal.apply(range.getString(1))),
        range.getBoolean(2) ? List.of("IS NULL") : List.of());
  }

  /** {@code qualifier} goes before each column's name. */
  String bounds(String qualifier) {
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

  /** The rows that have one of the values. */
  Dataset<Row> filter(Dataset<Row> rows) {
    Dataset<Row> bounded = rows.where(bounds(""));
    if (count <= MOST_LISTED && values.columns().length == 1 && !choices.isEmpty()) {
      return bounded;
    }
    String matches =
        Arrays.stream(values.columns())
            .map(Quote::name)
            .map(name -> "all_rows." + name + " <=> changed_values." + name)
            .collect(joining(" AND "));
    return bounded
        .as("all_rows")
        .join(values.as("changed_values"), functions.expr(matches), "left_semi");
  }

  @Override
  public String toString() {
    return Display.count(count, "changed value") + " of " + String.join(", ", values.columns());
  }
}
