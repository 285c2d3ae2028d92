package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.catalog.Governance;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.ddl.GovernanceSql;
import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.layout.CatalogLayout;
import dev.lakespec.compiler.internal.layout.GovernanceLayout;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.layout.PrivateNames;
import dev.lakespec.compiler.internal.layout.ProtectionLayout;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one entity as datasets of a DLT pipeline. */
public final class DltWriter {
  private static final int MOST_DATASETS = 1000;

  private final Entity entity;
  private final Placement placement;
  private final CatalogLayout layout;
  private final boolean streamed;

  public DltWriter(Entity entity, Placement placement) {
    this.entity = entity;
    this.placement = placement;
    this.layout = new CatalogLayout(placement);
    this.streamed = entity.kind() == Entity.Kind.STREAMED;
  }

  /** Reports the entity with which a pipeline has more datasets than Databricks allows. */
  public static Optional<Diagnostic> checkSize(Model model, Environment environment) {
    int datasets = 0;
    for (Entity entity : model.entities().values()) {
      if (Placement.isInPipeline(entity, environment)) {
        Merge merge = entity.loading().merge();
        datasets +=
            1
                + entity.loading().companions().size()
                + (entity.exceedsDltExpectations() ? 1 : 0)
                + (merge != null && merge.sequence().isEmpty() ? 1 : 0);
        if (datasets > MOST_DATASETS) {
          return Optional.of(
              Code.TARGET.at(
                  entity.span(),
                  "with this entity, the pipeline of `"
                      + environment.name()
                      + "` has more than "
                      + Display.count(MOST_DATASETS, "dataset"),
                  "split the project, or use the target `databricks`; quarantine, CONFORM and merges take datasets of their own"));
        }
      }
    }
    return Optional.empty();
  }

  public List<String> statements() {
    List<String> views = layout.views(entity).stream().map(DltWriter::view).toList();
    return entity.kind() == Entity.Kind.VIEW ? views : Lists.concat(datasets(), views);
  }

  private List<String> datasets() {
    Merge merge = entity.loading().merge();
    String authored = ReadFiles.bind(requireNonNull(entity.query()), merge != null, placement);
    Map<String, Table> tables =
        layout.tables(entity).stream().collect(toMap(table -> table.name().last(), table -> table));
    Table main = requireNonNull(tables.get(entity.mainTable().name()));
    List<String> checks =
        Lists.concat(
            main.checks().entrySet().stream()
                .map(
                    check ->
                        Layout.noted(
                            main.remarks().onCheck(check.getKey()),
                            expect(check.getKey(), check.getValue(), Action.FAIL)))
                .toList(),
            GovernanceLayout.keys(entity, placement).stream()
                .map(GovernanceSql::constraint)
                .toList());
    if (!entity.exceedsDltExpectations()) {
      List<String> expectations =
          entity.expectations().stream()
              .map(
                  each ->
                      Layout.noted(
                          each.notes(), expect(each.name(), each.condition(), each.action())))
              .toList();
      return List.of(
          dataset(
              main, Lists.concat(expectations, checks), new CheckedRows(entity).shaped(authored)));
    }

    String checked = privateName("checked");
    SortedRows rows = new SortedRows(entity, (streamed ? "STREAM " : "") + checked);
    List<String> statements =
        new ArrayList<>(List.of(checkedRows(checked, new CheckedRows(entity).query(authored))));
    if (entity.isFlagged()) {
      return Lists.plus(statements, dataset(main, checks, rows.flagged()));
    }
    statements.addAll(
        merge == null
            ? List.of(dataset(main, checks, rows.good()))
            : merged(main, checks, merge, rows));
    if (entity.has(Companion.ERROR)) {
      statements.add(
          dataset(
              requireNonNull(tables.get(Companion.ERROR.of(entity.name()).name())),
              List.of(),
              rows.quarantined()));
    }
    if (entity.has(Companion.INPUT)) {
      statements.add(
          dataset(
              requireNonNull(tables.get(Companion.INPUT.of(entity.name()).name())),
              List.of(),
              rows.all()));
    }
    return statements;
  }

  private String privateName(String suffix) {
    return PrivateNames.of(entity.name(), suffix);
  }

