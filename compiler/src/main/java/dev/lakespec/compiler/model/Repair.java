package dev.lakespec.compiler.model;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Set;

/**
 * A {@code REPAIR}, which changes some rows as the query gives them.
 *
 * @param condition SQL with its macros inlined
 */
public record Repair(
    String name, Span span, String condition, List<Assignment> assignments, List<String> notes) {
  /** The struct column in which a repaired row keeps the row as it came. */
  public static final String ORIGINAL = "_original";

  /** The struct column that says, for each repair, whether it changed the row. */
  public static final String CHANGES = "_repairs";

  /**
   * A new value for one of the query's columns.
   *
   * @param value SQL of the column's type
   * @param uses the columns that the value and the repair's condition use, in lower case
   */
  public record Assignment(Column column, String value, Set<String> uses) {}

  /**
   * The column that says whether this repair changed the row, until it becomes a field of {@link
   * #CHANGES}.
   */
  public String flag() {
    return "_repaired_" + Name.key(name);
  }

  public boolean sets(String columnKey) {
    return assignments.stream().anyMatch(each -> each.column().key().equals(columnKey));
  }
}
