package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code HISTORY}: each key has a row for each of its versions, whatever the order in which the
 * events arrive.
 */
public record KeepHistory(Merge merge, Merge.History history, TableWrites writes)
    implements WriteStrategy {
  private static final String DELETES = Merge.DELETES.name();
  private static final String IS_VERSION = " FROM dated WHERE _ends AND NOT " + DELETES;

  @Override
  public List<BatchOperation> operations(RoutedRows rows) {
    return new EventsTable(merge, writes).around(versions(), rows);
  }

  /**
   * The statements that rebuild the versions of every key. They run the load's usual merge over all
   * stored events.
   */
  public List<String> rebuild() {
    return List.of(
        "CREATE OR REPLACE TEMPORARY VIEW "
            + EventsTable.VIEW
            + " AS SELECT * FROM "
            + writes.nameOf(Companion.EVENTS.of(writes.entity().name())),
        versions().sql(),
        "DROP VIEW " + EventsTable.VIEW);
  }

  /**
   * Writes the versions of the keys in the events view. A version starts at an event that changes a
   * tracked column or brings the key into existence, and ends at the next change or delete. It has
   * the values of its last event.
   */
  private BatchOperation versions() {

    Column start = merge.historyColumns().get(0);
    List<Column> written = Lists.concat(writes.entity().written(), merge.historyColumns());
    if (writes.replaces()) {
      return writes.insert(writes.entity().name(), fromEvents());
    }
    List<Column> identity = Lists.plus(merge.keys(), start);
    List<Column> values = Column.except(written, identity);
    return writes.merge(
        writes.entity().name(),
        datedEvents()
            + "SELECT *, _since AS "
            + Merge.START
            + ", false AS _gone"
            + IS_VERSION
            + "\nUNION ALL\n-- After a late event, a version may no longer start where it did.\n"
            + "SELECT *, "
            + sequence()
            + ", true FROM dated WHERE "
            + DELETES
            + " OR NOT _starts",
        identity,
        List.of(
            "WHEN MATCHED AND source._gone THEN DELETE",
            "WHEN MATCHED AND "
                + MergeSql.differ("target", "source", values)
                + " THEN "
                + MergeSql.update(values),
            "WHEN NOT MATCHED AND NOT source._gone THEN " + MergeSql.insert(written)));
  }

  @Override
  public String firstRows(RoutedRows rows) {
    return new EventsTable(merge, writes).asOneQuery(fromEvents(), rows);
  }

  /** The rows of an empty table, from the view of events. */
  private String fromEvents() {
    return datedEvents()
        + SqlFormat.clause(
            "SELECT",
            Lists.concat(
                Column.quotedNames(writes.entity().written()),
                List.of("_since AS " + Merge.START, Merge.END)))
        + "\n"
        + IS_VERSION.strip();
  }

  private String sequence() {
    return merge.sequence().size() == 1
        ? MergeSql.listed(merge.sequence())
        : "struct(" + MergeSql.listed(merge.sequence()) + ")";
  }

  /**
   * A WITH clause whose last step, {@code dated}, says of each event which version it belongs to.
   */
  private String datedEvents() {
    String keys = MergeSql.listed(merge.keys());

    String window =
        "\nWINDOW history AS (PARTITION BY "
            + keys
            + " ORDER BY "
            + MergeSql.listed(merge.sequence())
            + ")";
    List<String> starts =
        new ArrayList<>(List.of(DELETES, "lag(" + DELETES + ", 1, true) OVER history"));
    MergeSql.compared("", history.tracked())
        .forEach(value -> starts.add(value + " IS DISTINCT FROM lag(" + value + ") OVER history"));
    Map<String, String> steps = new LinkedHashMap<>();
    if (merge.ignoresNulls()) {
      steps.put("filled", new EventsTable(merge, writes).filled());
    }
    steps.put(
        "marked",
        SqlFormat.clause(
                "SELECT",
                List.of(
                    "*",
                    SqlFormat.block(List.of(String.join("\nOR ", starts))) + " AS _starts",
                    "lead(" + sequence() + ") OVER history AS " + Merge.END))
            + "\nFROM "
            + (merge.ignoresNulls() ? "filled" : EventsTable.VIEW)
            + window);
    steps.put(
        "dated",
        SqlFormat.clause(
                "SELECT",
                List.of(
                    "*",
                    "max(IF(_starts, " + sequence() + ", NULL)) OVER history AS _since",
                    "lead(_starts, 1, true) OVER history AS _ends"))
            + "\nFROM marked"
            + window);
    return SqlFormat.with(steps);
  }
}
