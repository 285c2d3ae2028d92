package dev.lakespec.program.types;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a spec says about the past of its columns. A hint that no longer applies does nothing.
 *
 * @param renames the earlier name of the column or field at each path, which is in lower case
 * @param backfills by the column's name in lower case
 */
public record ColumnHints(Map<List<String>, String> renames, Map<String, Backfill> backfills) {
  public static final ColumnHints NONE = new ColumnHints(Map.of(), Map.of());

  /**
   * The value for existing rows: when the column is added or, with {@code from}, while it has that
   * type. Only a plan makes one that {@code overwrites}, which applies although the type stays.
   */
  public record Backfill(@Nullable SqlType from, String expression, boolean overwrites) {
    public Backfill(@Nullable SqlType from, String expression) {
      this(from, expression, false);
    }
  }
}
