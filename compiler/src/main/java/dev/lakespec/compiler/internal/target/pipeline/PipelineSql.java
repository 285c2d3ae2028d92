package dev.lakespec.compiler.internal.target.pipeline;

import dev.lakespec.compiler.internal.objects.GovernanceSql;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prints the datasets of a pipeline in Databricks' SQL. */
final class PipelineSql implements Dataset.Visitor<String> {
  private PipelineSql() {}

  static List<String> of(List<Dataset> datasets) {
    return datasets.stream().map(dataset -> dataset.accept(new PipelineSql())).toList();
  }

  @Override
  public String published(Dataset.Published dataset) {
    Map<String, String> masks = new HashMap<>();
    List<String> constraints = new ArrayList<>(constraints(dataset.expectations()));
    String filter = "";
    for (Governance.Rule rule : dataset.rules()) {
      switch (rule.kind()) {
        case MASK -> masks.put(rule.columns().get(0), " " + GovernanceSql.protection(rule));
        case ROW_FILTER -> filter = "\nWITH " + GovernanceSql.protection(rule);
        default -> constraints.add(GovernanceSql.constraint(rule));
      }
    }
    Table table = dataset.table();
    return SqlFormat.noted(
        table.remarks().table(),
        "CREATE OR REFRESH "
            + kind(dataset.streaming())
            + table.name().sql()
            + " "
            + SqlFormat.block(Lists.concat(Ddl.columns(table, masks), constraints))
            + Ddl.clauses(table)
            + filter
            + (dataset.query() == null ? "" : "\nAS\n" + dataset.query()));
  }

  @Override
  public String privateTable(Dataset.PrivateTable table) {
    return Quote.comment(table.purpose())
        + "\nCREATE OR REFRESH PRIVATE "
        + kind(table.streaming())
        + table.name()
        + (table.expectations().isEmpty()
            ? ""
            : " " + SqlFormat.block(constraints(table.expectations())))
        + (table.properties().isEmpty()
            ? ""
            : "\n" + SqlFormat.list("TBLPROPERTIES ", SqlFormat.settings(table.properties())))
        + (table.query() == null ? "" : "\nAS\n" + table.query());
  }

  /** A pipeline's view takes no list of columns, so a CTE renames them. */
  @Override
  public String view(Dataset.PublishedView dataset) {
    View view = dataset.view();
    String query =
        view.listsColumns()
            ? "WITH named ("
                + Quote.names(Column.names(view.columns()))
                + ") AS "
                + SqlFormat.block(List.of(view.query()))
                + "\nSELECT * FROM named"
            : view.query();
    return SqlFormat.noted(
        view.notes(),
        "CREATE VIEW "
            + view.name().sql()
            + (view.comment() == null ? "" : "\nCOMMENT " + Quote.string(view.comment()))
            + "\nAS\n"
            + query);
  }

  @Override
  public String temporaryView(Dataset.TemporaryView view) {
    return "CREATE TEMPORARY VIEW " + view.name() + " AS\n" + view.query();
  }

  @Override
  public String autoCdc(Dataset.AutoCdc flow) {
    List<String> clauses =
        new ArrayList<>(
            List.of(
                "CREATE FLOW " + flow.name() + " AS AUTO CDC INTO " + flow.target().sql(),
                "FROM STREAM(" + flow.source() + ")",
                SqlFormat.list("KEYS ", flow.keys())));
    if (flow.ignoresNulls()) {
      clauses.add("IGNORE NULL UPDATES");
    }
    if (flow.deleteWhen() != null) {
      clauses.add("APPLY AS DELETE WHEN " + flow.deleteWhen());
    }
    String sequence = String.join(", ", flow.sequence());
    clauses.add(
        "SEQUENCE BY " + (flow.sequence().size() == 1 ? sequence : "STRUCT(" + sequence + ")"));
    clauses.add(SqlFormat.clause("COLUMNS", flow.columns()));
    clauses.add("STORED AS SCD TYPE " + (flow.trackedInHistory().isEmpty() ? 1 : 2));
    if (!flow.trackedInHistory().isEmpty()) {
      clauses.add(SqlFormat.clause("TRACK HISTORY ON", flow.trackedInHistory()));
    }
    return String.join("\n", clauses);
  }

  @Override
  public String append(Dataset.Append flow) {
    return SqlFormat.noted(
        flow.notes(),
        "CREATE FLOW "
            + flow.name()
            + " AS INSERT "
            + (flow.once() ? "ONCE " : "")
            + "INTO "
            + flow.target()
            + " BY NAME\n"
            + flow.query());
  }

  private static String kind(boolean streaming) {
    return streaming ? "STREAMING TABLE " : "MATERIALIZED VIEW ";
  }

  private static List<String> constraints(List<Dataset.Expect> expectations) {
    return expectations.stream()
        .map(
            each ->
                SqlFormat.noted(
                    each.notes(),
                    "CONSTRAINT "
                        + Quote.name(each.name())
                        + " EXPECT ("
                        + each.condition()
                        + ")"
                        + onViolation(each.action())))
        .toList();
  }

  private static String onViolation(Action action) {
    return switch (action) {
      case FAIL -> " ON VIOLATION FAIL UPDATE";
      case DROP -> " ON VIOLATION DROP ROW";
      case WARN, QUARANTINE -> "";
    };
  }
}
