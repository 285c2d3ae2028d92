package dev.lakespec.program.load;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The statements that record the counts of every run in the table {@code lakespec.runs}. Plans
 * never change that table.
 *
 * @param create statements that make the table, and do nothing where it exists
 * @param insert the statement that adds the rows of {@link #COUNTS} to the table
 */
@Unstable
public record RunLog(String lake, ObjectName table, List<String> create, String insert) {
  /** The name under which {@code insert} reads the rows of one run. */
  public static final String COUNTS = "run_counts";

  /**
   * Even the comments belong to the stored format. After a metastore is lost, Delta registers the
   * table's folder again only if they are exactly those that it was created with.
   */
  private static final List<Column> COLUMNS =
      List.of(
          column("run_id", Types.STRING, "The same in all rows of one run"),
          column("run_at", Types.TIMESTAMP, "When the run began"),
          column("lake", Types.STRING, "The name after LAKE"),
          column("entity", Types.STRING, "NULL for an assertion"),
          column("kind", Types.STRING, "entity, expectation, key or assertion"),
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

  /**
   * One row of the run log.
   *
   * @param counts the values of the count columns, by column name; the other count columns are NULL
   */
  public record Entry(
      @Nullable EntityName entity,
      String kind,
      @Nullable String name,
      String status,
      Map<String, Long> counts) {}

  /** A new id for a run: the time in UTC, and a random part. */
  public static String newId() {
    return DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-", Locale.ROOT)
            .withZone(ZoneOffset.UTC)
            .format(Instant.now())
        + UUID.randomUUID().toString().substring(0, 6);
  }

  /** The query for the id, the time, the entity and the rows of each load that the log has. */
  public String loads() {
    return "SELECT run_id, unix_millis(run_at), entity, good_rows + quarantined_rows FROM "
        + table.sql()
        + " WHERE kind = 'entity' AND lake = "
        + text(lake);
  }

  private static Column column(String name, SqlType type, String comment) {
    return Column.of(name, type).withComment(comment);
  }

  private static String text(@Nullable Object value) {
    return value == null ? "NULL" : Quote.string(value.toString());
  }

  /**
   * The run log in this table. The {@code CREATE} statement sets no properties, because Delta would
   * then refuse to register a folder that exists without a table in the catalog. {@link RuleRecord}
   * sets the properties later.
   *
   * @param location null if the catalog manages the table
   */
  public static RunLog at(String lake, ObjectName table, @Nullable String location) {
    return new RunLog(
        lake,
        table,
        List.of(
            "CREATE SCHEMA IF NOT EXISTS " + table.parent().sql(),
            "CREATE TABLE IF NOT EXISTS "
                + table.sql()
                + " "
                + SqlFormat.block(COLUMNS.stream().map(Column::sql).toList())
                + "\nUSING DELTA"
                + (location == null ? "" : "\nLOCATION " + Quote.path(location))),
        "INSERT INTO " + table.sql() + " BY NAME\nSELECT /*+ COALESCE(1) */ * FROM " + COUNTS);
  }

  /** The rows of one run, each by the names of its columns. A column that is NULL is left out. */
  public List<Map<String, Object>> rows(String runId, Instant start, List<Entry> entries) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Entry entry : entries) {
      Map<String, Object> row = new HashMap<>(entry.counts());
      row.putAll(
          Map.of(
              "run_id",
              runId,
              "run_at",
              start,
              "lake",
              lake,
              "kind",
              entry.kind(),
              "status",
              entry.status()));
      Optional.ofNullable(entry.entity()).ifPresent(entity -> row.put("entity", entity.toString()));
      Optional.ofNullable(entry.name()).ifPresent(name -> row.put("name", name));
      rows.add(row);
    }
    return rows;
  }

  /** The {@code insert} statement, below a {@code WITH} clause that has the rows of one run. */
  public String append(String runId, Instant start, List<Entry> entries) {
    List<String> rows =
        rows(runId, start, entries).stream()
            .map(
                row ->
                    COLUMNS.stream()
                        .map(column -> literal(row.get(column.name())))
                        .collect(joining(", ", "(", ")")))
            .toList();
    return SqlFormat.with(
            Map.of(
                SqlFormat.list(COUNTS + " ", Column.quotedNames(COLUMNS)),
                SqlFormat.clause("VALUES", rows)))
        + insert;
  }

  private static String literal(@Nullable Object value) {
    return value instanceof Long count
        ? count.toString()
        : (value instanceof Instant ? "TIMESTAMP " : "") + text(value);
  }
}
