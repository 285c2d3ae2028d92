package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.semantics.plain.PlainTyper;
import dev.lakespec.program.types.Column;
import java.util.List;

/**
 * A table, view, file set or topic that a query reads.
 *
 * @param name the name that its columns may be qualified with
 * @param hidden the hidden columns of a file set or a topic
 */
public record Input(List<String> name, List<Column> columns, List<Column> hidden) {
  public Input(List<String> name, List<Column> columns) {
    this(name, columns, List.of());
  }

  /** Whether it is a file set or a topic. */
  public boolean files() {
    return !hidden.isEmpty();
  }

  PlainTyper.Source plain() {
    return new PlainTyper.Source(name, columns);
  }
}
