package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.cache.Decoder;
import dev.lakespec.compiler.internal.cache.Encoder;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.compiler.internal.semantics.lineage.Pushdown;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;

/**
 * What became of a filter on a query's result at one read of a table, in the form that is cached.
 *
 * @param table the table's dotted name
 * @param values the filtered expressions as SQL over the table's columns; empty if the filter does
 *     not get there
 * @param obstacle why it does not, which completes the sentence "it is read ..."
 * @param place the tokens of the obstacle, if they are known
 */
public record PushedFilter(
    String table, List<String> values, String obstacle, SqlErrors.@Nullable Range place) {

  /**
   * {@code analyzer} gives the expression that some SQL means over a relation, or nothing if it has
   * an error.
   */
  static PushedFilter of(
      Pushdown.Read read,
      Tokens sql,
      BiFunction<String, LogicalPlan, Optional<Expression>> analyzer) {
    if (read.obstacle() != null) {
      return new PushedFilter(
          read.table(), List.of(), read.obstacle().why(), placeOf(read.obstacle().place(), sql));
    }
    List<String> values = new ArrayList<>();
    for (Expression value : read.values()) {
      // Spark does not promise that the SQL of an expression means the same, so that is checked.
      LogicalPlan rows = read.relation().children().head();
      Optional<String> text =
          Stream.of(value, expanded(value))
              .map(form -> withoutQualifiers(unqualified(form).sql(), rows))
              .filter(
                  candidate ->
                      analyzer
                          .apply(candidate, rows)
                          .filter(meant -> expanded(meant).semanticEquals(expanded(value)))
                          .isPresent())
              .findFirst();
      if (text.isEmpty()) {
        return new PushedFilter(
            read.table(),
            List.of(),
            "through a function, such as `window`, whose value cannot be computed from one row by itself",
            placeOf(value, sql));
      }
      values.add(text.get());
    }
    return new PushedFilter(read.table(), values, "", null);
  }

  private static Expression unqualified(Expression expression) {
    return isNeedless(expression)
        ? unqualified(expression.children().head())
        : expression instanceof Attribute column
            ? column.withQualifier(Catalyst.seq(List.of()))
            : expression.mapChildren(PushedFilter::unqualified);
  }

  void write(Encoder out) {
    out.text(table).texts(values).text(obstacle).flag(place != null);
    if (place != null) {
      out.number(place.first()).number(place.last());
    }
  }

  static PushedFilter read(Decoder in) {
    return new PushedFilter(
        in.text(),
        in.texts(),
        in.text(),
        in.flag() ? new SqlErrors.Range(in.integer(), in.integer()) : null);
  }

  /**
   * The analyzer gives no position to some nodes that it makes, so this is the first position at or
   * below a node.
   */
  private static SqlErrors.@Nullable Range placeOf(TreeNode<?> node, Tokens sql) {
    return Catalyst.everythingIn(node).stream()
        .flatMap(part -> SqlErrors.rangeOf(part, sql).stream())
        .findFirst()
        .orElse(null);
  }

  /**
   * An expression without the functions that Spark only defines by others. Their SQL shows the
   * arguments as they were first written.
   */
  private static Expression expanded(Expression expression) {
    return isNeedless(expression)
        ? expanded(expression.children().head())
        : expression instanceof RuntimeReplaceable defined
            ? expanded(defined.replacement())
            : expression.mapChildren(PushedFilter::expanded);
  }

  /** Those first arguments still name their tables. */
  private static String withoutQualifiers(String expression, LogicalPlan rows) {
    Set<String> columns =
        Catalyst.list(rows.output()).stream()
            .map(column -> Name.key(column.name()))
            .collect(toSet());
    Tokens sql = SqlScanner.tokens(expression);
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < sql.size(); at++) {
      int last = sql.isName(at) && !sql.is(at - 1, ".") ? sql.endOfDottedName(at) : at;
      int column =
          IntStream.rangeClosed(at, last)
              .filter(part -> sql.isName(part) && columns.contains(sql.get(part).key()))
              .findFirst()
              .orElse(at);
      text.append(sql.slice(column, last + 1).text());
      at = last;
    }
    return text.toString();
  }

  /** The analyzer puts such a cast around some operators each time that it sees them. */
  private static boolean isNeedless(Expression expression) {
    return expression instanceof Cast cast && cast.dataType().equals(cast.child().dataType());
  }
}
