package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.flow.LoadScript.Part;
import dev.lakespec.compiler.internal.flow.LoadScript.Role;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Writes how the good rows of a batch are merged. With a sequence, the rows of each key that the
 * batch touches are worked out from its new and its remembered events, so their order cannot
 * matter.
 */
final class MergeWriter {
  private static final String EVENTS = "events";
  private static final String DELETES = Merge.DELETES.name();

  private final Entity entity;
  private final Merge merge;
  private final SortedRows rows;
  private final TableWrites writes;
  private final String keys;

  MergeWriter(Entity entity, SortedRows rows, TableWrites writes) {
    this.entity = entity;
    this.merge = requireNonNull(entity.loading().merge());
    this.rows = rows;
    this.writes = writes;
    this.keys = listed(merge.keys());
  }

  List<Part> parts() {
    if (merge.sequence().isEmpty()) {
      return List.of(firstRows());
    }
    // The table goes before its memory: an event that Delta refuses must not be remembered.
    return List.of(
        new Part(Role.HOLD, events(), EVENTS),
        merge.history() == null ? latestRows() : versions(merge.history()),
        remember(),
        new Part(
            Role.WARN,
            "SELECT "
                + listed(merge.keysAndSequence())
                + "\nFROM "
                + EVENTS
                + "\nWHERE _tied\nLIMIT 5",
            "different events share a key and a sequence; a delete won, or else the greater row"));
  }

  private Part firstRows() {
    List<String> columns = Column.quotedNames(entity.written());
    String first =
        Layout.clause("SELECT", columns)
            + "\nFROM "
            + Layout.block(
                List.of(
                    rows.good(
                        List.of(
                            "*",
                            "row_number() OVER (PARTITION BY "
                                + keys
                                + " ORDER BY monotonically_increasing_id()) AS _rank"))))
            + "\nWHERE _rank = 1";
    return writes.replaces()
        ? writes.insert(entity.name(), first)
        : writes.merge(
            entity.name(),
            first,
            merge.keys(),
            List.of("WHEN NOT MATCHED THEN " + insert(entity.written())));
  }

