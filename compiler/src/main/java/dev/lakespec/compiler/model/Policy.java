package dev.lakespec.compiler.model;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A mask or a row filter, as it applies to one table.
 *
 * @param masked the column whose values it replaces; null for a row filter
 * @param expression SQL with its macros inlined, of exactly the masked column's type
 * @param others the further columns that it uses, in the table's order
 */
public record Policy(@Nullable Column masked, String expression, List<Column> others, Span span) {
  /**
   * The Databricks functions that test for membership of a group. On the target {@code spark}, the
   * environment's {@code group.} keys decide their results.
   */
  public static final Set<String> MEMBERSHIP = Set.of("is_member", "is_account_group_member");

  /**
   * The suffix of the view that shows an entity through its masks and row filter on open-source
   * Spark.
   */
  public static final String SECURED = "_secured";

  /** The columns that the expression takes as arguments. The masked column comes first. */
  public List<Column> inputs() {
    return masked == null ? others : Lists.concat(List.of(masked), others);
  }
}
