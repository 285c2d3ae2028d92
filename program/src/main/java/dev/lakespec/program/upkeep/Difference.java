package dev.lakespec.program.upkeep;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.Rows;
import java.util.List;
import java.util.Map;

/**
 * How an entity's rows differ on the way from one environment to another.
 *
 * @param key empty if the rows were compared as multisets, in which case none counts as changed
 * @param changesByColumn only the columns that have a change
 */
public record Difference(
    EntityName entity,
    List<String> key,
    long added,
    long removed,
    long changed,
    Map<String, Long> changesByColumn,
    List<String> addedColumns,
    List<String> removedColumns,
    Rows examples) {
  public boolean isEmpty() {
    return added + removed + changed == 0 && addedColumns.isEmpty() && removedColumns.isEmpty();
  }
}
