package dev.lakespec.compiler.internal.semantics.references;

import static java.util.Comparator.comparingInt;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery.Reference;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery.Wildcard;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedEventTimeWatermark;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedGenerator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStarBase;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;

/** Finds the tables that a parsed query names, skipping names that refer to a CTE in scope. */
public final class ReferenceFinder {
  private final Tokens sql;
  private final IdentityHashMap<TreeNode<?>, Reference> references = new IdentityHashMap<>();
  private final List<Wildcard> wildcards = new ArrayList<>();

  private final List<Diagnostic> mistakes = new ArrayList<>();

  private ReferenceFinder(Tokens sql) {
    this.sql = sql;
  }

  public static Optional<ParsedQuery> parse(Tokens sql, Report report) {
    return Catalyst.parseQuery(sql, report)
        .flatMap(
            plan -> {
              ReferenceFinder finder = new ReferenceFinder(sql);
              finder.walk(plan, Set.of(), null, false);
              report.addAll(finder.mistakes);
              return !finder.mistakes.isEmpty()
                  ? Optional.empty()
                  : Optional.of(
                      new ParsedQuery(
                          sql,
                          any -> Optional.of(plan),
                          null,
                          finder.references.values().stream()
                              .distinct()
                              .sorted(comparingInt(Reference::first))
                              .toList(),
                          finder.wildcards.stream().distinct().toList()));
            });
  }

  /** Reports each call in an expression that is neither built in nor one of {@code macros}. */
  public static void checkCalls(Tokens sql, Collection<String> macros, Report report) {
    Catalyst.parseExpression(sql, report).stream()
        .flatMap(expression -> unknownCalls(expression, sql, macros).stream())
        .forEach(
            call -> report.add(SqlErrors.unknownFunction(call.name(), sql, call.range(), macros)));
  }

  /** A function's name, in lower case, and its tokens. */
  public record UnknownCall(String name, SqlErrors.Range range) {}

  /**
   * The calls of functions that are neither built in nor in {@code macros}, in the order of the
   * text.
   */
  public static List<UnknownCall> unknownCalls(
      TreeNode<?> tree, Tokens sql, Collection<String> macros) {
    List<UnknownCall> unknown = new ArrayList<>();
    for (TreeNode<?> node : Catalyst.everythingIn(tree)) {
      List<String> parts =
          node instanceof UnresolvedFunction call
              ? Catalyst.list(call.nameParts())
              : node instanceof UnresolvedTableValuedFunction call
                  ? Catalyst.list(call.name())
                  : node instanceof UnresolvedGenerator call
                      ? List.of(call.name().funcName())
                      : List.of();
      String name = Name.key(String.join(".", parts));
      if (!parts.isEmpty()
          && !TableChanges.isCall(node)
          && !TypeTable.functions().contains(name)
          && !macros.contains(name)) {
        SqlErrors.find(parts, sql, 0, true)
            .ifPresent(range -> unknown.add(new UnknownCall(name, range)));
      }
    }
    return unknown.stream().distinct().sorted(comparingInt(call -> call.range().first())).toList();
  }

  private void walk(
      TreeNode<?> node, Set<String> ctes, @Nullable String alias, boolean timeTravel) {
    if (node instanceof UnresolvedWith with) {
      Set<String> scope = new HashSet<>(ctes);
      for (var definition : Catalyst.list(with.cteRelations())) {
        if (with.allowRecursion()) {
          scope.add(Name.key(definition._1()));
        }
        walk(definition._2().child(), scope, null, false);
        scope.add(Name.key(definition._1()));
      }
      walk(with.child(), scope, null, false);
    } else if (node instanceof UnresolvedRelation relation) {
      List<String> name = List.copyOf(Catalyst.list(relation.multipartIdentifier()));
      if (name.size() > 1 || !ctes.contains(Name.key(name.get(0)))) {
        references.put(relation, reference(relation, name, alias, timeTravel));
      }
    } else if (TableChanges.isCall(node)) {
      noteChanges((UnresolvedTableValuedFunction) node, alias);
    } else {
      String inner =
          node instanceof SubqueryAlias named ? named.alias() : wrapsOneTable(node) ? alias : null;
      for (TreeNode<?> child : Catalyst.inside(node)) {
        walk(child, ctes, inner, node instanceof RelationTimeTravel);
      }
      if (node instanceof LogicalPlan plan) {
        Catalyst.list(plan.expressions()).forEach(expression -> noteWildcards(expression, plan));
      }
    }
  }

