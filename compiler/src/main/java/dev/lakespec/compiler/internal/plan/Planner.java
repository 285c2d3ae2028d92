package dev.lakespec.compiler.internal.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.diff.Change;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps for each change to a catalog. */
final class Planner implements Change.Visitor<List<Step>> {
  @Override
  public List<Step> createSchema(Change.CreateSchema change) {
    return List.of(
        new Step(
            change.schema().name(),
            Step.Kind.CREATE,
            "create schema",
            List.of(),
            List.of(Ddl.createSchema(change.schema()))));
  }

  @Override
  public List<Step> alterSchema(Change.AlterSchema change) {
    Schema to = change.to();
    List<Step> steps = new ArrayList<>();
    if (!change.from().properties().equals(to.properties())) {
      steps.add(
          new Step(
              to.name(),
              Step.Kind.ALTER,
              "mark the schema",
              List.of(),
              List.of(setProperties(to, to.properties()))));
    }
    if (!Objects.equals(change.from().comment(), to.comment())) {
      String comment = requireNonNullElse(to.comment(), "");
      steps.add(
          new Step(
              to.name(),
              Step.Kind.ALTER,
              "comment: " + fromTo(change.from().comment(), to.comment()),
              List.of(),
              List.of(
                  "COMMENT ON SCHEMA " + to.name().sql() + " IS " + Quote.string(comment),
                  setProperties(to, Map.of(Marks.COMMENT, comment)))));
    }
    return steps;
  }

  @Override
  public List<Step> createTable(Change.CreateTable change) {
    Table table = change.table();
    return List.of(
        new Step(
            table.name(),
            Step.Kind.CREATE,
            "create table with " + Display.count(table.columns().size(), "column"),
            List.of(),
            Ddl.createTable(table)));
  }

  @Override
  public List<Step> alterTable(Change.AlterTable change) {
    AlterPlanner planner = new AlterPlanner(change.from(), change.to());
    return change.changes().stream().map(each -> each.accept(planner)).toList();
  }

  @Override
  public List<Step> createView(Change.CreateView change) {
    return List.of(
        new Step(
            change.view().name(),
            Step.Kind.CREATE,
            "create view",
            List.of(),
            List.of(Ddl.createView(change.view(), false))));
  }

  @Override
  public List<Step> replaceView(Change.ReplaceView change) {
    View to = change.to();
    boolean keepsColumns =
        to.columns().stream()
            .map(Column::bare)
            .collect(toSet())
            .containsAll(change.from().columns().stream().map(Column::bare).toList());
    return List.of(
        new Step(
            to.name(),
            Step.Kind.ALTER,
            "replace view",
            Risk.breaksReadersIf(!keepsColumns),
            List.of(Ddl.createView(to, true))));
  }

  @Override
  public List<Step> dropView(Change.DropView change) {
    ObjectName name = change.view().name();
    return List.of(
        new Step(
            name,
            Step.Kind.DROP,
            "drop view",
            List.of(Risk.BREAKS_READERS),
            List.of("DROP VIEW " + name.sql())));
  }

  static String fromTo(@Nullable String from, @Nullable String to) {
    return shown(from) + " → " + shown(to);
  }

  private static String shown(@Nullable String text) {
    return text == null ? "none" : Quote.string(text);
  }

  private static String setProperties(Schema schema, Map<String, String> properties) {
    return Layout.list(
        "ALTER SCHEMA " + schema.name().sql() + " SET DBPROPERTIES ", Layout.settings(properties));
  }
}
