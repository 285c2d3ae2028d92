package dev.lakespec.compiler.internal.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diff.TableChange;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The step for each change that an {@code ALTER} makes to a table. */
final class AlterPlanner implements TableChange.Visitor<Step> {
  private final Table from;
  private final Table to;
  private final String alter;

  AlterPlanner(Table from, Table to) {
    this.from = from;
    this.to = to;
    this.alter = "ALTER TABLE " + to.name().sql() + " ";
  }

  @Override
  public Step setProperties(TableChange.SetProperties change) {
    List<String> sql = new ArrayList<>();
    // Removal comes first: after it the marks may forget that the spec ever set these.
    if (!change.removed().isEmpty()) {
      sql.add(
          Layout.list(
              alter + "UNSET TBLPROPERTIES IF EXISTS ",
              change.removed().stream().map(Quote::string).toList()));
    }
    if (!change.set().isEmpty()) {
      sql.add(Layout.list(alter + "SET TBLPROPERTIES ", Layout.settings(change.set())));
    }
    String summary =
        Stream.concat(change.set().keySet().stream(), change.removed().stream())
            .filter(key -> !Marks.isMark(key))
            .map(
                key ->
                    "property "
                        + key
                        + ": "
                        + Planner.fromTo(from.properties().get(key), to.properties().get(key)))
            .collect(joining("; "));
    boolean adopts = change.set().containsKey(Marks.LAKE);
    if (adopts) {
      summary =
          "mark as part of the lake "
              + change.set().get(Marks.LAKE)
              + (summary.isEmpty() ? "" : "; " + summary);
    }
    boolean breaks =
        change.set().entrySet().stream()
            .anyMatch(each -> DeltaProperty.needsNewerReader(each.getKey(), each.getValue()));
    return new Step(
        to.name(),
        adopts ? Step.Kind.ADOPT : Step.Kind.ALTER,
        summary.isEmpty() ? "update the marks" : summary,
        Risk.breaksReadersIf(breaks),
        sql);
  }

  @Override
  public Step commentTable(TableChange.CommentTable change) {
    return step(
        "comment: " + Planner.fromTo(change.from(), change.to()),
        List.of(),
        "COMMENT ON TABLE "
            + to.name().sql()
            + " IS "
            + Quote.string(requireNonNullElse(change.to(), "")));
  }

  @Override
  public Step addColumn(TableChange.AddColumn change) {
    Column column = change.column();
    List<String> sql = new ArrayList<>();
    Set<String> newTypes = DeltaColumns.typesNeedingNewerReader(List.of(column));
    newTypes.removeAll(DeltaColumns.typesNeedingNewerReader(from.columns()));
    if (newTypes.contains("TIMESTAMP_NTZ")) {
      sql.add(
          alter
              + "SET TBLPROPERTIES ('"
              + DeltaProperty.FEATURE_PREFIX
              + "timestampNtz' = 'supported')");
    }
    Set<String> existing = Column.index(from.columns()).keySet();
    boolean last =
        to.columns().stream()
            .dropWhile(each -> !each.equals(column))
            .noneMatch(each -> existing.contains(each.key()));
    String place =
        last ? "" : change.after() == null ? " FIRST" : " AFTER " + Quote.name(change.after());
    sql.add(
        Layout.noted(
            to.remarks().on(column), alter + "ADD COLUMNS (" + column.sql() + place + ")"));
    return new Step(
        to.name(),
        Step.Kind.ALTER,
        "add column " + column.withComment(null).sql(),
        Risk.breaksReadersIf(!newTypes.isEmpty()),
        sql);
  }

  @Override
  public Step commentColumn(TableChange.CommentColumn change) {
    String column = Quote.dottedName(change.path());
    return step(
        "comment of " + column + ": " + Planner.fromTo(change.from(), change.to()),
        List.of(),
        alter
            + "ALTER COLUMN "
            + column
            + " COMMENT "
            + Quote.string(requireNonNullElse(change.to(), "")));
  }

  @Override
  public Step dropCheck(TableChange.DropCheck change) {
    return step(
        "drop check " + change.name(),
        List.of(),
        alter + "DROP CONSTRAINT " + Quote.name(change.name()));
  }

  @Override
  public Step addCheck(TableChange.AddCheck change) {
    Set<String> existing = Column.index(from.columns()).keySet();
    String added =
        to.columns().stream()
            .filter(column -> !existing.contains(column.key()))
            .map(
                column ->
                    ", CAST(NULL AS "
                        + column.type().bare().sql()
                        + ") AS "
                        + Quote.name(column.name()))
            .collect(joining());
    String rows =
        added.isEmpty() ? to.name().sql() : "(SELECT *" + added + " FROM " + to.name().sql() + ")";
    Step.Probe probe =
        new Step.Probe(
            "SELECT * FROM " + rows + " WHERE (" + change.condition() + ") IS NOT TRUE LIMIT 5",
            "stored rows violate the check `" + change.name() + "`",
            "mend or delete those rows first, or loosen the condition; NULL violates it too");
    return new Step(
        to.name(),
        Step.Kind.ALTER,
        "add check " + change.name() + " (" + change.condition().replaceAll("\n\\s*", " ") + ")",
        List.of(Risk.DATA_DEPENDENT),
        List.of(Ddl.addCheck(to, change.name())),
        List.of(probe));
  }

  private Step step(String summary, List<Risk> risks, String sql) {
    return new Step(to.name(), Step.Kind.ALTER, summary, risks, List.of(sql));
  }
}
