package dev.lakespec.compiler;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.program.Unstable;
import java.util.Optional;
import java.util.Set;

/** The functions that are built into Spark. */
@Unstable
public final class SparkFunctions {
  private SparkFunctions() {}

  public static Set<String> names() {
    return TypeTable.functions();
  }

  /** Spark's own description of a function. */
  public static Optional<String> usageOf(String name) {
    return Catalyst.usageOf(name);
  }
}
