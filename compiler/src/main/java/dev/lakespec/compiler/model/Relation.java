package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import java.util.Optional;

/** What a name in a query stands for. */
public sealed interface Relation {
  /** An entity of the project or, if {@code table} is not {@code entity}, one of its companions. */
  record Own(EntityName table, EntityName entity) implements Relation {
    public Optional<Companion> companion() {
      return table.equals(entity) ? Optional.empty() : Companion.bySuffix(table.name());
    }

    @Override
    public String toString() {
      return table.toString();
    }
  }

  /** A table that others own. Its name may hold variables. */
  record External(DottedName name) implements Relation {
    @Override
    public String toString() {
      return name.toString();
    }
  }
}
