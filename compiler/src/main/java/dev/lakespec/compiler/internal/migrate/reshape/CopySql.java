package dev.lakespec.compiler.internal.migrate.reshape;

import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.objects.GovernanceSql;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Inserts;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Operation;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rewrite and a relocation as plain statements, which any Spark SQL client can run. Both fill a
 * working table first, so that a row which does not fit stops them before the table is touched.
 */
public final class CopySql {
  private CopySql() {}

  /** The rewrite for an engine that can carry it out as one commit. */
  static List<Operation> rewrite(Table table, String rows) {
    ObjectName copy = table.name().workingTable();
    Operation rewrite =
        new Operation.Rewrite(
            table.name(),
            create(duringRewrite(table), copy, null),
            rows,
            replaceFromCopy(
                table,
                "In a client other than Lakespec, the table is empty from here to the next INSERT."),
            "DROP TABLE " + copy.sql());
    return Lists.concat(List.of(rewrite), Operation.of(resumeFeed(table)));
  }

  /**
   * Whether the change feed must be off during a rewrite. Under column mapping, Delta takes the new
   * columns for a drop of the old ones, and refuses that in a commit that also feeds changes.
   */
  private static boolean pausesFeed(Table table) {
    return DeltaProperty.mapsColumns(table.properties())
        && DeltaProperty.isOn(table.properties(), DeltaProperty.CHANGE_FEED);
  }

  private static Table duringRewrite(Table table) {
    return pausesFeed(table)
        ? table.with(Map.of(DeltaProperty.CHANGE_FEED, "false"), List.of())
        : table;
  }

  private static List<String> resumeFeed(Table table) {
    return pausesFeed(table)
        ? Ddl.changeProperties(table.name(), Map.of(DeltaProperty.CHANGE_FEED, "true"), List.of())
        : List.of();
  }

  /**
   * The rewrite as separate statements. If {@code verified} is true, it stops unless the working
   * table has as many rows as the table.
   */
  static List<String> rewriteInSteps(Table table, String rows, boolean verified) {
    ObjectName copy = table.name().workingTable();
    List<String> sql = new ArrayList<>(create(table, copy, null));
    sql.add(Inserts.append(copy, rows));
    if (verified) {
      sql.add(sameCount(table.name(), copy));
    }
    sql.addAll(replaceFromCopy(table, "The table is empty from here to the next INSERT."));
    sql.add("DROP TABLE " + copy.sql());
    sql.addAll(resumeFeed(table));
    return sql;
  }

  private static List<String> replaceFromCopy(Table table, String warning) {
    ObjectName copy = table.name().workingTable();
    List<String> sql =
        new ArrayList<>(
            Ddl.replaceTable(
                duringRewrite(table).with(Map.of(Marks.PENDING, copy.toString()), List.of())));
    sql.set(0, Quote.comment(warning) + "\n" + sql.get(0));
    sql.addAll(refill(table, copy));
    return sql;
  }

  /**
   * Whether {@code CREATE OR REPLACE TABLE ... AS SELECT} can do the rewrite. That statement gives
   * the columns only names and plain types, and Delta refuses it under column mapping.
   */
  static boolean canReplaceBySelect(Table from, Table to) {
    return !DeltaProperty.mapsColumns(from.properties())
        && !DeltaProperty.mapsColumns(to.properties())
        && to.columns().stream().allMatch(column -> column.withComment(null).equals(column.bare()));
  }

  /**
   * Replaces the table with a query's rows, and then adds its checks and column comments. If that
   * is interrupted, the next plan adds what is missing.
   */
  static List<String> replaceBySelect(Table table, String rows) {
    List<String> sql =
        new ArrayList<>(
            List.of(
                "CREATE OR REPLACE TABLE "
                    + table.name().sql()
                    + "\nUSING DELTA"
                    + Ddl.clauses(table)
                    + "\nAS\n"
                    + rows));
    table.checks().keySet().forEach(name -> sql.add(Ddl.addCheck(table, name)));
    for (Column column : table.columns()) {
      if (column.comment() != null) {
        sql.add(
            "ALTER TABLE "
                + table.name().sql()
                + " ALTER COLUMN "
                + Quote.name(column.name())
                + " COMMENT "
                + Quote.string(column.comment()));
      }
    }
    return sql;
  }

