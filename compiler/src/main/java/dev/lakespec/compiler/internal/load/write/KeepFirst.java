package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import java.util.List;

/** {@code MERGE BY} with no sequence: each key keeps the first row that arrives for it. */
record KeepFirst(Merge merge, TableWrites writes) implements WriteStrategy {
  @Override
  public List<BatchOperation> operations(RoutedRows rows) {
    return List.of(write(firstRows(rows)));
  }

  @Override
  public String firstRows(RoutedRows rows) {
    String keys = MergeSql.listed(merge.keys());

    List<String> columns = Column.quotedNames(writes.entity().written());
    return SqlFormat.filled("SELECT", columns)
        + "\nFROM "
        + SqlFormat.block(
            List.of(
                rows.good(
                    List.of(
                        "*",
                        "row_number() OVER (PARTITION BY "
                            + keys
                            + " ORDER BY monotonically_increasing_id()) AS _rank"))))
        + "\nWHERE _rank = 1";
  }

  private BatchOperation write(String first) {
    return writes.replaces()
        ? writes.insert(writes.entity().name(), first)
        : writes.merge(
            writes.entity().name(),
            first,
            merge.keys(),
            List.of(
                "WHEN NOT MATCHED THEN "
                    + (MergeSql.writesAllColumns(writes.entity())
                        ? "INSERT *"
                        : MergeSql.insert(writes.entity().written()))));
  }
}
