package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.layout.CatalogLayout;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one entity as datasets of a DLT pipeline. */
public final class DltWriter {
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

  public List<String> statements() {
    if (entity.kind() == Entity.Kind.VIEW) {
      return List.of(view(layout.view(entity)));
    }
    String authored =
        placement.sqlOf(
            requireNonNull(entity.query()), (files, read) -> readFiles(files), List.of());
    CheckedRows rows = new CheckedRows(entity);
    List<Table> tables = layout.tables(entity);
    Stream<String> checks = entity.checks().stream().map(check -> expect(check, Action.FAIL));
    if (!needsCheckedRows(rows)) {
      Stream<String> expectations =
          entity.expectations().stream().map(each -> expect(each, each.action()));
      return List.of(
          dataset(
              tables.get(0), Stream.concat(checks, expectations).toList(), rows.shaped(authored)));
    }
    String checked = Quote.name(entity.name().layer() + "__" + entity.name().name() + "__checked");
    String from = (streamed ? "STREAM " : "") + checked;
    List<String> statements =
        new ArrayList<>(
            List.of(
                checkedRows(checked, tables.get(0), rows.query(authored)),
                dataset(tables.get(0), checks.toList(), rows.goodRows(from))));
    if (entity.quarantines()) {
      statements.add(dataset(tables.get(1), List.of(), rows.quarantinedRows(from)));
    }
    return statements;
  }

  /**
   * DLT's own expectations have no quarantine, see only the columns that are written, and would
   * hold a CHECK against rows that are dropped.
   */
  private boolean needsCheckedRows(CheckedRows rows) {
    Set<String> written = Column.index(rows.written()).keySet();
    return entity.quarantines()
        || entity.expectations().stream()
            .anyMatch(
                each ->
                    !written.containsAll(each.columns())
                        || (each.action() == Action.DROP && !entity.checks().isEmpty()));
  }

  private String checkedRows(String name, Table table, String query) {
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
        + table.name()
        + ", with the outcome of each expectation.\n"
        + "CREATE OR REFRESH PRIVATE "
        + kind()
        + name
        + " "
        + Layout.block(expectations)
        + (mapped ? "\nTBLPROPERTIES ('" + DeltaProperty.COLUMN_MAPPING + "' = 'name')" : "")
        + "\nAS\n"
        + query;
  }

  private String dataset(Table table, List<String> constraints, String query) {
    List<String> items = Stream.concat(Ddl.columns(table).stream(), constraints.stream()).toList();
    return Layout.noted(
        table.remarks().table(),
        "CREATE OR REFRESH "
            + kind()
            + table.name().sql()
            + " "
            + Layout.block(items)
            + Ddl.clauses(table)
            + "\nAS\n"
            + query);
  }

  private String kind() {
    return streamed ? "STREAMING TABLE " : "MATERIALIZED VIEW ";
  }

  /** Databricks does not say how an expectation counts NULL, so the condition never is NULL. */
  private static String expect(Constraint constraint, @Nullable Action action) {
    return Layout.noted(
        constraint.notes(),
        "CONSTRAINT "
            + Quote.name(constraint.name())
            + " EXPECT (coalesce("
            + constraint.condition()
            + ", false))"
            + onViolation(action));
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

  private String readFiles(Entity files) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                Quote.path(requireNonNull(placement.locationOf(files.name()))),
                "format => " + Quote.string(requireNonNull(files.storage().format())),
                "schema => "
                    + Quote.string(
                        files.columns().stream()
                            .map(column -> column.bare().sql())
                            .collect(joining(", ")))));
    Map<String, String> options = placement.optionsOf(files);
    options.put(
        "partitionColumns",
        files.storage().partitionedBy().stream().map(Name::text).collect(joining(",")));
    // Without it, `*` would include _rescued_data, and rows that do not fit would pass.
    options.put("schemaEvolutionMode", "none");
    options.forEach(
        (key, value) ->
            arguments.add(
                key
                    + " => "
                    + (value.equals("true") || value.equals("false")
                        ? value
                        : Quote.string(value))));
    return "read_files" + Layout.block(arguments);
  }
}