  /**
   * A refusal if the table has a {@code GENERATED ALWAYS} identity column, whose values no {@code
   * INSERT} can copy.
   */
  public static Optional<Refusal> refusalOfCopy(Table table) {
    return table.columns().stream()
        .filter(
            column ->
                column.generation() instanceof Generation.Identity identity && identity.always())
        .findFirst()
        .map(
            column ->
                new Refusal(
                    table.name(),
                    "SQL alone cannot copy the values of the identity column `"
                        + column.name()
                        + "`",
                    "make it GENERATED BY DEFAULT, or copy the rows into a new entity"));
  }

  private static List<String> syncIdentities(Table table, ObjectName name) {
    return table.columns().stream()
        .filter(column -> column.generation() instanceof Generation.Identity)
        .map(
            column ->
                "ALTER TABLE "
                    + name.sql()
                    + " ALTER COLUMN "
                    + Quote.name(column.name())
                    + " SYNC IDENTITY")
        .toList();
  }

  private static String sameCount(ObjectName table, ObjectName copy) {
    return "SELECT assert_true((SELECT count(*) FROM "
        + table.sql()
        + ") = (SELECT count(*) FROM "
        + copy.sql()
        + "))";
  }

  /**
   * The statements that insert the rows of the working table into the emptied table. They are safe
   * to run again.
   */
  public static List<String> refill(Table table, ObjectName copy) {
    ObjectName name = table.name();
    return Stream.of(
            List.of(
                Inserts.append(
                    name,
                    "SELECT * FROM "
                        + copy.sql()
                        + " WHERE NOT EXISTS (SELECT 1 FROM "
                        + name.sql()
                        + ")")),
            syncIdentities(table, name),
            Ddl.changeProperties(name, Map.of(), List.of(Marks.PENDING)))
        .flatMap(List::stream)
        .toList();
  }

  public static List<Operation> relocate(Change.Relocate change, Environment environment) {
    Table table = change.table();
    ObjectName name = change.name();
    String location = change.location();
    ObjectName copy = name.workingTable();
    String old = table.name().sql();
    List<String> sql =
        new ArrayList<>(
            create(
                table.withProperties(
                    table.declarableProperties(environment.can(Capability.DATABRICKS_DELTA))),
                copy,
                location));

    // Overwrite, since the folder may hold the rows of an interrupted attempt.
    sql.add(Inserts.overwrite(copy, !table.clusterBy().isEmpty(), "SELECT * FROM " + old));
    sql.addAll(syncIdentities(table, copy));
    sql.add(sameCount(table.name(), copy));
    // Unity Catalog cannot change a table's location, so there the copy is renamed to replace the
    // table.
    if (table.location() != null && location != null && environment.can(Capability.SET_LOCATION)) {
      sql.addAll(
          List.of(
              "ALTER TABLE " + old + " SET LOCATION " + Quote.path(location),
              "DROP TABLE " + copy.sql()));
    } else {
      sql.addAll(
          List.of("DROP TABLE " + old, "ALTER TABLE " + copy.sql() + " RENAME TO " + name.sql()));
    }
    sql.addAll(Ddl.changeProperties(name, Map.of(), List.of(Marks.COPY_OF)));
    return environment.hasOwnSession()
        ? List.of(new Operation.Relocate(table.name(), name, location, change.withHistory(), sql))
        : Operation.of(sql);
  }

  private static List<String> create(Table like, ObjectName copy, @Nullable String location) {
    String seal = like.mark(Marks.SEALED);
    return Lists.concat(
        Ddl.createTable(
            like.with(Map.of(Marks.COPY_OF, like.name().toString()), List.of()).at(copy, location)),
        new GovernanceSql(copy, Governance.Securable.TABLE)
            .putOn(seal == null ? List.of() : List.of(GovernanceSql.seal(seal))));
  }
}
