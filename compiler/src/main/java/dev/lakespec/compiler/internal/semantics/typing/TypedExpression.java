package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.program.types.SqlType;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An expression over one row that has no error. */
public final class TypedExpression {
  private final SqlType type;
  private final Set<String> columns;
  private final boolean deterministic;
  private final Supplier<SparkExpression> resolver;
  private @Nullable SparkExpression resolved;

  TypedExpression(
      SqlType type,
      Set<String> columns,
      boolean deterministic,
      Supplier<SparkExpression> resolver) {
    this.type = type;
    this.columns = columns;
    this.deterministic = deterministic;
    this.resolver = resolver;
  }

  public SqlType type() {
    return type;
  }

  /** The names of the columns that the expression uses, in lower case. */
  public Set<String> columns() {
    return columns;
  }

  public boolean isDeterministic() {
    return deterministic;
  }

  /** Answers the other questions. For a plain expression, this starts Catalyst. */
  public SparkExpression inSpark() {
    if (resolved == null) {
      resolved = resolver.get();
    }
    return resolved;
  }
}
