package dev.lakespec.compiler.internal.load.write;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * {@code MERGE BY ... SEQUENCE BY}: each key has the row of its latest event, whatever the order in
 * which the events arrive.
 */
record KeepLatest(Merge merge, TableWrites writes) implements WriteStrategy {
  private static final String DELETES = Merge.DELETES.name();

  @Override
  public List<BatchOperation> operations(RoutedRows rows) {
    return new EventsTable(merge, writes).around(latestRows(), rows);
  }

  private BatchOperation latestRows() {
    List<Column> written = writes.entity().written();
    if (writes.replaces()) {
      return writes.insert(writes.entity().name(), fromEvents());
    }
    if (merge.deletion() == null
        && !merge.ignoresNulls()
        && MergeSql.writesAllColumns(writes.entity())) {
      // The source has exactly the table's columns, so that no setting can make Delta add one.
      String others = Quote.names(Column.names(Column.except(merge.sequence(), written)));
      return writes.merge(
          writes.entity().name(),
          "SELECT * EXCEPT ("
              + (others.isEmpty() ? "" : others + ", ")
              + DELETES
              + ", _new, _tied) FROM "
              + EventsTable.VIEW
              + " WHERE _new",
          merge.keys(),
          written.size() == merge.keys().size()
              ? List.of("WHEN NOT MATCHED THEN INSERT *")
              : List.of("WHEN MATCHED THEN UPDATE SET *", "WHEN NOT MATCHED THEN INSERT *"));
    }
    List<String> actions = new ArrayList<>();
    if (merge.deletion() != null) {
      actions.add("WHEN MATCHED AND source." + DELETES + " THEN DELETE");
    }
    List<Column> values = Column.except(written, merge.keys());
    if (!values.isEmpty()) {
      actions.add("WHEN MATCHED THEN " + MergeSql.update(values));
    }
    actions.add(
        "WHEN NOT MATCHED "
            + (merge.deletion() == null ? "" : "AND NOT source." + DELETES + " ")
            + "THEN "
            + MergeSql.insert(written));
    return writes.merge(
        writes.entity().name(),
        merge.ignoresNulls() ? latestFilled() : "SELECT * FROM " + EventsTable.VIEW + " WHERE _new",
        merge.keys(),
        actions);
  }

  /** Each key's latest event, with its NULLs filled in. Even a late event may fill one. */
  private String latestFilled() {
    String latestFirst =
        Column.quotedNames(merge.sequence()).stream()
            .map(name -> name + " DESC")
            .collect(joining(", "));
    return SqlFormat.with(Map.of("filled", new EventsTable(merge, writes).filled()))
        + SqlFormat.query(
            "SELECT *",
            "FROM (SELECT *, row_number() OVER (PARTITION BY "
                + MergeSql.listed(merge.keys())
                + " ORDER BY "
                + latestFirst
                + ") AS _rank FROM filled)",
            "WHERE _rank = 1");
  }

  @Override
  public String firstRows(RoutedRows rows) {
    return new EventsTable(merge, writes).asOneQuery(fromEvents(), rows);
  }

  /** The rows of an empty table, from the view of events. */
  private String fromEvents() {
    return SqlFormat.filled("SELECT", Column.quotedNames(writes.entity().written()))
        + "\nFROM "
        + (merge.ignoresNulls() ? SqlFormat.block(List.of(latestFilled())) : EventsTable.VIEW)
        + "\nWHERE NOT "
        + DELETES;
  }
}
