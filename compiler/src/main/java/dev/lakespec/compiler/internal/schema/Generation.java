package dev.lakespec.compiler.internal.schema;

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
}
