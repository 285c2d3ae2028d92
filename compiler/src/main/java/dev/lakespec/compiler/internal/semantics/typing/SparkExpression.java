package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Resources;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentCatalog;
import org.apache.spark.sql.catalyst.expressions.CurrentDatabase;
import org.apache.spark.sql.catalyst.expressions.CurrentUser;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Now;
import org.apache.spark.sql.catalyst.expressions.With;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.optimizer.RewriteWithExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** An expression over one row, as Catalyst has resolved it. */
public final class SparkExpression {
  private static final Set<String> GENERATABLE =
      Set.copyOf(Resources.words(SparkExpression.class, "generated-column-expressions.txt"));

  private final Expression expression;

  SparkExpression(Expression item) {
    this.expression = item instanceof Alias alias ? alias.child() : item;
  }

  /** The names of the Catalyst classes that Delta allows in a generated column. */
  public static Set<String> generatable() {
    return GENERATABLE;
  }

  SqlType type() {
    return SparkTypes.fromSpark(expression.dataType()).bare();
  }

  boolean isDeterministic() {
    return expression.deterministic();
  }

  /** The names of the columns that the expression uses, in lower case. */
  Set<String> columns() {
    return Catalyst.list(expression.references().toSeq()).stream()
        .map(column -> Name.key(column.name()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether the expression casts the column to another type, explicitly or implicitly. */
  public boolean casts(String column) {
    return Catalyst.everythingIn(expression).stream()
        .anyMatch(
            node ->
                node instanceof Cast cast
                    && cast.child() instanceof Attribute value
                    && value.name().equalsIgnoreCase(column)
                    && !cast.dataType().equals(value.dataType()));
  }

  /** The first function in the expression that Delta does not allow in a generated column. */
  public Optional<String> notGeneratable() {
    return Catalyst.everythingIn(expression).stream()
        .filter(
            node ->
                !GENERATABLE.contains(node.getClass().getSimpleName())
                    && !(node instanceof GetStructField || node instanceof GetArrayItem))
        // Delta's list has nullif, but not the node that Spark puts in its place.
        .map(node -> node instanceof With ? "nullif" : ((Expression) node).prettyName())
        .findFirst();
  }

  /** Whether the whole expression is {@code now()}. */
  public boolean isNow() {
    return expression instanceof Now;
  }

  /**
   * The first function in the expression that needs a session, such as {@code current_user}. Only a
   * session's optimizer fills in the value of such a function.
   */
  public Optional<String> sessionFunction() {
    return Catalyst.everythingIn(expression).stream()
        .filter(
            node ->
                node instanceof CurrentUser
                    || node instanceof CurrentDatabase
                    || node instanceof CurrentCatalog)
        .map(node -> ((Expression) node).prettyName())
        .findFirst();
  }

  /**
   * Whether the expression contains a function that Spark rewrites to use one value twice, such as
   * {@code nullif} or {@code BETWEEN}.
   */
  public boolean sharesSubexpression() {
    return hasSharedSubexpression(replaced());
  }

  /**
   * Whether the expression must be wrapped in {@code IF} for Delta to evaluate it as a CHECK. Delta
   * rewrites shared subexpressions in a single pass. That pass misses nested shared subexpressions,
   * unless they are inside a branch of a conditional.
   */
  public boolean needsBranchInCheck() {
    return hasSharedSubexpression(Catalyst.run(() -> RewriteWithExpression.apply(replaced())));
  }

  private LogicalPlan replaced() {
    return Catalyst.run(
        () -> ReplaceExpressions.apply(new Filter(expression, new OneRowRelation())));
  }

  private static boolean hasSharedSubexpression(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.WITH_EXPRESSION());
  }

  /** Why Spark cannot reduce this default to a value of the column, if it cannot. */
  public static Optional<String> faultOfDefault(Tokens sql, Column column) {
    DataType type = SparkTypes.withLengths(column.type());
    try {
      return Catalyst.run(
          () -> {
            ResolveDefaultColumns.analyze(column.name(), type, sql.text(), "CREATE TABLE");
            return Optional.empty();
          });
    } catch (Exception refused) {
      return Optional.of(
          SqlErrors.condition(refused).matches(".*\\.(NOT_CONSTANT|UNRESOLVED_EXPRESSION)")
              ? "it is not a constant to Spark"
              : SqlErrors.messageOf(refused));
    }
  }

  /** Whether the expression is a constant that Spark can work out at once. */
  public boolean isConstant() {
    return expression.foldable();
  }

  /**
   * Why the value cannot stand in a column of this type, if it cannot. A number must keep all its
   * digits.
   */
  public Optional<String> misfit(SqlType type) {
    DataType target = SparkTypes.toSpark(type);
    if (!canCast(type(), type)) {
      return Optional.of("it is " + type().sql());
    }
    if (expression.dataType() instanceof StructType given
        && target instanceof StructType wanted
        && isReordered(given, wanted)) {
      return Optional.of("its fields are in another order");
    }
    try {
      return Catalyst.run(
          () -> {
            Object value =
                isConstant()
                    ? cast(cast(expression, target), DataTypes.StringType).eval(null)
                    : null;
            Object written =
                value == null ? null : cast(expression, DataTypes.StringType).eval(null);
            return written != null && isChanged(written.toString(), String.valueOf(value), target)
                ? Optional.of("it would become " + value)
                : Optional.empty();
          });
    } catch (Exception refused) {
      return Optional.of(
          SqlErrors.condition(refused).contains("INVALID_INPUT")
              ? "it spells no such value"
              : "it is out of that type's range");
    }
  }

  /**
   * Whether a constant loses digits or a time of day. A floating-point type may take the nearest
   * value.
   */
  private boolean isChanged(String written, String converted, DataType target) {
    DataType own = expression.dataType().asNullable();
    if (own.sameType(target) || expression.containsPattern(TreePattern.CURRENT_LIKE())) {
      return false;
    }
    if (own instanceof StringType) {
      return target instanceof DateType
          ? !Objects.equals(
              cast(expression, DataTypes.TimestampType).eval(null),
              cast(cast(expression, target), DataTypes.TimestampType).eval(null))
          : (target instanceof IntegralType || target instanceof DecimalType)
              && new BigDecimal(written.strip()).compareTo(new BigDecimal(converted)) != 0;
    }
    return !own.existsRecursively(part -> part instanceof StringType || part instanceof NullType)
        && !target.existsRecursively(
            part -> part instanceof FloatType || part instanceof DoubleType)
        && Cast.canAnsiCast(target, own)
        && !written.equals(
            String.valueOf(
                cast(cast(cast(expression, target), own), DataTypes.StringType).eval(null)));
  }

  public static boolean canCast(SqlType from, SqlType to) {
    return Catalyst.run(() -> Cast.canAnsiCast(SparkTypes.toSpark(from), SparkTypes.toSpark(to)));
  }

  /** A cast pairs the fields of structs by position, whatever their names are. */
  private static boolean isReordered(StructType given, StructType wanted) {
    List<String> names = Arrays.stream(given.fieldNames()).map(Name::key).toList();
    List<String> others = Arrays.stream(wanted.fieldNames()).map(Name::key).toList();
    return !names.equals(others) && others.containsAll(names);
  }

  private static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, scala.Option.apply("UTC"));
  }

  /** Whether Spark accepts the expression as the default of a column of the given type. */
  public boolean fitsAsDefault(SqlType type) {
    DataType target = SparkTypes.toSpark(type);
    try {
      return Catalyst.run(
          () -> {
            ResolveDefaultColumns.coerceDefaultValue(expression, target, "CREATE TABLE", "", "");
            return true;
          });
    } catch (Exception refused) {
      return false;
    }
  }
}
