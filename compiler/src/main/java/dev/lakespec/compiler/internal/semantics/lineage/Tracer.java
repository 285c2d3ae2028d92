package dev.lakespec.compiler.internal.semantics.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.plain.Trail;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Origin.Way;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Intersect;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.UnionLoop;
import org.apache.spark.sql.catalyst.plans.logical.UnionLoopRef;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Finds the input columns that each result column of a query comes from. A column that only selects
 * rows, as in a filter, a join or a grouping, is not an origin. For an operator that this class
 * does not know, each new column is assumed to derive from all the operator's inputs.
 */
public final class Tracer {
  /**
   * The origins of the columns of each CTE, by its ID. {@code loops} has the same for each
   * recursive CTE, as far as the recursion has been followed.
   */
  private final Map<Long, List<Set<Origin>>> ctes = new HashMap<>();

  private final Map<Long, List<Set<Origin>>> loops = new HashMap<>();

  private final Trail trail = new Trail();

  /** How many LIMITs stand above the operator that is being traced. */
  private int limits;

  private Tracer() {}

  /**
   * The origins of the columns that an expression can use, and the scope of the enclosing query.
   */
  private record Scope(Map<ExprId, Set<Origin>> columns, @Nullable Scope outer) {
    Optional<Set<Origin>> find(ExprId id) {
      return Optional.ofNullable(columns.get(id))
          .or(() -> outer == null ? Optional.empty() : outer.find(id));
    }

    Set<Origin> everything() {
      Set<Origin> all = through(Way.DERIVED, columns.values());
      all.addAll(outer == null ? Set.of() : outer.everything());
      return all;
    }
  }

  public static Trail.Trace trace(LogicalPlan plan) {
    Tracer tracer = new Tracer();
    return tracer.trail.end(
        Catalyst.list(plan.output()).stream().map(Attribute::name).toList(),
        tracer.columnsOf(plan, null));
  }

  private List<Set<Origin>> columnsOf(LogicalPlan plan, @Nullable Scope outer) {
    List<Attribute> output = Catalyst.list(plan.output());
    // An alias with a qualifier cannot be written in SQL. OfflineAnalyzer creates one for each
    // input table, with the table's name.
    if (plan instanceof SubqueryAlias table && table.identifier().qualifier().nonEmpty()) {
      String name =
          String.join(
              ".", Lists.plus(Catalyst.list(table.identifier().qualifier()), table.alias()));
      return output.stream()
          .map(column -> Set.of(Origin.of(name, column.name(), Way.COPY)))
          .toList();
    }
    if (plan instanceof WithCTE with) {
      Catalyst.list(with.cteDefs())
          .forEach(cte -> ctes.put(cte.id(), columnsOf(cte.child(), outer)));
      return columnsOf(with.plan(), outer);
    }
    if (plan instanceof CTERelationRef cte) {
      return requireNonNull(ctes.get(cte.cteId()));
    }
    if (plan instanceof UnionLoopRef loop) {
      return requireNonNull(loops.get(loop.loopId()));
    }
    if (plan instanceof UnionLoop loop) {
      return recursion(loop, outer);
    }
    if (plan instanceof Union || plan instanceof Intersect) {
      return unionOf(Catalyst.list(plan.children()), output, outer);
    }
    if (plan instanceof Except except) {
      columnsOf(except.right(), outer).forEach(origins -> trail.note(Uses.Role.FILTERS, origins));
      return columnsOf(except.left(), outer);
    }
    limits += plan instanceof GlobalLimit ? 1 : 0;
    Scope scope = new Scope(new LinkedHashMap<>(), outer);
    Catalyst.list(plan.children()).forEach(child -> addToScope(child, outer, scope));
    if (plan instanceof LateralJoin join) {
      addToScope(join.right().plan(), scope, scope);
    }
    if (plan instanceof Filter || plan instanceof Join || plan instanceof LateralJoin) {
      Catalyst.list(plan.expressions())
          .forEach(
              condition ->
                  noteCondition(
                      plan instanceof Filter ? Uses.Role.FILTERS : Uses.Role.JOINS,
                      condition,
                      scope));
    } else if (plan instanceof Aggregate aggregate) {
      Catalyst.list(aggregate.groupingExpressions())
          .forEach(key -> trail.note(Uses.Role.GROUPS, of(key, scope)));
    } else if (plan instanceof Distinct) {
      scope.columns().values().forEach(origins -> trail.note(Uses.Role.GROUPS, origins));
    } else if (plan instanceof Sort && limits > 0) {
      Catalyst.list(plan.expressions()).forEach(key -> trail.note(Uses.Role.SORTS, of(key, scope)));
    }
    limits -= plan instanceof GlobalLimit ? 1 : 0;
    return outputsOf(plan, output, scope);
  }