  /** {@code AUTO CDC} reads from a name, and remembers the events itself. */
  private List<String> merged(Table table, List<String> checks, Merge merge, SortedRows rows) {
    String events = privateName("events");
    boolean keepsFirst = merge.sequence().isEmpty();
    String sequence = keepsFirst ? "_rank" : Quote.names(Column.names(merge.sequence()));
    List<String> items =
        Column.quotedNames(
            merge.deletion() == null ? entity.eventValues() : entity.columnsOf(Companion.EVENTS));
    List<String> clauses =
        new ArrayList<>(
            List.of(
                "CREATE FLOW " + privateName("merge") + " AS AUTO CDC INTO " + table.name().sql(),
                "FROM STREAM(" + events + ")",
                Layout.list("KEYS ", Column.quotedNames(merge.keys()))));
    if (merge.deletion() != null) {
      clauses.add("APPLY AS DELETE WHEN " + Merge.DELETES.name());
    }
    clauses.add(
        "SEQUENCE BY " + (merge.sequence().size() <= 1 ? sequence : "STRUCT(" + sequence + ")"));
    clauses.add(Layout.clause("COLUMNS", Column.quotedNames(entity.written())));
    clauses.add("STORED AS SCD TYPE " + (merge.history() == null ? 1 : 2));
    if (merge.history() != null) {
      List<Column> tracked = merge.history().tracked();
      clauses.add(
          Layout.clause(
              "TRACK HISTORY ON", Column.quotedNames(tracked.isEmpty() ? merge.keys() : tracked)));
    }
    return List.of(
        "CREATE TEMPORARY VIEW "
            + events
            + " AS\n"
            + rows.good(
                keepsFirst
                    ? Lists.plus(
                        items,
                        "-- The earliest update ranks highest, so a key keeps its first row.\n-unix_micros(current_timestamp()) AS _rank")
                    : items),
        definition(table, checks),
        String.join("\n", clauses));
  }

  private String checkedRows(String name, String query) {
    List<String> expectations =
        entity.expectations().stream()
            .map(
                each ->
                    "CONSTRAINT "
                        + Quote.name(each.name())
                        + " EXPECT ("
                        + CheckedRows.result(each)
                        + " IS TRUE)"
                        + (each.action() == Action.FAIL ? onViolation(Action.FAIL) : ""))
            .toList();
    boolean mapped =
        Stream.concat(
                requireNonNull(entity.query()).columns().stream(),
                entity.expectations().stream().map(each -> Column.of(each.name(), Types.BOOLEAN)))
            .anyMatch(column -> DeltaColumns.nameNeedingMapping(column).isPresent());
    return "-- Every row on its way to "
        + placement.nameOf(entity.name())
        + ", with the outcome of each expectation.\n"
        + "CREATE OR REFRESH PRIVATE "
        + kind()
        + name
        + (expectations.isEmpty() ? "" : " " + Layout.block(expectations))
        + (mapped ? "\nTBLPROPERTIES ('" + DeltaProperty.COLUMN_MAPPING + "' = 'name')" : "")
        + "\nAS\n"
        + query;
  }

  private String dataset(Table table, List<String> constraints, String query) {
    return definition(table, constraints) + "\nAS\n" + query;
  }

  private String definition(Table table, List<String> constraints) {
    Map<String, String> masks = new HashMap<>();
    String filter = "";
    for (Governance.Rule rule :
        ProtectionLayout.rules(entity, placement.entityNameOf(table.name()), placement)) {
      if (rule.kind() == Governance.Kind.MASK) {
        masks.put(rule.columns().get(0), " " + GovernanceSql.protection(rule));
      } else {
        filter = "\nWITH " + GovernanceSql.protection(rule);
      }
    }
    List<String> items = Lists.concat(Ddl.columns(table, masks), constraints);
    return Layout.noted(
        table.remarks().table(),
        "CREATE OR REFRESH "
            + kind()
            + table.name().sql()
            + " "
            + Layout.block(items)
            + Ddl.clauses(table)
            + filter);
  }

  private String kind() {
    return streamed ? "STREAMING TABLE " : "MATERIALIZED VIEW ";
  }

  /** Databricks does not say how an expectation counts NULL, so the condition never is NULL. */
  private static String expect(String name, String condition, @Nullable Action action) {
    return "CONSTRAINT "
        + Quote.name(name)
        + " EXPECT (coalesce("
        + condition
        + ", false))"
        + onViolation(action);
  }

  private static String onViolation(@Nullable Action action) {
    return action == Action.FAIL
        ? " ON VIOLATION FAIL UPDATE"
        : action == Action.DROP ? " ON VIOLATION DROP ROW" : "";
  }

  /** A pipeline's view takes no list of columns, so a CTE renames them. */
  private static String view(View view) {
    String query =
        view.listsColumns()
            ? "WITH named ("
                + Quote.names(Column.names(view.columns()))
                + ") AS "
                + Layout.block(List.of(view.query()))
                + "\nSELECT * FROM named"
            : view.query();
    return Layout.noted(
        view.notes(),
        "CREATE VIEW "
            + view.name().sql()
            + (view.comment() == null ? "" : "\nCOMMENT " + Quote.string(view.comment()))
            + "\nAS\n"
            + query);
  }
}