  private static boolean wrapsOneTable(TreeNode<?> node) {
    return node instanceof UnresolvedEventTimeWatermark
        || node instanceof RelationTimeTravel
        || node instanceof UnresolvedSubqueryColumnAliases;
  }

  private Reference reference(
      UnresolvedRelation relation, List<String> name, @Nullable String alias, boolean timeTravel) {
    SqlErrors.Range whole = SqlErrors.rangeOf(relation, sql).orElseThrow();
    // Spark's position for a stream starts at the keyword STREAM. Skip that token, since the table
    // may be named `stream` too.
    int near = relation.isStreaming() ? whole.first() + 1 : whole.first();
    SqlErrors.Range range = SqlErrors.find(name, sql, near, false).orElse(whole);
    int aliasAfter = whole.last();
    while (sql.is(sql.next(aliasAfter), "tablesample")
        || sql.is(sql.next(aliasAfter), "repeatable")) {
      aliasAfter = sql.closing(sql.next(sql.next(aliasAfter)));
    }
    SortedMap<String, String> options = new TreeMap<>(relation.options().asCaseSensitiveMap());
    return new Reference(
        name,
        relation.isStreaming(),
        range.first(),
        range.last(),
        alias,
        aliasAfter,
        options,
        timeTravel,
        false);
  }

  private void noteChanges(UnresolvedTableValuedFunction call, @Nullable String alias) {
    int near = SqlErrors.rangeOf(call, sql).orElseThrow().first();
    int name = SqlErrors.find(List.of(TableChanges.NAME), sql, near, true).orElseThrow().first();
    int open = sql.next(name);
    int table = sql.next(open);
    if (TableChanges.isValid(call) && sql.is(sql.next(table), ",")) {
      references.put(
          call,
          new Reference(
              TableChanges.tableOf(call),
              false,
              table,
              table,
              alias,
              sql.closing(open),
              new TreeMap<>(),
              false,
              true));
    } else {
      mistakes.add(
          SqlErrors.at(
              Code.SQL_ANALYSIS,
              sql,
              new SqlErrors.Range(name, sql.closing(open)),
              "`table_changes` takes a table's name in quotes, and then one or two literal versions or times",
              "write `table_changes('layer.name', 2)`; to take each change once, read `STREAM layer.name WITH (readChangeFeed = true)`"));
    }
  }

  private void noteWildcards(Expression expression, LogicalPlan owner) {
    if (expression instanceof UnresolvedStarBase star) {
      List<LogicalPlan> sources = new ArrayList<>();
      Catalyst.list(owner.children()).forEach(child -> collectSources(child, sources));
      String qualifier = star.target().isDefined() ? star.target().get().last() : null;
      List<Reference> covers =
          sources.stream()
              .map(references::get)
              .filter(Objects::nonNull)
              .filter(table -> table.isCoveredBy(qualifier))
              .toList();
      SqlErrors.rangeOf(expression, sql)
          .flatMap(
              range ->
                  IntStream.rangeClosed(range.first(), range.last())
                      .filter(at -> sql.is(at, "*"))
                      .boxed()
                      .findFirst())
          .ifPresent(
              at ->
                  wildcards.add(
                      new Wildcard(at, covers, sources.size() == 1 || qualifier != null)));
    } else if (!(expression instanceof UnresolvedFunction call
        && call.nameParts().last().equalsIgnoreCase("count"))) {
      Catalyst.list(expression.children()).forEach(child -> noteWildcards(child, owner));
    }
  }

  /** Collects the items of a {@code FROM} clause: its tables and subqueries. */
  private static void collectSources(LogicalPlan plan, List<LogicalPlan> sources) {
    if (plan instanceof Join join && join.joinType().sql().matches("LEFT (SEMI|ANTI)")) {
      collectSources(join.left(), sources);
    } else if (plan instanceof Join
        || plan instanceof LateralJoin
        || plan instanceof Filter
        || plan instanceof Generate
        || plan instanceof Sample
        || plan instanceof SubqueryAlias
        || plan instanceof UnresolvedEventTimeWatermark) {
      Catalyst.list(plan.children()).forEach(child -> collectSources(child, sources));
    } else {
      sources.add(plan);
    }
  }
}
