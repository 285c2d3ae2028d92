package dev.lakespec.compiler.internal.load.rows;

import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;

/** What a load does to the rows of its source before it writes them. */
public sealed interface RowPipeline {
  /** The query for the rows that the later statements read. */
  String query(String source);

  /** The statements that run before any write: the counts, the warnings and the guards. */
  List<BatchOperation> beforeWrites(RoutedRows rows);

  /** The statements that run after the writes. */
  List<BatchOperation> afterWrites(RoutedRows rows);

  static RowPipeline of(Entity entity) {
    return entity.expectations().isEmpty()
            && entity.loading().repairs().isEmpty()
            && !entity.has(Companion.ERROR)
        ? new Unchecked(entity)
        : new Checked(entity);
  }

  /** Every row is written as the query gives it. */
  record Unchecked(Entity entity) implements RowPipeline {
    @Override
    public String query(String source) {
      return source;
    }

    @Override
    public List<BatchOperation> beforeWrites(RoutedRows rows) {
      return Lists.concat(
          List.of(new BatchOperation.Count(rows.counts())), PartitionWarnings.of(entity));
    }

    @Override
    public List<BatchOperation> afterWrites(RoutedRows rows) {
      return List.of();
    }
  }

  /**
   * Each row is repaired, converted, checked against the expectations, and routed by the result.
   */
  record Checked(Entity entity) implements RowPipeline {
    @Override
    public String query(String source) {
      return new CheckedRows(entity).query(source);
    }

    @Override
    public List<BatchOperation> beforeWrites(RoutedRows rows) {
      // The warnings come before the guards, since an empty string may be why a guard fails.
      List<BatchOperation> operations = new ArrayList<>(new Unchecked(entity).beforeWrites(rows));
      for (Constraint expectation : entity.expectations()) {
        if (expectation.action() == Action.FAIL) {
          operations.add(new BatchOperation.Guard(rows.offenders(expectation), expectation.name()));
        }
      }
      return operations;
    }

    @Override
    public List<BatchOperation> afterWrites(RoutedRows rows) {
      return entity.has(Companion.ERROR)
          ? List.of(new BatchOperation.Sample(rows.quarantinedSample()))
          : List.of();
    }
  }
}
