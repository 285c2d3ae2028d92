package dev.lakespec.compiler.internal.analysis.typing;

import dev.lakespec.compiler.internal.analysis.Catalyst;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Resources;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.types.DataType;

/** A resolved expression over one row. */
public final class TypedExpression {
  private static final Set<String> GENERATABLE =
      Set.copyOf(Resources.words(TypedExpression.class, "generated-column-expressions.txt"));

  private final Expression expression;

  TypedExpression(Expression item) {
    this.expression = item instanceof Alias alias ? alias.child() : item;
  }

  /** The names of the Catalyst classes that Delta allows in a generated column. */
  public static Set<String> generatable() {
    return GENERATABLE;
  }

  public SqlType type() {
    return SparkTypes.fromSpark(expression.dataType()).bare();
  }

  public boolean isDeterministic() {
    return expression.deterministic();
  }

  /** The columns that it uses, in lower case. */
  public Set<String> columns() {
    return Catalyst.list(expression.references().toSeq()).stream()
        .map(column -> Name.key(column.name()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether it casts a column, in so many words or not. */
  public boolean casts(String column) {
    return Catalyst.everythingIn(expression).stream()
        .anyMatch(
            node ->
                node instanceof org.apache.spark.sql.catalyst.expressions.Cast cast
                    && cast.child() instanceof Attribute value
                    && value.name().equalsIgnoreCase(column)
                    && !cast.dataType().equals(value.dataType()));
  }

  /** The first function in it that Delta refuses in a generated column. */
  public Optional<String> notGeneratable() {
    return Catalyst.everythingIn(expression).stream()
        .filter(
            node ->
                !GENERATABLE.contains(node.getClass().getSimpleName())
                    && !(node instanceof GetStructField || node instanceof GetArrayItem))
        .map(node -> ((Expression) node).prettyName())
        .findFirst();
  }

  /** Whether Spark takes this as the default of a column of the given type. */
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
