package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression.
 *
 * @param type null for a decimal whose precision and scale only Catalyst knows
 * @param operand null if the type table knows nothing of the type, as of a struct
 * @param shape equal for two expressions only if they are the same
 * @param traits what the expression holds
 */
record Value(
    @Nullable SqlType type,
    @Nullable Operand operand,
    Set<Origin> origins,
    Object shape,
    int traits) {
  /** The value depends on the rows. */
  static final int VARIES = 1;

  /** It reads a column that is neither grouped nor aggregated. */
  static final int UNGROUPED = 2;

  static final int AGGREGATES = 4;
  static final int WINDOW = 8;

  static Value of(@Nullable SqlType type, Set<Origin> origins, Object shape, int traits) {
    return new Value(
        type,
        Operand.computed(type == null ? TypeKind.DECIMAL : type.kind()),
        origins,
        shape,
        traits);
  }

  /** A column of a table or a subquery. It is unlike every other. */
  static Value column(@Nullable SqlType type, Set<Origin> origins) {
    return of(type, origins, new Object(), VARIES | UNGROUPED);
  }

  Value asColumn() {
    return column(type, origins);
  }

  boolean has(int anyOfTraits) {
    return (traits & anyOfTraits) != 0;
  }

  Value with(int newTraits) {
    return new Value(type, operand, origins, shape, newTraits);
  }

  /** Gives up on a value that the table knows nothing of. Every other can be sorted and grouped. */
  Operand knownOperand() {
    return NotPlain.unlessPresent(operand);
  }
}
