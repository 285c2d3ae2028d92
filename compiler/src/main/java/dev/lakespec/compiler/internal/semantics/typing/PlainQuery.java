package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.NaturalJoin;
import org.apache.spark.sql.catalyst.plans.UsingJoin;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;

/**
 * A fast path that resolves a query in a single pass, if the query has only {@code WITH}, {@code
 * SELECT}, {@code JOIN ON}, {@code WHERE} and {@code GROUP BY}. Spark's analyzer needs several
 * passes of about fifty rules for the same query.
 *
 * <p>The fast path never reports an error. On any other construct, and on any mistake, it gives up
 * and leaves the query to the analyzer.
 */
final class PlainQuery {
  private final OfflineAnalyzer analyzer;

  /**
   * The plan of each CTE, by name. A CTE is inlined where it is used, and its entry then becomes
   * empty. A second use would need new column IDs, so the fast path gives up on it.
   */
  private final Map<String, Optional<LogicalPlan>> ctes = new HashMap<>();

  private PlainQuery(OfflineAnalyzer analyzer) {
    this.analyzer = analyzer;
  }

  /**
   * The resolved plan, or nothing if the fast path gave up. The plan must still pass the analyzer's
   * {@code checkAnalysis}.
   */
  static Optional<LogicalPlan> resolve(LogicalPlan parsed, OfflineAnalyzer analyzer) {
    try {
      LogicalPlan plan = new PlainQuery(analyzer).query(parsed);
      analyzer.checkAnalysis(plan);
      return Optional.of(plan);
    } catch (Exception | AssertionError | StackOverflowError notPlain) {
      return Optional.empty();
    }
  }

  /** Abandons the fast path unless {@code plain} is true. */
  static void require(boolean plain) {
    if (!plain) {
      throw new UnsupportedOperationException();
    }
  }

  private LogicalPlan query(LogicalPlan parsed) {
    if (!(parsed instanceof UnresolvedWith with)) {
      return operator(parsed);
    }
    require(!with.allowRecursion());
    for (var cte : Catalyst.list(with.cteRelations())) {
      require(
          Quote.isPlain(cte._1())
              && ctes.put(Name.key(cte._1()), Optional.of(operator(cte._2()))) == null);
    }
    LogicalPlan plan = operator(with.child());
    require(ctes.values().stream().allMatch(Optional::isEmpty));
    return plan;
  }

  private LogicalPlan operator(LogicalPlan node) {
    if (node instanceof UnresolvedRelation table) {
      return table(table);
    }
    require(
        node instanceof Project
            || node instanceof Filter
            || node instanceof Aggregate
            || node instanceof Join
            || node instanceof SubqueryAlias
            || node instanceof Distinct);
    List<LogicalPlan> inputs = Catalyst.list(node.children()).stream().map(this::operator).toList();
    LogicalPlan over = node.withNewChildren(Catalyst.seq(inputs));
    if (node instanceof SubqueryAlias || node instanceof Distinct) {
      return over;
    }
    PlainExpressions expressions = new PlainExpressions(over, analyzer);
    if (node instanceof Project select) {
      Project project = new Project(expressions.items(select.projectList()), inputs.get(0));
      return expressions.sawWindow() ? analyzer.ExtractWindowExpressions().apply(project) : project;
    }
    LogicalPlan resolved;
    if (node instanceof Aggregate groups) {
      require(
          Catalyst.list(groups.groupingExpressions()).stream()
              .noneMatch(Literal.class::isInstance));
      resolved =
          new Aggregate(
              Catalyst.seq(
                  Catalyst.list(groups.groupingExpressions()).stream()
                      .map(expressions::of)
                      .toList()),
              expressions.items(groups.aggregateExpressions()),
              inputs.get(0),
              groups.hint());
    } else {
      require(
          !(node instanceof Join join
              && (join.joinType() instanceof UsingJoin || join.joinType() instanceof NaturalJoin)));
      resolved = over.mapExpressions(expressions::of);
    }
    require(!expressions.sawWindow());
    return resolved;
  }

  private LogicalPlan table(UnresolvedRelation table) {
    List<String> name = Catalyst.list(table.multipartIdentifier());
    require(name.stream().allMatch(Quote::isPlain));
    if (name.size() > 1 || !ctes.containsKey(Name.key(name.get(0)))) {
      return analyzer.input(table).orElseThrow();
    }
    require(!table.isStreaming() && table.options().isEmpty());
    return requireNonNull(ctes.put(Name.key(name.get(0)), Optional.empty())).orElseThrow();
  }
}
