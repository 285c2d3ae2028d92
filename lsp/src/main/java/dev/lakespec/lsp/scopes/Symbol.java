package dev.lakespec.lsp.scopes;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;

/** Something that a name can stand for. All names are in lower case. */
public sealed interface Symbol {
  /** An entity, a private view or an EXTERNAL table. A companion table counts as its entity. */
  record Table(String name) implements Symbol {}

  /** A column of a table or, if the path is longer, a field of a struct. */
  record Field(String table, List<String> path) implements Symbol {
    public Field(String table, String column) {
      this(table, List.of(Name.key(column)));
    }
  }

  /** A CTE, an alias or a parameter, which is known by the place of its definition. */
  record Local(Span definition) implements Symbol {}

  record Declared(Kind kind, String name) implements Symbol {}

  /** Macros count as functions. */
  enum Kind {
    FUNCTION,
    TEMPLATE,
    GROUP,
    LAYER
  }
}
