package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnsupportedOperationChecker;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnionLoop;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.streaming.OutputMode;
import scala.Option;
import scala.runtime.AbstractPartialFunction;

/**
 * Finds why Spark would refuse a streaming query. Spark checks some rules when a stream starts, and
 * other rules only when it plans a batch. Spark's planner needs a session, so this class applies
 * the planner's rules itself, to the same optimized plan that the planner would get.
 */
final class StreamRules {
  /** The reason completes "Spark cannot run this query on a stream:". A remedy may be empty. */
  record Refusal(String reason, String remedy) {}

  private static final String WATERMARK = "`WATERMARK column DELAY OF INTERVAL ...`";

  private final LogicalPlan plan;
  private final boolean oneWatermark;

  /** {@code oneWatermark} is false if a setting lets a stream have several event times. */
  StreamRules(LogicalPlan plan, boolean oneWatermark) {
    this.plan = plan;
    this.oneWatermark = oneWatermark;
  }

  Optional<Refusal> atStart() {
    try {
      UnsupportedOperationChecker.checkForStreaming(plan, OutputMode.Append());
      return Optional.empty();
    } catch (Exception refused) {
      String reason = SqlErrors.messageOf(refused);
      if (SqlErrors.condition(refused).startsWith("STREAMING_OUTPUT_MODE")) {
        return Optional.of(notGroupedByEventTime());
      }
      if (!reason.contains("watermark")) {
        return Optional.of(new Refusal(reason, ""));
      }
      boolean bothHaveOne =
          nodes(plan)
              .filter(StreamRules::joinsStreams)
              .flatMap(join -> Catalyst.list(join.children()).stream())
              .allMatch(side -> eventTimes(Catalyst.list(side.output())) > 0);
      return Optional.of(
          new Refusal(
              reason,
              (bothHaveOne ? "" : "give each stream a " + WATERMARK + ", and ")
                  + "limit in ON how far the two watermarked times may lie apart, as in"
                  + " `b.time BETWEEN a.time AND a.time + INTERVAL 1 HOUR`"));
    }
  }

  Optional<Refusal> atPlanning(CatalogManager catalogs) {
    // Optimizing takes longer than analysis, and most streams only select, filter and look up.
    if (!plan.containsPattern(TreePattern.PLAN_EXPRESSION())
        && nodes(plan).noneMatch(StreamRules::mayBeRefused)) {
      return Optional.empty();
    }
    LogicalPlan optimized;
    try {
      optimized = new Optimizer(catalogs) {}.execute(withRows(plan));
    } catch (RuntimeException constantFails) {
      // Evaluating a constant such as 1 / 0 failed. That error has nothing to do with streaming,
      // and the run will report it.
      return Optional.empty();
    }
    return nodes(optimized)
        .filter(LogicalPlan::isStreaming)
        .flatMap(node -> refusalOf(node).stream())
        .findFirst();
  }

  private static boolean mayBeRefused(LogicalPlan node) {
    return node.isStreaming()
        && (joinsStreams(node)
            || node instanceof Aggregate
            || node instanceof Distinct
            || node instanceof Except
            || node instanceof EventTimeWatermark
            || node instanceof UnionLoop);
  }

  private Optional<Refusal> refusalOf(LogicalPlan node) {
    if (node instanceof Join join && joinsStreams(join)) {
      return ofJoin(join);
    }
    if (node instanceof Aggregate groups) {
      return ofGroups(Catalyst.list(groups.groupingExpressions()));
    }
    if (node instanceof UnionLoop) {
      return refuse("a recursive CTE reads the stream", "");
    }
    if (oneWatermark && node instanceof EventTimeWatermark outer && hasWatermark(outer.child())) {
      return refuse("a WATERMARK is put on rows that already have one", "remove the outer one");
    }
    return Optional.empty();
  }

