package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.EntityKind;
import java.util.List;

/** How a load puts the good rows of a batch into the entity's table. */
public sealed interface WriteStrategy
    permits InsertRows, KeepFirst, KeepLatest, KeepHistory, TakeSnapshot, SendRows {
  List<BatchOperation> operations(RoutedRows rows);

  /**
   * The query for the rows that an empty table gets from these. The writes must be ones that
   * replace.
   */
  String firstRows(RoutedRows rows);

  static WriteStrategy of(TableWrites writes) {
    if (!(writes.entity().loading().mode() instanceof Merge merge)) {
      return writes.entity().kind() == EntityKind.SINK
          ? new SendRows(writes)
          : new InsertRows(writes);
    }
    if (merge.takesSnapshots()) {
      return new TakeSnapshot(merge, writes);
    }
    if (merge.sequence().isEmpty()) {
      return new KeepFirst(merge, writes);
    }
    return merge.history() == null
        ? new KeepLatest(merge, writes)
        : new KeepHistory(merge, merge.history(), writes);
  }
}
