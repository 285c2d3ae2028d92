package dev.lakespec.program.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Display;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code CREATE} statements, and the parts that other statements share with them. */
public final class Ddl {
  private Ddl() {}

  public static String createSchema(Schema schema) {
    return "CREATE SCHEMA IF NOT EXISTS "
        + schema.name().sql()
        + comment(schema.comment())
        + "\nWITH DBPROPERTIES "
        + SqlFormat.block(SqlFormat.settings(schema.properties()));
  }

  /**
   * Delta does not accept a {@code CHECK} inside {@code CREATE}, so each check follows as an {@code
   * ALTER} statement.
   */
  public static List<String> createTable(Table table) {
    return define("CREATE TABLE ", table);
  }

  /** The statements that replace a table's definition. The table has no rows afterwards. */
  public static List<String> replaceTable(Table table) {
    return define("CREATE OR REPLACE TABLE ", table);
  }

  /**
   * The statements that remove and set table properties. Removal comes first, because the second
   * statement may overwrite {@link Marks#PROPERTIES}, which is the only record that the spec had
   * set the removed keys.
   */
  public static List<String> changeProperties(
      ObjectName table, Map<String, String> set, List<String> removed) {
    List<String> sql = new ArrayList<>();
    if (!removed.isEmpty()) {
      sql.add(
          SqlFormat.list(
              "ALTER TABLE " + table.sql() + " UNSET TBLPROPERTIES IF EXISTS ",
              removed.stream().map(Quote::string).toList()));
    }
    if (!set.isEmpty()) {
      sql.add(
          SqlFormat.list(
              "ALTER TABLE " + table.sql() + " SET TBLPROPERTIES ", SqlFormat.settings(set)));
    }
    return sql;
  }

  private static List<String> define(String verb, Table table) {
    List<String> statements = new ArrayList<>();
    statements.add(
        SqlFormat.noted(
            table.remarks().table(),
            verb
                + table.name().sql()
                + " "
                + SqlFormat.block(columns(table))
                + "\nUSING DELTA"
                + clauses(table)));
    table.checks().keySet().forEach(name -> statements.add(addCheck(table, name)));
    return statements;
  }

  public static String addCheck(Table table, String name) {

    return SqlFormat.noted(
        table.remarks().onCheck(name),
        "ALTER TABLE "
            + table.name().sql()
            + " ADD CONSTRAINT "
            + Quote.forDelta(List.of(name))
            + " CHECK ("
            + table.checks().get(name)
            + ")");
  }

  public static String createView(View view, boolean replace) {
    List<String> columns =
        view.columns().stream()
            .map(column -> Quote.name(column.name()) + column.optionsSql())
            .toList();
    return SqlFormat.noted(
        view.notes(),
        "CREATE "
            + (replace ? "OR REPLACE " : "")
            + "VIEW "
            + view.name().sql()
            + (view.listsColumns() ? " " + SqlFormat.block(columns) : "")
            + comment(view.comment())
            + properties(view.properties())
            + "\nAS\n"
            + view.query());
  }

  /** The definitions of the columns, with their types lined up. */
  public static List<String> columns(Table table) {
    return columns(table, Map.of());
  }

  /**
   * The definitions of the columns, with their types lined up.
   *
   * @param masks the {@code MASK} clause of each masked column, by the column's name
   */
  public static List<String> columns(Table table, Map<String, String> masks) {
    int width =
        table.columns().stream()
            .mapToInt(column -> Display.width(Quote.name(column.name())))
            .filter(each -> each <= 32)
            .max()
            .orElse(0);
    return table.columns().stream()
        .map(
            column -> {
              String name = Quote.name(column.name());
              return SqlFormat.noted(
                  table.remarks().on(column),
                  name
                      + " ".repeat(Math.max(0, width - Display.width(name)) + 1)
                      + column.type().sql()
                      + column.optionsSql()
                      + masks.getOrDefault(column.name(), ""));
            })
        .toList();
  }

  /** The clauses that follow the column list in {@code CREATE TABLE}, each on a new line. */
  public static String clauses(Table table) {
    return (table.partitionedBy().isEmpty()
            ? ""
            : "\nPARTITIONED BY (" + Quote.names(table.partitionedBy()) + ")")
        + (table.clusterBy().isEmpty() ? "" : "\nCLUSTER BY " + clustering(table.clusterBy()))
        + (table.location() == null ? "" : "\nLOCATION " + Quote.path(table.location()))
        + comment(table.comment())
        + properties(table.properties());
  }

  /** What follows {@code CLUSTER BY}. */
  public static String clustering(List<List<String>> paths) {
    return paths.isEmpty() ? "NONE" : paths.equals(Table.AUTO) ? "AUTO" : "(" + paths(paths) + ")";
  }

  public static String paths(List<List<String>> paths) {
    return paths.stream().map(Quote::forDelta).collect(joining(", "));
  }

  private static String comment(@Nullable String comment) {
    return comment == null ? "" : "\nCOMMENT " + Quote.string(comment);
  }

  private static String properties(Map<String, String> properties) {
    return properties.isEmpty()
        ? ""
        : "\nTBLPROPERTIES " + SqlFormat.block(SqlFormat.settings(properties));
  }

  /** The statements that give a schema its comment. */
  public static List<String> commentOn(Schema schema) {
    String comment = requireNonNullElse(schema.comment(), "");
    return List.of(
        "COMMENT ON SCHEMA " + schema.name().sql() + " IS " + Quote.string(comment),
        setProperties(schema, Map.of(Marks.COMMENT, comment)));
  }

  public static String setProperties(Schema schema, Map<String, String> properties) {
    return SqlFormat.list(
        "ALTER SCHEMA " + schema.name().sql() + " SET DBPROPERTIES ",
        SqlFormat.settings(properties));
  }

  /**
   * The statement that makes a shallow clone.
   *
   * @param original a table as SQL, with any {@code VERSION AS OF}
   * @param properties those in which the clone differs
   * @param replace whether the location has an empty table
   */
  public static String shallowClone(
      ObjectName table,
      @Nullable String location,
      String original,
      Map<String, String> properties,
      boolean replace) {
    return (replace ? "CREATE OR REPLACE TABLE " : "CREATE TABLE ")
        + table.sql()
        + " SHALLOW CLONE "
        + original
        + "\n"
        + SqlFormat.list("TBLPROPERTIES ", SqlFormat.settings(new TreeMap<>(properties)))
        + (location == null ? "" : "\nLOCATION " + Quote.path(location));
  }
}