  private Optional<Refusal> ofJoin(Join join) {
    var equality = ExtractEquiJoinKeys.unapply(join);
    if (equality.isEmpty()) {
      return refuse(
          "two streams are joined with no equality between their columns",
          "require one in the join, as in `ON a.id = b.id AND ...`");
    }
    if (oneWatermark
        && Stream.of(join.left(), join.right())
            .anyMatch(side -> eventTimes(Catalyst.list(side.output())) > 1)) {
      return refuse(
          "one side of a join of streams has several watermarked times",
          "use only one of them in and after that join");
    }
    return ofKeys(Catalyst.list(equality.get()._2()));
  }

  private Optional<Refusal> ofGroups(List<Expression> keys) {
    long times = eventTimes(keys);
    if (times == 0) {
      return Optional.of(
          nodes(plan).anyMatch(node -> node instanceof Except && node.isStreaming())
              ? new Refusal(
                  "EXCEPT would have to remember every row", "write a LEFT ANTI JOIN in its place")
              : new Refusal(
                  "a subquery that depends on each row needs the stream's distinct values",
                  "relate the subquery to the stream by `=` alone, or write it as a join"));
    }
    if (oneWatermark && times > 1) {
      return refuse("the rows are grouped by several watermarked times", "group by one of them");
    }
    if (keys.stream().allMatch(key -> hasMetadata(key, SessionWindow.marker()))) {
      return refuse(
          "the rows are grouped by a session window alone", "group by another column as well");
    }
    return ofKeys(keys);
  }

  private static Optional<Refusal> ofKeys(List<Expression> keys) {
    return keys.stream().allMatch(key -> UnsafeRowUtils.isBinaryStable(key.dataType()))
        ? Optional.empty()
        : refuse(
            "the rows are grouped or joined by text with a collation",
            "compare plain text, such as `lower(column)`");
  }

  private Refusal notGroupedByEventTime() {
    return new Refusal(
        "GROUP BY, DISTINCT and UNION write a row only once a watermark has passed its time, and"
            + " these rows are not grouped by a watermarked time",
        (hasWatermark(plan) ? "" : "add " + WATERMARK + " after the table, and ")
            + "group by the watermarked column or by `window(column, '1 hour')`");
  }

  private static Optional<Refusal> refuse(String reason, String remedy) {
    return Optional.of(new Refusal(reason, remedy));
  }

  private static boolean joinsStreams(LogicalPlan node) {
    return node instanceof Join join && join.left().isStreaming() && join.right().isStreaming();
  }

  private static boolean hasWatermark(LogicalPlan plan) {
    return nodes(plan).anyMatch(node -> node instanceof EventTimeWatermark && node.isStreaming());
  }

  private static long eventTimes(List<?> columns) {
    return columns.stream()
        .filter(column -> hasMetadata(column, EventTimeWatermark.delayKey()))
        .map(column -> ((NamedExpression) column).exprId())
        .distinct()
        .count();
  }

  private static boolean hasMetadata(Object column, String key) {
    return column instanceof NamedExpression named && named.metadata().contains(key);
  }

  private static Stream<LogicalPlan> nodes(LogicalPlan plan) {
    return Catalyst.everythingIn(plan).stream()
        .filter(LogicalPlan.class::isInstance)
        .map(LogicalPlan.class::cast);
  }

  /**
   * Gives each table two placeholder rows. Otherwise the optimizer would remove operators that do
   * nothing on an empty or one-row table.
   */
  private static LogicalPlan withRows(LogicalPlan plan) {
    return plan.transformUpWithSubqueries(
        new AbstractPartialFunction<>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node instanceof LocalRelation
                || node instanceof StreamingRelationV2
                || node instanceof DataSourceV2Relation;
          }

          @Override
          public LogicalPlan apply(LogicalPlan table) {
            InternalRow row = new GenericInternalRow(table.output().size());
            return new LocalRelation(
                table.output(),
                Catalyst.seq(List.of(row, row)),
                table.isStreaming(),
                Option.empty());
          }
        });
  }
}
