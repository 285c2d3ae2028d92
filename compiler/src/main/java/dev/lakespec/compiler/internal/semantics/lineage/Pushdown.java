package dev.lakespec.compiler.internal.semantics.lineage;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.text.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;

/**
 * Pushes a filter on some expressions of a query's result down to the tables that it reads. Where
 * that works, a row of the table can affect only the result rows in which the expressions have the
 * values that this row gives them.
 */
public final class Pushdown {
  private final Map<Long, LogicalPlan> ctes = new HashMap<>();
  private final List<Read> reads = new ArrayList<>();

  private Pushdown() {}

  /**
   * One read of a table, by its dotted name. It has either the expressions over the table's
   * columns, or what kept the filter from it.
   */
  public record Read(
      String table, LogicalPlan relation, List<Expression> values, @Nullable Obstacle obstacle) {}

  /** {@code why} completes the sentence "it is read ...". */
  public record Obstacle(String why, TreeNode<?> place) {}

  public static List<Read> of(LogicalPlan plan, List<Expression> values) {
    Pushdown pushdown = new Pushdown();
    pushdown.push(plan, values);
    return pushdown.reads;
  }

  /** An alias with a qualifier cannot be written in SQL, and marks an input table. */
  private static Optional<String> tableOf(LogicalPlan plan) {
    return plan instanceof SubqueryAlias table && table.identifier().qualifier().nonEmpty()
        ? Optional.of(
            String.join(
                ".", Lists.plus(Catalyst.list(table.identifier().qualifier()), table.alias())))
        : Optional.empty();
  }

  private void push(LogicalPlan plan, List<Expression> values) {
    blockSubqueries(plan, null);
    List<LogicalPlan> children = Catalyst.list(plan.children());
    if (tableOf(plan).isPresent()) {
      reads.add(new Read(tableOf(plan).get(), plan, values, null));
    } else if (plan instanceof WithCTE with) {
      define(with);
      push(with.plan(), values);
    } else if (plan instanceof CTERelationRef cte) {
      pushByPosition(plan, requireNonNull(ctes.get(cte.cteId())), values);
    } else if (plan instanceof Union || plan instanceof SetOperation) {
      children.forEach(branch -> pushByPosition(plan, branch, values));
    } else if (plan instanceof Join join) {
      pushThrough(join, values);
    } else {
      List<Expression> below =
          values.stream().map(value -> substituted(value, definedBy(plan))).toList();
      Optional<Obstacle> obstacle = children.isEmpty() ? Optional.empty() : obstacleIn(plan, below);
      children.forEach(
          child ->
              obstacle.ifPresentOrElse(found -> block(child, found), () -> push(child, below)));
    }
  }

  private void define(WithCTE with) {
    Catalyst.list(with.cteDefs()).forEach(cte -> ctes.put(cte.id(), cte.child()));
  }

  private void pushByPosition(LogicalPlan plan, LogicalPlan source, List<Expression> values) {
    Map<ExprId, Expression> columns = new HashMap<>();
    Iterator<Attribute> given = Catalyst.list(source.output()).iterator();
    boolean isAmbiguous = false;
    for (Attribute column : Catalyst.list(plan.output())) {
      isAmbiguous |=
          columns.put(column.exprId(), given.next()) != null && !(plan instanceof CTERelationRef);
    }
    if (isAmbiguous) {
      block(source, new Obstacle("in a set operation that selects one column twice", plan));
    } else {
      push(source, values.stream().map(value -> substituted(value, columns)).toList());
    }
  }

  /**
   * What stops the filter at an operator with one input. {@code values} are already written over
   * that input, as far as they can be.
   */
  private static Optional<Obstacle> obstacleIn(LogicalPlan plan, List<Expression> values) {
    LogicalPlan input = plan.children().head();
    for (Expression value : values) {
      for (TreeNode<?> part : Catalyst.everythingIn(value)) {
        if (part instanceof AggregateExpression
            || part instanceof WindowExpression
            || part instanceof SubqueryExpression) {
          return Optional.of(
              new Obstacle("by a query that computes one of the columns from many rows", part));
        }
      }
    }
    if (plan instanceof Window window) {
      List<Expression> partitions =
          Catalyst.list(window.partitionSpec()).stream().map(each -> inlined(each, input)).toList();
      return values.stream().allMatch(value -> isFunctionOf(inlined(value, input), partitions))
          ? Optional.empty()
          : Optional.of(
              new Obstacle(
                  "by a window whose PARTITION BY lacks the columns",
                  (Expression) window.windowExpressions().head()));
    }
    if (plan instanceof Project
        || plan instanceof Filter
        || plan instanceof SubqueryAlias
        || plan instanceof Aggregate
        || plan instanceof Distinct
        || plan instanceof Sort
        || plan instanceof Generate
        || plan instanceof Expand
        || plan instanceof RepartitionOperation
        || plan instanceof ResolvedHint) {
      return values.stream().allMatch(value -> isOver(value, input))
          ? Optional.empty()
          : Optional.of(
              new Obstacle("by a query in which one row gives the columns several values", plan));
    }
    return Optional.of(
        new Obstacle(
            plan instanceof GlobalLimit || plan instanceof Offset
                ? "below a LIMIT or OFFSET"
                : "by an operator that may combine any of its rows",
            plan));
  }