  /** {@code EXISTS} compares none of the columns that its query selects. */
  private void noteCondition(Uses.Role role, Expression condition, Scope scope) {
    if (condition instanceof Exists exists) {
      columnsOf(exists.plan(), scope);
    } else if (condition instanceof And || condition instanceof Or || condition instanceof Not) {
      Catalyst.list(condition.children()).forEach(part -> noteCondition(role, part, scope));
    } else {
      trail.note(role, of(condition, scope));
    }
  }

  private void addToScope(LogicalPlan input, @Nullable Scope outer, Scope into) {
    Iterator<Set<Origin>> origins = columnsOf(input, outer).iterator();
    Catalyst.list(input.output())
        .forEach(column -> into.columns().merge(column.exprId(), origins.next(), Tracer::union));
  }

  private List<Set<Origin>> outputsOf(LogicalPlan plan, List<Attribute> output, Scope scope) {
    if (plan instanceof Expand expand) {
      List<Set<Origin>> columns =
          output.stream().<Set<Origin>>map(any -> new LinkedHashSet<>()).toList();
      for (var projection : Catalyst.list(expand.projections())) {
        Iterator<Set<Origin>> column = columns.iterator();
        Catalyst.list(projection).forEach(value -> column.next().addAll(of(value, scope)));
      }
      return columns;
    }
    Map<ExprId, Set<Origin>> made = new HashMap<>();
    if (plan instanceof Generate generate) {
      Set<Origin> generated = of((Expression) generate.generator(), scope);
      Catalyst.list(generate.generatorOutput())
          .forEach(column -> made.put(column.exprId(), generated));
    } else {
      for (Expression expression : Catalyst.list(plan.expressions())) {
        if (expression instanceof Alias alias) {
          made.put(alias.exprId(), of(alias.child(), scope));
        }
      }
    }
    return output.stream()
        .map(
            column ->
                Optional.ofNullable(made.get(column.exprId()))
                    .or(() -> scope.find(column.exprId()))
                    .orElseGet(() -> unknown(plan, scope)))
        .toList();
  }

  private Set<Origin> unknown(LogicalPlan plan, Scope scope) {
    Set<Origin> all = through(Way.DERIVED, scope.columns().values());
    Catalyst.list(plan.expressions()).stream()
        .filter(expression -> !(expression instanceof Attribute))
        .forEach(expression -> all.addAll(through(Way.DERIVED, List.of(of(expression, scope)))));
    return all;
  }

  private List<Set<Origin>> unionOf(
      List<LogicalPlan> branches, List<Attribute> output, @Nullable Scope outer) {
    List<Set<Origin>> columns =
        output.stream().<Set<Origin>>map(any -> new LinkedHashSet<>()).toList();
    for (LogicalPlan branch : branches) {
      Iterator<Set<Origin>> origins = columnsOf(branch, outer).iterator();
      Iterator<Attribute> given = Catalyst.list(branch.output()).iterator();
      Iterator<Attribute> wanted = output.iterator();
      columns.forEach(
          column ->
              column.addAll(
                  cast(origins.next(), given.next().dataType(), wanted.next().dataType())));
    }
    return columns;
  }

