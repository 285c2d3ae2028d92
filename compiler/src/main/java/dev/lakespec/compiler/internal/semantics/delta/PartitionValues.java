package dev.lakespec.compiler.internal.semantics.delta;

import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.util.Optional;

/** The values that Delta cannot tell from NULL in a partition column, and so reads as NULL. */
public final class PartitionValues {
  private PartitionValues() {}

  /**
   * The values of the type that would be read back as NULL, as a SQL list in parentheses for {@code
   * IN}. Empty if the type has no such values.
   */
  public static Optional<String> lost(SqlType type) {
    if (type.isText()) {
      return Optional.of("('', '__HIVE_DEFAULT_PARTITION__')");
    }
    return type.kind() == TypeKind.BINARY ? Optional.of("(X'')") : Optional.empty();
  }
}
