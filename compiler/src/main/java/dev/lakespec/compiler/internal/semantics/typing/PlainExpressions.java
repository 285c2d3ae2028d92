package dev.lakespec.compiler.internal.semantics.typing;

import static dev.lakespec.compiler.internal.semantics.typing.PlainQuery.require;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.analysis.WindowResolution;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.NumericType;
import scala.collection.immutable.Seq;

/**
 * Resolves the expressions of one operator of a {@link PlainQuery}, from the leaves up, with
 * Spark's own functions and coercions.
 */
final class PlainExpressions {
  /** The most rounds of type coercion on one expression before the single pass gives up. */
  private static final int MAX_COERCION_ROUNDS = 10;

  private final LogicalPlan operator;
  private final OfflineAnalyzer analyzer;
  private final List<Attribute> columns = new ArrayList<>();
  private final Map<String, List<Attribute>> byName = new HashMap<>();
  private final Set<Expression> finished = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean sawWindow;

  /** The children of {@code operator} must already be resolved. */
  PlainExpressions(LogicalPlan operator, OfflineAnalyzer analyzer) {
    this.operator = operator;
    this.analyzer = analyzer;
    Catalyst.list(operator.children())
        .forEach(input -> columns.addAll(Catalyst.list(input.output())));
    for (Attribute column : columns) {
      byName.computeIfAbsent(Name.key(column.name()), any -> new ArrayList<>(1)).add(column);
    }
  }

  boolean sawWindow() {
    return sawWindow;
  }

  /** Resolves the items of a {@code SELECT} list. */
  Seq<NamedExpression> items(Seq<NamedExpression> parsed) {
    List<NamedExpression> items = new ArrayList<>();
    for (NamedExpression item : Catalyst.list(parsed)) {
      if (item instanceof UnresolvedStar star) {
        List<String> table =
            star.target().isEmpty() ? List.of() : Catalyst.list(star.target().get());
        List<Attribute> covered =
            columns.stream()
                .filter(column -> table.isEmpty() || isOf(column, table.get(0)))
                .toList();
        require(table.size() < 2 && !covered.isEmpty());
        covered.forEach(column -> items.add(at(star, column, column.name())));
      } else if (item instanceof Alias alias) {
        items.add((Alias) alias.mapChildren(this::of));
      } else {
        require(item instanceof UnresolvedAttribute);
        items.add(column((UnresolvedAttribute) item));
      }
    }
    return Catalyst.seq(items);
  }

  Expression of(Expression parsed) {
    if (parsed instanceof UnresolvedAttribute name) {
      NamedExpression found = column(name);
      return found instanceof Alias field ? field.child() : (Expression) found;
    }
    if (parsed instanceof Literal) {
      return parsed;
    }
    if (parsed instanceof WindowExpression window) {
      return window(window);
    }
    require(
        parsed instanceof UnresolvedFunction
            || parsed instanceof BinaryOperator
            || parsed instanceof CaseWhen
            || parsed instanceof Cast
            || parsed instanceof Not
            || parsed instanceof IsNull
            || parsed instanceof IsNotNull
            || parsed instanceof In
            || parsed instanceof Like
            || parsed instanceof UnaryMinus
            || parsed instanceof SortOrder);
    Expression node = parsed.mapChildren(this::of);
    // For arithmetic on dates and intervals, the result type depends on the order of the analyzer's
    // rules. So only arithmetic on numbers is handled here.
    require(
        !(node instanceof BinaryArithmetic sum)
            || (sum.left().dataType() instanceof NumericType
                && sum.right().dataType() instanceof NumericType));
    Catalyst.list(node.children()).forEach(finished::add);
    return coerced(
        node instanceof UnresolvedFunction call ? analyzer.builtIn(call).orElseThrow() : node);
  }

  private Expression window(WindowExpression parsed) {
    sawWindow = true;
    WindowSpecDefinition over =
        (WindowSpecDefinition)
            parsed.windowSpec().mapChildren(part -> part instanceof WindowFrame ? part : of(part));
    return coerced(
        WindowResolution.resolveOrder(
            WindowResolution.resolveFrame(
                new WindowExpression(of(parsed.windowFunction()), over))));
  }

  /**
   * Applies type coercion until the expression stops changing. A function may resolve to a tree of
   * new nodes, and a coercion adds casts, so those new nodes are coerced as well.
   */
  @SuppressWarnings("ReferenceEquality") // A rule returns the same object if it changes nothing.
  private Expression coerced(Expression expression) {
    if (finished.contains(expression)) {
      return expression;
    }
    Expression node = expression;
    for (int round = 0; round < MAX_COERCION_ROUNDS; round++) {
      Expression before = node.mapChildren(this::coerced);
      if (before instanceof TimeZoneAwareExpression zoned && zoned.timeZoneId().isEmpty()) {
        before = (Expression) zoned.withTimeZone("UTC");
      }
      node = before.childrenResolved() ? analyzer.coerce(before) : before;
      if (node.fastEquals(before)) {
        require(node.resolved() && node.deterministic() && !(node instanceof Generator));
        finished.add(node);
        return node;
      }
    }
    throw new UnsupportedOperationException();
  }

  private NamedExpression column(UnresolvedAttribute name) {
    List<String> parts = Catalyst.list(name.nameParts());
    String last = Lists.last(parts);
    Attribute match = null;
    int matches = 0;
    for (Attribute column : byName.getOrDefault(Name.key(last), List.of())) {
      if (column.name().equalsIgnoreCase(last)
          && (parts.size() == 1 || (parts.size() == 2 && isOf(column, parts.get(0))))) {
        match = column;
        matches++;
      }
    }
    if (match != null && matches == 1) {
      return at(name, match, last);
    }
    // Let Spark resolve a name with more parts, or a struct's field. Spark may find a hidden
    // column, which only the full analyzer can add to the plan, so give up in that case.
    NamedExpression found =
        CurrentOrigin.withOrigin(
            name.origin(),
            () -> operator.resolveChildren(name.nameParts(), analyzer.resolver()).get());
    require(((Expression) found).references().subsetOf(operator.inputSet()));
    return found;
  }

  private static boolean isOf(Attribute column, String table) {
    return column.qualifier().nonEmpty() && column.qualifier().last().equalsIgnoreCase(table);
  }

  /**
   * A reference to a column, with the spelling and the source position that it has in the query.
   */
  private static AttributeReference at(Expression place, Attribute column, String name) {
    return CurrentOrigin.withOrigin(
        place.origin(),
        () ->
            new AttributeReference(
                name,
                column.dataType(),
                column.nullable(),
                column.metadata(),
                column.exprId(),
                column.qualifier()));
  }
}
