package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The companion table in which a merge stores its events. The rows of each key in a batch are
 * computed from both the new and the stored events of that key, so the order in which events arrive
 * does not matter.
 */
record EventsTable(Merge merge, TableWrites writes) {
  /** The view of the events that decide the rows of the keys in the batch. */
  static final String VIEW = "events";

  private static final String DELETES = Merge.DELETES.name();

  /**
   * Surrounds the write to the entity's table with the statements that create {@link #VIEW}, store
   * its new events and warn of ties.
   */
  List<BatchOperation> around(BatchOperation write, RoutedRows rows) {
    // Write the entity's table before its events table, so that an event which Delta rejects is not
    // stored.
    return List.of(
        new BatchOperation.Hold(events(rows), VIEW),
        write,
        storeEvents(),
        new BatchOperation.Warn(
            SqlFormat.query(
                "SELECT " + MergeSql.listed(merge.keysAndSequence()),
                "FROM " + VIEW,
                "WHERE _tied",
                "LIMIT 5"),
            "different events share a key and a sequence; a delete was kept if there was one, and otherwise the row with the highest values",
            "add a column to SEQUENCE BY that tells them apart"));
  }

  /** A query over {@link #VIEW}, with that view as a CTE. */
  String asOneQuery(String query, RoutedRows rows) {
    return SqlFormat.with(Map.of(VIEW, events(rows)))
        + "SELECT * FROM "
        + SqlFormat.block(List.of(query));
  }

  /**
   * The query for {@link #VIEW}. For each key in the batch it gives the latest event or, if the
   * merge needs them all, one event for each sequence value.
   */
  private String events(RoutedRows rows) {
    String keys = MergeSql.listed(merge.keys());

    List<Column> values = writes.entity().eventValues();
    List<String> arrived = new ArrayList<>();
    for (Column column : values) {
      String name = Quote.name(column.name());
      arrived.add(
          merge.deletion() == null || merge.identifiesBy(column.key())
              ? name
              : "IF(" + DELETES + ", NULL, " + name + ") AS " + name);
    }
    arrived.add(merge.deletion() == null ? "false AS " + DELETES : DELETES);
    arrived.add("true AS _new");
    Map<String, String> steps = new LinkedHashMap<>(Map.of("arrived", rows.good(arrived)));
    if (!writes.replaces()) {
      steps.put(
          "known",
          SqlFormat.filled(
                  "SELECT",
                  Lists.plus(
                      Column.quotedNames(writes.entity().columnsOf(Companion.EVENTS)),
                      "false AS _new"))
              + "\nFROM "
              + writes.nameOf(Companion.EVENTS.of(writes.entity().name()))
              + "\nLEFT SEMI JOIN arrived USING ("
              + keys
              + ")");
    }

    String identity = MergeSql.listed(merge.keysAndSequence());
    List<String> content = MergeSql.comparable("", Column.except(values, merge.keysAndSequence()));
    // In a change feed, a delete and an insert of one key in the same commit mean that the row was
    // replaced. The insert wins, and the two do not count as a tie.
    boolean replaced = merge.followsCommits();
    List<String> winnerFirst =
        new ArrayList<>(
            !merge.keepsAllEvents() ? descending(Column.quotedNames(merge.sequence())) : List.of());
    winnerFirst.add(replaced ? DELETES : DELETES + " DESC");
    winnerFirst.addAll(descending(content));
    winnerFirst.add("_new");
    steps.put(
        "ranked",
        SqlFormat.filled(
                "SELECT",
                List.of(
                    "*",
                    over("row_number()", !merge.keepsAllEvents() ? keys : identity, winnerFirst)
                        + " AS _rank",
                    over(
                            "dense_rank()",
                            replaced ? identity + ", " + DELETES : identity,
                            Lists.concat(List.of(DELETES), content))
                        + " > 1 AS _tied"))
            + "\nFROM "
            + (writes.replaces()
                ? "arrived"
                : "(SELECT * FROM arrived UNION ALL SELECT * FROM known)"));
    return SqlFormat.with(steps) + "SELECT * EXCEPT (_rank) FROM ranked WHERE _rank = 1";
  }

  private BatchOperation storeEvents() {
    EntityName table = Companion.EVENTS.of(writes.entity().name());
    String events = "SELECT * EXCEPT (_new, _tied) FROM " + VIEW;
    return writes.replaces()
        ? writes.insert(table, events)
        : writes.merge(
            table,
            events + " WHERE _new",
            !merge.keepsAllEvents() ? merge.keys() : merge.keysAndSequence(),
            List.of("WHEN MATCHED THEN UPDATE SET *", "WHEN NOT MATCHED THEN INSERT *"));
  }

  private static String over(String function, String partition, List<String> order) {
    return function
        + " OVER "
        + SqlFormat.list(
            "",
            List.of(
                SqlFormat.query("PARTITION BY " + partition, SqlFormat.filled("ORDER BY", order))));
  }

  private static List<String> descending(List<String> values) {
    return values.stream().map(value -> value + " DESC").toList();
  }

  /**
   * The query for the events in {@link #VIEW} under {@code IGNORE NULL UPDATES}: each NULL takes
   * the latest earlier value of its column, since the key's last delete.
   */
  String filled() {
    String keys = MergeSql.listed(merge.keys());
    String order = " ORDER BY " + MergeSql.listed(merge.sequence());
    List<String> items = new ArrayList<>(Column.quotedNames(merge.keysAndSequence()));
    Column.quotedNames(Column.except(writes.entity().eventValues(), merge.keysAndSequence()))
        .forEach(name -> items.add("last(" + name + ") IGNORE NULLS OVER life AS " + name));
    items.add(DELETES);
    return SqlFormat.query(
        SqlFormat.clause("SELECT", items),
        "FROM (SELECT *, count_if("
            + DELETES
            + ") OVER (PARTITION BY "
            + keys
            + order
            + ") AS _since FROM "
            + VIEW
            + ")",
        "WINDOW life AS (PARTITION BY " + keys + ", _since" + order + ")");
  }
}