  /**
   * The origins of a recursive CTE's columns. Each iteration can move a value into another column,
   * so this repeats until the origins stop changing.
   */
  private List<Set<Origin>> recursion(UnionLoop loop, @Nullable Scope outer) {
    List<Set<Origin>> columns = columnsOf(loop.anchor(), outer);
    while (!columns.equals(loops.put(loop.id(), columns))) {
      columns =
          unionOf(List.of(loop.anchor(), loop.recursion()), Catalyst.list(loop.output()), outer);
    }
    return columns;
  }

  private Set<Origin> of(Expression expression, Scope scope) {
    if (expression instanceof Attribute || expression instanceof OuterReference) {
      return scope.find(((NamedExpression) expression).exprId()).orElseGet(scope::everything);
    }
    if (expression instanceof Alias alias) {
      return of(alias.child(), scope);
    }
    if (expression instanceof Cast cast) {
      return cast(of(cast.child(), scope), cast.child().dataType(), cast.dataType());
    }
    if (expression instanceof GetStructField field) {
      String name = field.childSchema().fields()[field.ordinal()].name();
      return of(field.child(), scope).stream()
          .flatMap(origin -> origin.ofField(name).stream())
          .collect(toCollection(LinkedHashSet::new));
    }
    if (expression instanceof CreateNamedStruct struct) {
      Set<Origin> all = new LinkedHashSet<>();
      Iterator<Expression> values = Catalyst.list(struct.valExprs()).iterator();
      for (String name : struct.dataType().fieldNames()) {
        of(values.next(), scope).forEach(origin -> all.add(origin.inField(name)));
      }
      return all;
    }
    if (expression instanceof ScalarSubquery subquery) {
      return through(Way.DERIVED, columnsOf(subquery.plan(), scope));
    }
    List<Set<Origin>> parts =
        new ArrayList<>(
            expression instanceof SubqueryExpression subquery
                ? columnsOf(subquery.plan(), scope)
                : List.of());
    Catalyst.list(expression.children()).forEach(child -> parts.add(of(child, scope)));
    if (expression instanceof Count && parts.stream().allMatch(Set::isEmpty)) {
      return Trail.rowsOf(scope.columns().values());
    }
    // Spark turns the USING column of a full join into a coalesce, so a coalesce counts as a copy
    // of its arguments.
    return expression instanceof Coalesce
        ? parts.stream().reduce(Set.of(), Tracer::union)
        : through(isCount(expression) ? Way.COUNTED : Way.DERIVED, parts);
  }

  private static boolean isCount(Expression expression) {
    return expression instanceof WindowExpression window
        ? isCount(window.windowFunction())
        : expression instanceof AggregateExpression aggregate
            && aggregate.aggregateFunction() instanceof Count;
  }

  /**
   * The origins after a cast. The value remains a copy if the cast keeps different values distinct,
   * and otherwise becomes derived. A cast between structs pairs their fields by position, so the
   * field names of the origins no longer apply after it.
   */
  private static Set<Origin> cast(Set<Origin> origins, DataType from, DataType to) {
    boolean keepsValuesDistinct =
        DataType.equalsIgnoreCaseAndNullability(from, to)
            || (isExact(from) && isExact(to))
            || (from instanceof DateType && to instanceof StringType)
            || (from instanceof StringType && to instanceof DateType);
    return keepsValuesDistinct ? origins : through(Way.DERIVED, List.of(origins));
  }

  private static boolean isExact(DataType type) {
    return type instanceof StringType
        || type instanceof IntegralType
        || type instanceof DecimalType
        || type instanceof BinaryType;
  }

  private static Set<Origin> through(Way step, Collection<Set<Origin>> parts) {
    Set<Origin> all = new LinkedHashSet<>();
    parts.forEach(part -> part.forEach(origin -> all.add(origin.through(step))));
    return all;
  }

  private static Set<Origin> union(Set<Origin> one, Set<Origin> other) {
    Set<Origin> all = new LinkedHashSet<>(one);
    all.addAll(other);
    return all;
  }
}
