package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.load.rows.CheckedRows;
import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.objects.GovernanceBuilder;
import dev.lakespec.compiler.internal.objects.ProtectionBuilder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.sql.Conditions;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.model.WriteMode;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one entity into the datasets of a pipeline. */
public final class DatasetWriter {
  private final Entity entity;
  private final Placement placement;
  private final CatalogBuilder objects;
  private final boolean streamed;

  DatasetWriter(Entity entity, Placement placement) {
    this.entity = entity;
    this.placement = placement;
    this.objects = new CatalogBuilder(placement);
    this.streamed = entity.kind() == EntityKind.STREAMED;
  }

  List<Dataset> datasets() {
    List<Dataset> views =
        objects.views(entity).stream().<Dataset>map(Dataset.PublishedView::new).toList();
    return entity.kind() == EntityKind.VIEW ? views : Lists.concat(tables(), views);
  }

  private List<Dataset> tables() {
    WriteMode mode = entity.loading().mode();

    Map<ObjectName, Table> tables =
        objects.tables(entity).stream().collect(toMap(Table::name, table -> table));
    Function<EntityName, Table> named = name -> requireNonNull(tables.get(placement.nameOf(name)));
    Table main = named.apply(entity.mainTable());
    if (mode.takesSnapshots()) {
      return List.of(main(main, List.of(), null));
    }
    if (!entity.exceedsDltExpectations()) {
      List<Dataset.Expect> expectations =
          entity.expectations().stream()
              .map(
                  each ->
                      expect(
                          each.name(),
                          each.condition(),
                          requireNonNull(each.action()),
                          each.notes()))
              .toList();
      return fed(
          main.name().sql(),
          fed -> new CheckedRows(fed).shaped(authored(fed)),
          query -> main(main, expectations, query));
    }
    String checked = PrivateNames.of(entity.name(), "checked");
    ReservedNames reserved = new ReservedNames(entity.given());
    RoutedRows rows =
        new RoutedRows(entity, reserved.restoredFrom((streamed ? "STREAM " : "") + checked));
    List<Dataset> datasets =
        new ArrayList<>(
            fed(
                checked,
                fed -> reserved.avoidedIn(new CheckedRows(fed).query(authored(fed))),
                query -> checkedRows(checked, query)));
    if (entity.isFlagged()) {
      return Lists.plus(datasets, main(main, List.of(), rows.flagged()));
    }
    datasets.addAll(
        mode instanceof Merge merge
            ? merged(main, merge, rows)
            : List.of(main(main, List.of(), rows.good())));
    if (entity.has(Companion.ERROR)) {
      datasets.add(
          published(
              named.apply(Companion.ERROR.of(entity.name())),
              List.of(),
              List.of(),
              rows.quarantined()));
    }
    if (entity.has(Companion.INPUT)) {
      datasets.add(
          published(
              named.apply(Companion.INPUT.of(entity.name())), List.of(), List.of(), rows.all()));
    }
    return datasets;
  }

  private String authored(Entity fed) {
    return ReadFiles.bind(
        requireNonNull(fed.query()), fed.loading().mode() instanceof Merge, placement);
  }

  /**
   * A table, and then the flows that fill it. The query that has the table's own checkpoint stays
   * in its definition.
   */
  private List<Dataset> fed(
      String target, Function<Entity, String> rows, Function<@Nullable String, Dataset> table) {
    String own = entity.feeders().isEmpty() ? rows.apply(entity) : null;
    List<Dataset> flows = new ArrayList<>();
    for (Feeder feeder : entity.feeders()) {
      String name = PrivateNames.checkpointOf(feeder);
      if (name.equals(Inflow.OWN_QUERY)) {
        own = rows.apply(entity.through(feeder));
      } else {
        flows.add(
            new Dataset.Append(
                PrivateNames.of(entity.name(), "flow_" + name),
                target,
                feeder.once(),
                rows.apply(entity.through(feeder)),
                feeder.notes()));
      }
    }
    return Lists.concat(List.of(table.apply(own)), flows);
  }

