package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.cache.Decoder;
import dev.lakespec.compiler.internal.cache.Encoder;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.compiler.internal.semantics.lineage.Pushdown;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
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
      String text = unqualified(value).sql();
      if (analyzer.apply(text, read.relation()).filter(value::semanticEquals).isEmpty()) {
        return new PushedFilter(
            read.table(),
            List.of(),
            "with columns whose expressions cannot be written for one of its rows",
            placeOf(value, sql));
      }
      values.add(text);
    }
    return new PushedFilter(read.table(), values, "", null);
  }

  private static Expression unqualified(Expression expression) {
    return expression instanceof Attribute column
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
}
