package dev.lakespec.compiler.internal.model;

import dev.lakespec.compiler.internal.text.DottedName;

/** What a name in a query stands for. */
public sealed interface Relation {
  /** An entity of the project or, if {@code table} is not {@code entity}, its error table. */
  record Own(EntityName table, EntityName entity) implements Relation {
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
