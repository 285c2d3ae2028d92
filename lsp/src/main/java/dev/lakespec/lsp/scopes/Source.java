package dev.lakespec.lsp.scopes;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, a CTE or a subquery in a {@code FROM}.
 *
 * @param name what may stand before its columns, in parts. Any ending of it will do
 * @param symbol what that name stands for; null for a subquery without an alias
 * @param hidden columns that can be named, but are not part of {@code *}
 */
public record Source(
    List<String> name, @Nullable Symbol symbol, List<Output> columns, List<Output> hidden) {
  public static Source unnamed(List<Output> columns) {
    return new Source(List.of(), null, columns, List.of());
  }

  boolean answersTo(List<String> qualifier) {
    return !qualifier.isEmpty()
        && qualifier.size() <= name.size()
        && Lists.from(name, name.size() - qualifier.size()).equals(qualifier);
  }

  public List<Output> allColumns() {
    return Lists.concat(columns, hidden);
  }

  /** The SQL that goes before one of its columns. */
  String qualifier() {
    return name.isEmpty() ? "" : Quote.name(Lists.last(name)) + ".";
  }
}
