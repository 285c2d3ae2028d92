package dev.lakespec.compiler.internal.load.write;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code SNAPSHOT BY}: a batch is one whole snapshot, and only its differences from the table's
 * current rows are written.
 */
record TakeSnapshot(Merge merge, TableWrites writes) implements WriteStrategy {
  private static final String CHANGES = "changes";
  private static final String DELETES = Merge.DELETES.name();

  @Override
  public List<BatchOperation> operations(RoutedRows rows) {
    String keys = MergeSql.listed(merge.keys());
    String snapshot = MergeSql.listed(merge.sequence());
    BatchOperation repeated =
        new BatchOperation.Refuse(
            SqlFormat.query(
                "SELECT " + snapshot + ", " + keys + ", count(*) AS occurrences",
                "FROM " + LoadScript.BATCH,
                "GROUP BY ALL",
                "HAVING count(*) > 1",
                "LIMIT 5"),
            "a snapshot has a key more than once, so it was not taken",
            "mend the input, or choose one row for each key and snapshot in the query",
            false);
    if (writes.replaces()) {
      return List.of(repeated, writes.insert(writes.entity().name(), firstRows(rows)));
    }
    return List.of(
        repeated,
        new BatchOperation.Hold(changes(rows), CHANGES),
        new BatchOperation.Refuse(
            SqlFormat.query(
                "SELECT *",
                "FROM (SELECT max(_since) AS "
                    + snapshot
                    + ", count(*) AS deleted_keys FROM "
                    + CHANGES
                    + " WHERE "
                    + DELETES
                    + ")",
                "CROSS JOIN (SELECT count(*) AS stored_keys FROM " + current() + ")",
                "WHERE deleted_keys * 2 > stored_keys"),
            "a snapshot would delete more than half of the keys, so it was not taken",
            "complete the snapshot if it was cut short; if the keys are really gone, use `run --allow data-loss`",
            true),
        merge.keepsHistory() ? intoHistory() : intoLatest());
  }

  @Override
  public String firstRows(RoutedRows rows) {
    List<String> bounds =
        merge.keepsHistory()
            ? List.of(
                MergeSql.listed(merge.sequence()) + " AS " + Merge.START, "NULL AS " + Merge.END)
            : List.of();
    return rows.good(Lists.concat(Column.quotedNames(writes.entity().written()), bounds));
  }

  private String current() {
    return writes.nameOf(writes.entity().name())
        + (merge.keepsHistory() ? " WHERE " + Merge.END + " IS NULL" : "");
  }

  /** The keys that are new, changed or absent. A key whose row was rejected is none of these. */
  private String changes(RoutedRows rows) {
    // A stored snapshot column differs in every snapshot, so it says when the row last changed.
    List<Column> values = Column.except(writes.entity().written(), merge.keysAndSequence());
    String firstKey = Quote.name(merge.keys().get(0).name());
    String isAbsent = "arrived." + firstKey + " IS NULL";
    String isNew = "stored." + firstKey + " IS NULL";
    List<String> items = new ArrayList<>(Column.quotedNames(merge.keys()));
    Column.quotedNames(Column.except(writes.entity().written(), merge.keys()))
        .forEach(name -> items.add("arrived." + name));
    items.add(
        "(SELECT max("
            + MergeSql.listed(merge.sequence())
            + ") FROM "
            + LoadScript.BATCH
            + ") AS _since");
    items.add(isAbsent + " AS " + DELETES);
    if (merge.history() != null) {
      items.add(isNew + " AS _new");
      items.add(
          (merge.history().on().isEmpty()
                  ? "true"
                  : isNew
                      + " OR "
                      + MergeSql.differ("stored", "arrived", merge.history().tracked()))
              + " AS _starts");
    }
    String changed = isNew + " OR " + MergeSql.differ("stored", "arrived", values);
    return SqlFormat.query(
        SqlFormat.filled("SELECT", items),
        "FROM " + LoadScript.BATCH + " AS arrived",
        "FULL JOIN "
            + (merge.keepsHistory() ? "(SELECT * FROM " + current() + ")" : current())
            + " AS stored USING ("
            + MergeSql.listed(merge.keys())
            + ")",
        "WHERE "
            + isAbsent
            + "\n"
            + SqlFormat.indent(
                "OR "
                    + rows.isGood().map(good -> good + " AND (" + changed + ")").orElse(changed)));
  }

  private BatchOperation intoLatest() {
    List<Column> values = Column.except(writes.entity().written(), merge.keys());
    List<String> actions =
        new ArrayList<>(List.of("WHEN MATCHED AND source." + DELETES + " THEN DELETE"));
    if (!values.isEmpty()) {
      actions.add("WHEN MATCHED THEN " + MergeSql.update(values));
    }
    actions.add("WHEN NOT MATCHED THEN " + MergeSql.insert(writes.entity().written()));
    return writes.merge(writes.entity().name(), "SELECT * FROM " + CHANGES, merge.keys(), actions);
  }

  /**
   * A change to a tracked column is two rows of the source: one ends the current version, and one
   * inserts the next.
   */
  private BatchOperation intoHistory() {
    List<Column> values = Column.except(writes.entity().written(), merge.keys());
    List<String> matches =
        new ArrayList<>(
            List.of("source." + Merge.START + " IS NULL", "target." + Merge.END + " IS NULL"));
    Column.quotedNames(merge.keys())
        .forEach(name -> matches.add("target." + name + " = source." + name));
    List<String> clauses =
        new ArrayList<>(
            List.of(
                "MERGE INTO " + writes.nameOf(writes.entity().name()) + " AS target",
                "USING "
                    + SqlFormat.block(
                        List.of(
                            SqlFormat.query(
                                "SELECT *, NULL AS "
                                    + Merge.START
                                    + " FROM "
                                    + CHANGES
                                    + " WHERE NOT _new",
                                "UNION ALL",
                                "SELECT *, _since FROM "
                                    + CHANGES
                                    + " WHERE _starts AND NOT "
                                    + DELETES)))
                    + " AS source",
                SqlFormat.condition("ON", "AND", matches),
                "WHEN MATCHED AND (source."
                    + DELETES
                    + " OR source._starts) THEN UPDATE SET target."
                    + Merge.END
                    + " = source._since"));
    if (!requireNonNull(merge.history()).on().isEmpty()) {
      clauses.add("WHEN MATCHED THEN " + MergeSql.update(values));
    }
    clauses.add(
        "WHEN NOT MATCHED THEN "
            + MergeSql.insert(
                Lists.plus(writes.entity().written(), merge.historyColumns().get(0))));
    return new BatchOperation.Write(String.join("\n", clauses));
  }
}
