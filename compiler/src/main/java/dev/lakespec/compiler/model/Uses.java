package dev.lakespec.compiler.model;

import dev.lakespec.program.source.Name;
import java.util.List;
import java.util.Map;

/**
 * What a query takes from its inputs besides the values of its columns.
 *
 * @param conditions the columns that decide which rows the query gives
 * @param countedRows by the name of a result column in lower case, the tables whose rows it counts
 *     with {@code count(*)}
 */
public record Uses(List<Condition> conditions, Map<String, List<String>> countedRows) {
  public static final Uses NONE = new Uses(List.of(), Map.of());

  public record Condition(Role role, Origin origin) {}

  /** How a column decides about rows. It sorts only if a LIMIT then cuts the rows. */
  public enum Role {
    FILTERS,
    JOINS,
    GROUPS,
    SORTS;

    public String id() {
      return Name.key(name());
    }
  }

  /** The columns that filters and joins compare. */
  public List<Origin> compared() {
    return conditions.stream()
        .filter(each -> each.role == Role.FILTERS || each.role == Role.JOINS)
        .map(Condition::origin)
        .distinct()
        .toList();
  }
}
