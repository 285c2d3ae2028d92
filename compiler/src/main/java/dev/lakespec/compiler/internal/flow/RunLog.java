package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Quote;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The statements that keep the counts of every run, in the table {@code lakespec.runs}. No plan
 * touches it.
 *
 * @param location null if the catalog manages it
 */
public record RunLog(String lake, ObjectName table, @Nullable String location) {
  private static final List<Column> COLUMNS =
      List.of(
          column("run_id", Types.STRING, "The same in all rows of one run"),
          column("run_at", Types.TIMESTAMP, "When the run began"),
          column("lake", Types.STRING, "The name after LAKE"),
          column("entity", Types.STRING, "NULL for an assertion"),
          column("kind", Types.STRING, "entity, expectation, key, watermark or assertion"),
          column("name", Types.STRING, "Of the expectation, key or assertion"),
          column("status", Types.STRING, "ok, violated, failed or skipped"),
          column("good_rows", Types.BIGINT, "Rows of an entity that were written or merged"),
          column("quarantined_rows", Types.BIGINT, "Rows of an entity that were quarantined"),
          column("dropped_rows", Types.BIGINT, "Rows of an entity that were dropped"),
          column("passed_rows", Types.BIGINT, "Rows for which an expectation was TRUE"),
          column(
              "failed_rows",
              Types.BIGINT,
              "Rows for which an expectation was FALSE, or that break a key"),
          column("null_rows", Types.BIGINT, "Rows for which an expectation was NULL"));

  public static RunLog of(Placement placement) {
    Environment environment = placement.environment();
    return new RunLog(
        placement.lake(),
        placement.schemaOf("lakespec").child("runs"),
        environment.isEmbedded() || environment.root() != null
            ? placement.stateFolder() + "/runs"
            : null);
  }

  /** One row. {@code counts} are by the names of their columns; the others are NULL. */
  public record Entry(
      @Nullable EntityName entity,
      String kind,
      @Nullable String name,
      String status,
      Map<String, Long> counts) {}

  private static Column column(String name, SqlType type, String comment) {
    return Column.of(name, type).withComment(comment);
  }

  /**
   * They do nothing where the table exists, and take up its folder where only that does. Delta
   * would refuse that if they gave properties, so {@link RuleRecord} sets those.
   */
  public List<String> create() {
    return List.of(
        "CREATE SCHEMA IF NOT EXISTS " + table.parent().sql(),
        "CREATE TABLE IF NOT EXISTS "
            + table.sql()
            + " "
            + Layout.block(COLUMNS.stream().map(Column::sql).toList())
            + "\nUSING DELTA"
            + (location == null ? "" : "\nLOCATION " + Quote.path(location)));
  }

  public String append(String runId, Instant start, List<Entry> entries) {
    List<String> rows = new ArrayList<>();
    for (Entry entry : entries) {
      List<String> values =
          new ArrayList<>(
              List.of(
                  text(runId),
                  "TIMESTAMP " + text(start),
                  text(lake),
                  text(entry.entity()),
                  text(entry.kind()),
                  text(entry.name()),
                  text(entry.status())));
      COLUMNS.stream()
          .skip(values.size())
          .forEach(
              column -> values.add(Objects.toString(entry.counts().get(column.name()), "NULL")));
      rows.add("(" + String.join(", ", values) + ")");
    }
    return Layout.list("INSERT INTO " + table.sql() + " ", Column.quotedNames(COLUMNS))
        + "\nSELECT /*+ COALESCE(1) */ * FROM "
        + Layout.clause("VALUES", rows);
  }

  private static String text(@Nullable Object value) {
    return value == null ? "NULL" : Quote.string(value.toString());
  }
}
