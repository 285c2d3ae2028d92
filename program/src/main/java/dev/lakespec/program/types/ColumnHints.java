package dev.lakespec.program.types;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The migration hints ({@code RENAMED FROM} and {@code BACKFILL}) of a table's columns. A migration
 * hint that no longer applies is ignored.
 *
 * @param renames the earlier name of each renamed column or field, by its current path in lower
 *     case
 * @param backfills the {@code BACKFILL} of each column, by the column's name in lower case
 */
public record ColumnHints(Map<List<String>, String> renames, Map<String, Backfill> backfills) {
  public static final ColumnHints NONE = new ColumnHints(Map.of(), Map.of());

  /**
   * The expression that gives existing rows their value in a column.
   *
   * @param from null if the backfill applies when the column is added; otherwise it applies when
   *     the column's type changes from this type
   * @param overwrites whether the backfill applies even though the type stays the same. Only the
   *     planner sets this; a spec cannot
   */
  public record Backfill(@Nullable SqlType from, String expression, boolean overwrites) {
    public Backfill(@Nullable SqlType from, String expression) {
      this(from, expression, false);
    }
  }
}