  /**
   * The datasets of a merged entity. {@code AUTO CDC} reads from a named view and stores the events
   * itself, so there is no events table.
   */
  private List<Dataset> merged(Table table, Merge merge, RoutedRows rows) {
    String events = PrivateNames.of(entity.name(), "events");
    List<String> items =
        Column.quotedNames(
            merge.deletion() == null ? entity.eventValues() : entity.columnsOf(Companion.EVENTS));
    List<String> sequence = Column.quotedNames(merge.sequence());
    if (sequence.isEmpty()) {
      items =
          Lists.plus(
              items,
              "-- The earliest update ranks highest, so a key keeps its first row.\n-unix_micros(current_timestamp()) AS _rank");
      sequence = List.of("_rank");
    }
    return List.of(
        new Dataset.TemporaryView(events, rows.good(items)),
        main(table, List.of(), null),
        new Dataset.AutoCdc(
            PrivateNames.of(entity.name(), "merge"),
            table.name(),
            events,
            Column.quotedNames(merge.keys()),
            merge.ignoresNulls(),
            merge.deletion() == null ? null : Merge.DELETES.name(),
            sequence,
            Column.quotedNames(entity.written()),
            Column.quotedNames(merge.trackedOrKeys())));
  }

  /**
   * The private table of checked rows. Its expectations only count violations, except those that
   * fail the update. The queries that read this table route its rows.
   */
  private Dataset checkedRows(String name, @Nullable String query) {
    List<Dataset.Expect> expectations =
        Stream.concat(
                entity.loading().repairs().stream()
                    .map(
                        each ->
                            new Dataset.Expect(
                                each.name() + "_not_needed",
                                "NOT " + Repair.CHANGES + "." + Quote.name(each.name()),
                                Action.WARN,
                                List.of())),
                entity.expectations().stream()
                    .map(
                        each ->
                            new Dataset.Expect(
                                each.name(),
                                CheckedRows.result(each) + " IS TRUE",
                                each.action() == Action.FAIL ? Action.FAIL : Action.WARN,
                                List.of())))
            .toList();
    boolean mapped =
        Stream.concat(
                entity.given().stream(),
                expectations.stream().map(each -> Column.of(each.name(), Types.BOOLEAN)))
            .anyMatch(column -> DeltaColumns.nameNeedingMapping(column).isPresent());
    return new Dataset.PrivateTable(
        name,
        "Every row on its way to "
            + placement.nameOf(entity.name())
            + ", with the outcome of each expectation.",
        streamed,
        expectations,
        mapped ? Map.of(DeltaProperty.COLUMN_MAPPING, "name") : Map.of(),
        query);
  }

  /** The entity's own table. Each {@code CHECK} becomes an expectation that fails the update. */
  private Dataset main(Table table, List<Dataset.Expect> expectations, @Nullable String query) {
    List<Dataset.Expect> checks =
        table.checks().entrySet().stream()
            .map(
                check ->
                    expect(
                        check.getKey(),
                        check.getValue(),
                        Action.FAIL,
                        table.remarks().onCheck(check.getKey())))
            .toList();
    return published(
        table,
        Lists.concat(expectations, checks),
        GovernanceBuilder.keys(entity, placement),
        query);
  }

  private Dataset published(
      Table table,
      List<Dataset.Expect> expectations,
      List<Governance.Rule> keys,
      @Nullable String query) {
    return new Dataset.Published(
        table,
        streamed,
        expectations,
        Lists.concat(
            keys,
            ProtectionBuilder.rules(
                entity, placement.naming().entityNameOf(table.name()), placement)),
        query);
  }

  private static Dataset.Expect expect(
      String name, String condition, Action action, List<String> notes) {
    return new Dataset.Expect(name, Conditions.neverNull(condition), action, notes);
  }
}