  /**
   * For each key of the batch, its latest event or, with history, its one event at each sequence.
   */
  private String events() {
    List<Column> values = entity.eventValues();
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
          Layout.clause(
                  "SELECT",
                  Lists.plus(
                      Column.quotedNames(entity.columnsOf(Companion.EVENTS)), "false AS _new"))
              + "\nFROM "
              + writes.nameOf(Companion.EVENTS.of(entity.name()))
              + "\nLEFT SEMI JOIN arrived USING ("
              + keys
              + ")");
    }

    String identity = listed(merge.keysAndSequence());
    List<String> content = comparable("", Column.except(values, merge.keysAndSequence()));
    // In a change feed, a row that one commit deletes and inserts was replaced, which is no tie.
    boolean replaced = merge.followsCommits();
    List<String> winnerFirst =
        new ArrayList<>(
            merge.history() == null ? descending(Column.quotedNames(merge.sequence())) : List.of());
    winnerFirst.add(replaced ? DELETES : DELETES + " DESC");
    winnerFirst.addAll(descending(content));
    winnerFirst.add("_new");
    steps.put(
        "ranked",
        Layout.clause(
                "SELECT",
                List.of(
                    "*",
                    over("row_number()", merge.history() == null ? keys : identity, winnerFirst)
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
    return Layout.with(steps) + "SELECT * EXCEPT (_rank)\nFROM ranked\nWHERE _rank = 1";
  }

  private Part latestRows() {
    List<Column> written = entity.written();
    if (writes.replaces()) {
      return writes.insert(
          entity.name(),
          Layout.clause("SELECT", Column.quotedNames(written))
              + "\nFROM "
              + EVENTS
              + "\nWHERE NOT "
              + DELETES);
    }
    List<String> actions = new ArrayList<>();
    if (merge.deletion() != null) {
      actions.add("WHEN MATCHED AND source." + DELETES + " THEN DELETE");
    }
    List<Column> values = Column.except(written, merge.keys());
    if (!values.isEmpty()) {
      actions.add("WHEN MATCHED THEN " + update(values));
    }
    actions.add(
        "WHEN NOT MATCHED "
            + (merge.deletion() == null ? "" : "AND NOT source." + DELETES + " ")
            + "THEN "
            + insert(written));
    return writes.merge(
        entity.name(), "SELECT * FROM " + EVENTS + " WHERE _new", merge.keys(), actions);
  }

  /**
   * A version runs from an event that changes something to the next such one, and has the values of
   * its last event.
   */
  private Part versions(Merge.History history) {
    String sequence =
        merge.sequence().size() == 1
            ? listed(merge.sequence())
            : "struct(" + listed(merge.sequence()) + ")";
    String window =
        "\nWINDOW history AS (PARTITION BY " + keys + " ORDER BY " + listed(merge.sequence()) + ")";
    List<String> starts =
        new ArrayList<>(List.of(DELETES, "lag(" + DELETES + ", 1, true) OVER history"));
    compared("", history.tracked())
        .forEach(value -> starts.add(value + " IS DISTINCT FROM lag(" + value + ") OVER history"));
    Map<String, String> steps = new LinkedHashMap<>();
    steps.put(
        "marked",
        Layout.clause(
                "SELECT",
                List.of(
                    "*",
                    Layout.block(List.of(String.join("\nOR ", starts))) + " AS _starts",
                    "lead(" + sequence + ") OVER history AS " + Merge.END))
            + "\nFROM "
            + EVENTS
            + window);
    steps.put(
        "dated",
        Layout.clause(
                "SELECT",
                List.of(
                    "*",
                    "max(IF(_starts, " + sequence + ", NULL)) OVER history AS _since",
                    "lead(_starts, 1, true) OVER history AS _ends"))
            + "\nFROM marked"
            + window);
    String isVersion = " FROM dated WHERE _ends AND NOT " + DELETES;
    Column start = merge.historyColumns().get(0);
    List<Column> written = Lists.concat(entity.written(), merge.historyColumns());
    if (writes.replaces()) {
      return writes.insert(
          entity.name(),
          Layout.with(steps)
              + Layout.clause(
                  "SELECT",
                  Lists.concat(
                      Column.quotedNames(entity.written()),
                      List.of("_since AS " + Merge.START, Merge.END)))
              + "\n"
              + isVersion.strip());
    }
    List<Column> identity = Lists.plus(merge.keys(), start);
    List<Column> values = Column.except(written, identity);
    return writes.merge(
        entity.name(),
        Layout.with(steps)
            + "SELECT *, _since AS "
            + Merge.START
            + ", false AS _gone"
            + isVersion
            + "\nUNION ALL\n-- After a late event, a version may no longer start where it did.\n"
            + "SELECT *, "
            + sequence
            + ", true FROM dated WHERE "
            + DELETES
            + " OR NOT _starts",
        identity,
        List.of(
            "WHEN MATCHED AND source._gone THEN DELETE",
            "WHEN MATCHED AND " + differ(values) + " THEN " + update(values),
            "WHEN NOT MATCHED AND NOT source._gone THEN " + insert(written)));
  }

  private Part remember() {
    EntityName table = Companion.EVENTS.of(entity.name());
    String events = "SELECT * EXCEPT (_new, _tied) FROM " + EVENTS;
    return writes.replaces()
        ? writes.insert(table, events)
        : writes.merge(
            table,
            events + " WHERE _new",
            merge.history() == null ? merge.keys() : merge.keysAndSequence(),
            List.of("WHEN MATCHED THEN UPDATE SET *", "WHEN NOT MATCHED THEN INSERT *"));
  }

  private static String differ(List<Column> columns) {
    List<String> stored = compared("target.", columns);
    List<String> wanted = compared("source.", columns);
    return Layout.block(
        List.of(
            IntStream.range(0, stored.size())
                .mapToObj(at -> stored.get(at) + " IS DISTINCT FROM " + wanted.get(at))
                .collect(joining("\nOR "))));
  }

  private static String update(List<Column> columns) {
    return "UPDATE SET\n"
        + Layout.indent(
            Column.quotedNames(columns).stream()
                .map(name -> "target." + name + " = source." + name)
                .collect(joining(",\n")));
  }

  private static String insert(List<Column> columns) {
    List<String> names = Column.quotedNames(columns);
    return "INSERT\n"
        + Layout.indent(
            Layout.list("", names)
                + "\n"
                + Layout.list("VALUES ", names.stream().map(name -> "source." + name).toList()));
  }

  private static String over(String function, String partition, List<String> order) {
    return function
        + " OVER "
        + Layout.block(
            List.of("PARTITION BY " + partition + "\n" + Layout.clause("ORDER BY", order)));
  }

  /** The values whose change is looked for: each column, or one struct if there are very many. */
  private static List<String> compared(String qualifier, List<Column> columns) {
    List<String> values = comparable(qualifier, columns);
    return values.size() > Layout.LONGEST_CHAIN ? List.of("struct" + Layout.block(values)) : values;
  }

  /** Spark cannot compare a map or a variant, but it can compare their text. */
  private static List<String> comparable(String qualifier, List<Column> columns) {
    return columns.stream()
        .map(
            column -> {
              String value = qualifier + Quote.name(column.name());
              return column.type().isOrderable()
                  ? value
                  : "to_json(" + value + ", map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))";
            })
        .toList();
  }

  private static List<String> descending(List<String> values) {
    return values.stream().map(value -> value + " DESC").toList();
  }

  private static String listed(List<Column> columns) {
    return Quote.names(Column.names(columns));
  }
}
