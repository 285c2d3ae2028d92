package dev.lakespec.compiler.model;

import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the good rows of a load change an entity's table. */
public sealed interface WriteMode permits WriteMode.Insert, Merge {

  /** The modes that need no key. An entity that no load writes has {@code NOTHING}. */
  enum Insert implements WriteMode {
    NOTHING,
    APPEND,
    OVERWRITE
  }

  /** The columns that identify a row; none unless rows are merged. */
  default List<Column> keys() {
    return List.of();
  }

  /** The columns that order the events of one key. */
  default List<Column> sequence() {
    return List.of();
  }

  /** Which rows are deletes; null if none is. */
  default Merge.@Nullable Deletion deletion() {
    return null;
  }

  /** Whether the table keeps earlier versions of a key's row. */
  default boolean keepsHistory() {
    return false;
  }

  /** Whether each batch is one whole snapshot, so that a key which it lacks is deleted. */
  default boolean takesSnapshots() {
    return false;
  }

  /** Whether the result depends on the order in which rows arrive. */
  default boolean dependsOnRowOrder() {
    return false;
  }

  /** The columns that identify an event. A delete needs no others. */
  default List<Column> keysAndSequence() {
    return Lists.concat(keys(), sequence());
  }

  default boolean identifiesBy(String columnKey) {
    return keysAndSequence().stream().anyMatch(column -> column.key().equals(columnKey));
  }
}
