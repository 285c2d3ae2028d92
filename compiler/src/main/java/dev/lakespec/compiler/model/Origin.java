package dev.lakespec.compiler.model;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Optional;

/**
 * One place that a column's values come from.
 *
 * @param table the dotted name that is read, in lower case
 * @param column as that table spells it
 * @param field the struct field of that column that is taken, or nothing for all of it
 * @param into the struct field that the value is put in, or nothing for the whole column
 */
public record Origin(String table, String column, List<String> field, List<String> into, Way way) {
  /** How much of the value arrives. Each step on the way can only lessen it. */
  public enum Way {
    /** It is copied, or cast to a type that still tells values apart. */
    COPY,
    DERIVED,
    /** It only decides a {@code count}. */
    COUNTED;

    public String id() {
      return Name.key(name());
    }
  }

  public static Origin of(String table, String column, Way way) {
    return new Origin(table, column, List.of(), List.of(), way);
  }

  /** After an expression whose result may hold it anywhere. */
  public Origin through(Way step) {
    return new Origin(table, column, field, List.of(), step.compareTo(way) > 0 ? step : way);
  }

  /** Once it has become the field {@code name} of a struct. */
  public Origin inField(String name) {
    return new Origin(table, column, field, Lists.concat(List.of(Name.key(name)), into), way);
  }

  /** What is left of it in one field of its struct. */
  public Optional<Origin> ofField(String name) {
    if (into.isEmpty()) {
      return Optional.of(
          way == Way.COPY
              ? new Origin(table, column, Lists.plus(field, Name.key(name)), into, way)
              : this);
    }
    return into.get(0).equalsIgnoreCase(name)
        ? Optional.of(new Origin(table, column, field, into.subList(1, into.size()), way))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return table + "." + Quote.name(column);
  }
}
