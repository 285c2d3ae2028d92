package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.program.catalog.Inserts;
import dev.lakespec.program.load.BatchOperation;
import java.util.List;

/** Appends a sink's rows to its topic, or to its EXTERNAL table. */
record SendRows(TableWrites writes) implements WriteStrategy {
  @Override
  public List<BatchOperation> operations(RoutedRows rows) {
    Placement placement = writes.placement();
    return List.of(
        placement
            .topicsOf(writes.entity())
            .<BatchOperation>map(topic -> new BatchOperation.Send(rows.good(), topic))
            .orElseGet(
                () ->
                    new BatchOperation.Write(
                        Inserts.append(
                            placement.tableFedBy(writes.entity()).orElseThrow(), rows.good()))));
  }

  @Override
  public String firstRows(RoutedRows rows) {
    return rows.good();
  }
}
