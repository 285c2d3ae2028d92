package dev.lakespec.program.types;

import dev.lakespec.program.sql.NormalSql;
import org.jspecify.annotations.Nullable;

/** Where a column's value comes from when a writer gives none. */
public sealed interface Generation {
  String sql();

  record Default(String expression) implements Generation {
    @Override
    public String sql() {
      return "DEFAULT " + expression;
    }
  }

  record Computed(String expression) implements Generation {
    @Override
    public String sql() {
      return "GENERATED ALWAYS AS (" + expression + ")";
    }
  }

  record Identity(boolean always, long start, long step) implements Generation {
    @Override
    public String sql() {
      return "GENERATED "
          + (always ? "ALWAYS" : "BY DEFAULT")
          + " AS IDENTITY"
          + (start == 1 && step == 1
              ? ""
              : " (START WITH " + start + " INCREMENT BY " + step + ")");
    }
  }

  /**
   * A normal form for comparing generations, as in {@link NormalSql}. Empty if {@code generation}
   * is null.
   */
  static String normalSql(@Nullable Generation generation) {
    if (generation instanceof Default value) {
      return "default " + NormalSql.of(value.expression());
    }
    if (generation instanceof Computed value) {
      return "generated " + NormalSql.of(value.expression());
    }
    return generation == null ? "" : generation.sql();
  }
}
