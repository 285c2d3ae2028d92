package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.load.BatchOperation;
import java.util.List;

/**
 * Appends the rows, or replaces the table's rows with them. Under {@code QUARANTINE TO FLAG}, the
 * quarantined rows go into the same table.
 */
record InsertRows(TableWrites writes) implements WriteStrategy {
  @Override
  public List<BatchOperation> operations(RoutedRows rows) {
    Entity entity = writes.entity();
    return List.of(
        writes.insert(entity.mainTable(), entity.isFlagged() ? rows.flagged() : rows.good()));
  }

  @Override
  public String firstRows(RoutedRows rows) {
    return rows.good();
  }
}
