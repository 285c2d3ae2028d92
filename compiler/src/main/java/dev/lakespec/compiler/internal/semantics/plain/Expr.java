package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.program.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression of the plain subset. */
public sealed interface Expr {
  /** A column, as the query spells it. */
  record Reference(@Nullable String table, String column) implements Expr {}

  record Constant(Operand operand, String text) implements Expr {}

  /**
   * A function, an operator or a cast.
   *
   * @param form its name in the {@link TypeTable}, such as {@code lower}, {@code +} or {@code count
   *     distinct}
   */
  record Call(String form, List<Expr> arguments) implements Expr {}

  /** A cast to a decimal type. The table is asked only whether it is allowed. */
  record DecimalCast(Call cast, SqlType type) implements Expr {}

  /** Conditions that are joined by {@code and} alone, or by {@code or} alone. */
  record Junction(String form, List<Expr> parts) implements Expr {}

  /** There is one value more than there are conditions if the expression has an {@code ELSE}. */
  record Case(List<Expr> conditions, List<Expr> values) implements Expr {}

  /** {@code framed} is true if the window has a {@code ROWS BETWEEN}. */
  record Window(Call call, List<Expr> partitions, List<Expr> order, boolean framed)
      implements Expr {}
}