  /** The expressions of the columns that an operator makes. */
  private static Map<ExprId, Expression> definedBy(LogicalPlan plan) {
    Map<ExprId, Expression> defined = new HashMap<>();
    if (plan instanceof Expand expand) {
      List<Attribute> output = Catalyst.list(expand.output());
      for (int at = 0; at < output.size(); at++) {
        int position = at;
        List<Expression> choices =
            Catalyst.list(expand.projections()).stream().map(row -> row.apply(position)).toList();
        if (choices.stream().allMatch(choices.get(0)::semanticEquals)) {
          defined.put(output.get(at).exprId(), choices.get(0));
        }
      }
      return defined;
    }
    for (Expression expression : Catalyst.list(plan.expressions())) {
      if (expression instanceof Alias alias) {
        defined.put(alias.exprId(), alias.child());
      }
    }
    return defined;
  }

  /**
   * An expression over the columns of the nearest table, join or union below. Spark gives a
   * window's PARTITION BY aliases of its own.
   */
  private static Expression inlined(Expression expression, LogicalPlan plan) {
    Expression below = substituted(expression, definedBy(plan));
    return plan.children().size() == 1 ? inlined(below, plan.children().head()) : below;
  }

  private static boolean isFunctionOf(Expression value, List<Expression> given) {
    return given.stream().anyMatch(value::semanticEquals)
        || (!(value instanceof Attribute
                || value instanceof AggregateExpression
                || value instanceof WindowExpression)
            && Catalyst.list(value.children()).stream()
                .allMatch(child -> isFunctionOf(child, given)));
  }

  private void pushThrough(Join join, List<Expression> values) {
    JoinType type = join.joinType();
    for (boolean isLeft : List.of(true, false)) {
      LogicalPlan side = isLeft ? join.left() : join.right();
      boolean keepsItsRows =
          type instanceof InnerLike
              || (isLeft
                  ? Set.of(LeftOuter$.MODULE$, LeftSemi$.MODULE$, LeftAnti$.MODULE$).contains(type)
                  : type.equals(RightOuter$.MODULE$));
      Map<ExprId, Expression> equal =
          type instanceof InnerLike && join.condition().isDefined()
              ? equalColumns(join.condition().get(), side)
              : Map.of();
      List<Expression> own = values.stream().map(value -> substituted(value, equal)).toList();
      if (!keepsItsRows) {
        block(
            side, new Obstacle("on a side of a join where a missing row changes the result", join));
      } else if (own.stream().allMatch(value -> isOver(value, side))) {
        push(side, own);
      } else {
        block(side, new Obstacle("on a side of a join that does not give the columns", join));
      }
    }
  }

  /**
   * For each column of the other side, the expression of this side that the join's condition makes
   * it equal to.
   */
  private static Map<ExprId, Expression> equalColumns(Expression condition, LogicalPlan side) {
    Map<ExprId, Expression> equal = new HashMap<>();
    if (condition instanceof And both) {
      equal.putAll(equalColumns(both.right(), side));
      equal.putAll(equalColumns(both.left(), side));
    } else if (condition instanceof EqualTo || condition instanceof EqualNullSafe) {
      List<Expression> sides = Catalyst.list(condition.children());
      for (int at = 0; at < 2; at++) {
        // Equal values of a floating-point, collated or nested type may still differ.
        if (sides.get(at) instanceof Attribute other
            && !isOver(other, side)
            && isOver(sides.get(1 - at), side)
            && other
                .dataType()
                .typeName()
                .matches("byte|short|integer|long|decimal.*|string|date|timestamp.*|boolean")) {
          equal.put(other.exprId(), sides.get(1 - at));
        }
      }
    }
    return equal;
  }

  private static boolean isOver(Expression value, LogicalPlan plan) {
    return value.references().subsetOf(plan.outputSet());
  }

  private static Expression substituted(Expression expression, Map<ExprId, Expression> columns) {
    return expression instanceof Attribute column
        ? columns.getOrDefault(column.exprId(), column)
        : expression.mapChildren(child -> substituted(child, columns));
  }

  private void block(LogicalPlan plan, Obstacle obstacle) {
    blockSubqueries(plan, obstacle);
    if (tableOf(plan).isPresent()) {
      reads.add(new Read(tableOf(plan).get(), plan, List.of(), obstacle));
    } else if (plan instanceof WithCTE with) {
      define(with);
      block(with.plan(), obstacle);
    } else if (plan instanceof CTERelationRef cte) {
      block(requireNonNull(ctes.get(cte.cteId())), obstacle);
    } else {
      Catalyst.list(plan.children()).forEach(child -> block(child, obstacle));
    }
  }

  private void blockSubqueries(LogicalPlan plan, @Nullable Obstacle earlier) {
    Deque<Expression> open = new ArrayDeque<>(Catalyst.list(plan.expressions()));
    while (!open.isEmpty()) {
      Expression expression = open.pop();
      open.addAll(Catalyst.list(expression.children()));
      if (expression instanceof SubqueryExpression subquery) {
        block(
            subquery.plan(),
            earlier != null ? earlier : new Obstacle("in a subquery of an expression", subquery));
      }
    }
  }
}
