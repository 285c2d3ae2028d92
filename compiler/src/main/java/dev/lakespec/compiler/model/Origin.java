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
 * @param column the column's name, as that table spells it
 * @param field the path of the struct field that is read, or empty for the whole column
 * @param into the path of the struct field that the value is put in, or empty for the whole column
 */
public record Origin(String table, String column, List<String> field, List<String> into, Way way) {
  /**
   * How much of the original value is kept, from most to least. Each expression that the value
   * passes through can only reduce that.
   */
  public enum Way {
    /** The value is copied, or cast to a type in which different values stay different. */
    COPY,
    DERIVED,
    /** The value only affects a {@code count}. */
    COUNTED;

    public String id() {
      return Name.key(name());
    }
  }

  public static Origin of(String table, String column, Way way) {
    return new Origin(table, column, List.of(), List.of(), way);
  }

  /**
   * This origin after the value has passed through an expression, which may put it in any field of
   * its result.
   */
  public Origin through(Way step) {
    return into.isEmpty() && step.compareTo(way) <= 0
        ? this
        : new Origin(table, column, field, List.of(), step.compareTo(way) > 0 ? step : way);
  }

  /** This origin after the value has become the field {@code name} of a struct. */
  public Origin inField(String name) {
    return new Origin(table, column, field, Lists.concat(List.of(Name.key(name)), into), way);
  }

  /**
   * The origin of the field {@code name} of a struct that has this origin, or empty if the value
   * went into another field.
   */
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

  /** The column with the path of the field that is read, as in {@code address.city}. */
  public String path() {
    return Quote.dottedName(Lists.concat(List.of(column), field));
  }

  @Override
  public String toString() {
    return table + "." + Quote.name(column);
  }
}
