package dev.lakespec.program.upkeep;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The queries that compare an entity's rows in two environments.
 *
 * @param columns those that both have, by their names in the later one
 * @param byKey null unless both have the columns of the entity's key
 */
public record Comparison(
    List<String> columns,
    List<String> addedColumns,
    List<String> removedColumns,
    @Nullable ByKey byKey,
    Queries asMultisets) {
  /**
   * An entity's rows in one environment.
   *
   * @param sql what may follow {@code FROM}
   * @param types the type of each column as {@code DESCRIBE} gives it, by the column's name and in
   *     order
   */
  public record Side(String sql, Map<String, String> types) {}

  /**
   * The queries of one way to compare.
   *
   * @param counts one row: how many rows were added, removed and changed and then, with a key, how
   *     many changed in each of the columns
   * @param examples a few differences, as {@code change}, {@code row}, {@code column}, {@code
   *     before} and {@code after}, with no sensitive value
   */
  public record Queries(String counts, String examples) {}

  /** {@code repeated} is a query that has a row if some rows of one side share a key. */
  public record ByKey(List<String> key, String repeated, Queries queries) {}
}
