package dev.lakespec.lsp.scopes;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or of a query's result.
 *
 * @param symbol what the column has its name from. A column that is selected without an alias keeps
 *     its symbol
 * @param type null if it is not known
 * @param item null unless a select list gives the column without an alias
 */
public record Output(String name, Symbol symbol, @Nullable SqlType type, @Nullable Item item) {
  /** How a select list gives a column without an alias. */
  public sealed interface Item {}

  /** By its name, whose last part is at {@code span}. */
  public record Bare(Span span) implements Item {}

  /**
   * Through a {@code *}.
   *
   * @param except the parenthesis that opens the star's {@code EXCEPT} list, if it has one
   * @param end where the whole item ends
   * @param qualifier what must stand before the column's name to select it, such as {@code o.}
   */
  public record Starred(Span star, @Nullable Span except, Span end, String qualifier)
      implements Item {}

  /** A name that is defined at this place. */
  public static Output local(Name name, @Nullable SqlType type) {
    return new Output(name.text(), new Symbol.Local(name.span()), type, null);
  }

  public String key() {
    return Name.key(name);
  }

  Output givenBy(Item given) {
    return new Output(name, symbol, type, given);
  }

  /** The fields of a table's struct column, or of the structs in an array. */
  public List<Output> fields() {
    SqlType inner = type instanceof SqlType.ArrayOf array ? array.element() : type;
    return inner instanceof SqlType.StructOf struct && symbol instanceof Symbol.Field column
        ? struct.fields().stream()
            .map(
                field ->
                    new Output(
                        field.name(),
                        new Symbol.Field(column.table(), Lists.plus(column.path(), field.key())),
                        field.type(),
                        null))
            .toList()
        : List.of();
  }

  public static Optional<Output> find(List<Output> columns, String key) {
    return columns.stream().filter(column -> column.name.equalsIgnoreCase(key)).findFirst();
  }
}
