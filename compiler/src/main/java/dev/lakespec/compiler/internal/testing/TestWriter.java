package dev.lakespec.compiler.internal.testing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.load.Flows;
import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.target.registry.Targets;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.UnitTest;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.testing.TestCase;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes the unit tests of a project. Their loads are those of a plain local environment, whatever
 * the project's environments are.
 */
public final class TestWriter {

  private final Placement placement;
  private final Model model;
  private final Map<ObjectName, Table> tables = new HashMap<>();
  private final Map<ObjectName, View> views = new HashMap<>();
  private final Map<EntityName, TestCase.Load> loads = new HashMap<>();

  /** {@code environment} gives the values of variables, and the members of groups. */
  public TestWriter(Model model, Environment environment) {
    this.model = model;
    this.placement =
        new Placement(model, environment.forTests(Targets.profiles().get(0)), new Report());
    Catalog catalog = new CatalogBuilder(placement).catalog();
    catalog.tables().forEach(table -> tables.put(table.name(), table));
    catalog.views().forEach(view -> views.put(view.name(), view));
  }

  public TestCase write(UnitTest test) {
    List<Entity> loaded = test.loaded().stream().map(this::entity).toList();
    Map<ObjectName, TestCase.Shape> shapes = new LinkedHashMap<>();
    Stream.of(
            test.steps().stream().map(UnitTest.Step::table),
            test.steps().stream().flatMap(TestWriter::readsOf).map(TableRead::relation),
            loaded.stream().map(entity -> new Relation.Own(entity.name(), entity.name())),
            loaded.stream().flatMap(entity -> entity.sources().stream()).map(TableRead::relation))
        .<Relation>flatMap(relations -> relations)
        .flatMap(this::shapesOf)
        .forEach(shape -> shapes.put(shape.name(), shape));
    List<TestCase.Batch> batches = new ArrayList<>();
    UnitTest.Step previous = null;
    for (UnitTest.Step step : test.steps()) {
      if (previous == null
          || (step instanceof UnitTest.Given && !(previous instanceof UnitTest.Given))) {
        batches.add(new TestCase.Batch(new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
      }
      add(step, Lists.last(batches), loaded);
      previous = step;
    }
    return new TestCase(
        test.name(),
        placeOf(test.span()),
        test.at(),
        List.copyOf(shapes.values()),
        loaded.stream()
            .filter(entity -> entity.query() != null)
            .map(entity -> loads.computeIfAbsent(entity.name(), any -> loadOf(entity)))
            .toList(),
        batches);
  }

  private static Stream<TableRead> readsOf(UnitTest.Step step) {
    UnitTest.Rows rows =
        step instanceof UnitTest.Given given
            ? given.rows()
            : step instanceof UnitTest.Expect expect ? expect.rows() : null;
    return rows instanceof UnitTest.Selected selected
        ? selected.query().reads().stream()
        : Stream.empty();
  }

  private void add(UnitTest.Step step, TestCase.Batch batch, List<Entity> loaded) {
    String place = placeOf(step.span());
    Entity files =
        step.table() instanceof Relation.Own own && entity(own.entity()).kind() == EntityKind.FILES
            ? entity(own.entity())
            : null;
    if (step instanceof UnitTest.Fails fails) {
      batch.failures().add(new TestCase.Fails(fails.table().entity(), place, fails.rule()));
    } else if (step instanceof UnitTest.Expect expect) {
      batch
          .expects()
          .add(
              new TestCase.Expect(
                  step.table().toString(),
                  place,
                  "SELECT "
                      + Quote.names(Column.names(expect.columns()))
                      + " FROM "
                      + nameOf(step.table()).sql(),
                  new TestRows(placement)
                      .of(expect.rows(), expect.columns(), expect.columns(), files, List.of())));
    } else if (files != null) {
      // The files also arrive in each file set that copies them.
      Stream.concat(
              Stream.of(files),
              loaded.stream()
                  .filter(
                      copy ->
                          copy.kind() == EntityKind.FILES
                              && copy.withOriginals(model.entities()).contains(files)))
          .forEach(set -> batch.givens().add(inFiles((UnitTest.Given) step, set, loaded)));
    } else {
      inTable((UnitTest.Given) step, batch);
    }
  }

  private TestCase.Given inFiles(UnitTest.Given step, Entity files, List<Entity> loaded) {
    boolean rescues =
        loaded.stream()
            .flatMap(entity -> entity.queries().stream())
            .anyMatch(query -> query.rescued().contains(files.name()));
    return new TestCase.Given(
        placement.nameOf(files.name()),
        placeOf(step.span()),
        new TestRows(placement)
            .of(
                step.rows(),
                step.columns(),
                files.columns(),
                files,
                Column.names(FileSource.HIDDEN.subList(0, rescues ? 2 : 1))),
        false,
        List.of());
  }

  /** Given rows meet the earlier ones as they would in the table's own load. */
  private void inTable(UnitTest.Given step, TestCase.Batch batch) {
    ObjectName name = nameOf(step.table());
    Entity entity = step.table() instanceof Relation.Own own ? entity(own.entity()) : null;
    boolean replaces =
        entity != null
            && (entity.kind() == EntityKind.RECOMPUTED || entity.kind() == EntityKind.VIEW)
            && batch.givens().stream().noneMatch(earlier -> earlier.table().equals(name));
    List<String> key =
        entity != null
                && name.equals(placement.nameOf(entity.name()))
                && entity.loading().mode() instanceof Merge merge
                && !merge.keepsHistory()
                && Column.except(merge.keys(), step.columns()).isEmpty()
            ? Column.names(merge.keys())
            : List.of();
    TestRows rows = new TestRows(placement);
    batch
        .givens()
        .add(
            new TestCase.Given(
                name,
                placeOf(step.span()),
                rows.of(
                    step.rows(), step.columns(), shapeOf(step.table()).columns(), null, List.of()),
                replaces,
                key));
    if (entity != null
        && entity.isFlagged()
        && step.table() instanceof Relation.Own own
        && !own.table().equals(entity.mainTable())) {
      // A stream of a flagged entity reads the table behind its views.
      TestCase.Literal all =
          rows.of(step.rows(), step.columns(), entity.columnsOf(Companion.INPUT), null, List.of());
      String flagged =
          Column.quotedNames(entity.columnsOf(Companion.INPUT)).stream()
              .map(
                  column ->
                      column.equals(Entity.FLAG.name())
                          ? (own.companion().isPresent() ? "1" : "0")
                          : column)
              .collect(
                  joining(", ", "SELECT ", " FROM " + SqlFormat.block(List.of(all.query().sql()))));
      batch
          .givens()
          .add(
              new TestCase.Given(
                  placement.nameOf(entity.mainTable()),
                  placeOf(step.span()),
                  new TestCase.Literal(all.file(), new BoundQuery(all.query().files(), flagged)),
                  false,
                  List.of()));
    }
  }

  private TestCase.Load loadOf(Entity entity) {
    List<TestCase.ViewRows> shown = new ArrayList<>();
    for (EntityName table : namesOf(entity)) {
      View view = views.get(placement.nameOf(table));
      if (view != null) {
        shown.add(
            new TestCase.ViewRows(
                view.name(),
                view.query(),
                entity.kind() == EntityKind.VIEW ? guardsOf(entity, view) : List.of()));
      }
    }
    return new TestCase.Load(
        entity.name(),
        entity.inputs(),
        Flows.of(entity, placement).queries(),
        entity.queries().stream().anyMatch(Query::keepsState),
        shown);
  }

  private static List<BatchOperation.Guard> guardsOf(Entity entity, View view) {
    return entity.expectations().stream()
        .filter(each -> each.action() == Action.FAIL)
        .map(
            each ->
                new BatchOperation.Guard(
                    "SELECT * FROM "
                        + view.name().sql()
                        + " WHERE ("
                        + each.condition()
                        + ") IS NOT TRUE LIMIT 5",
                    each.name()))
        .toList();
  }

  private static List<EntityName> namesOf(Entity entity) {
    return Lists.concat(
        List.of(entity.name()),
        entity.loading().companions().stream()
            .map(companion -> companion.of(entity.name()))
            .toList());
  }

  /** A table, and the other tables of its entity. */
  private Stream<TestCase.Shape> shapesOf(Relation relation) {
    return relation instanceof Relation.Own own
        ? namesOf(entity(own.entity())).stream()
            .map(table -> shapeOf(new Relation.Own(table, own.entity())))
        : Stream.of(shapeOf(relation));
  }

  private TestCase.Shape shapeOf(Relation relation) {
    ObjectName name = nameOf(relation);
    Table table = tables.get(name);
    if (!(relation instanceof Relation.Own own)) {
      return new TestCase.Shape(
          name,
          List.copyOf(
              requireNonNull(model.lineages().byTable().get(Name.key(relation.toString())))
                  .columns()
                  .values()),
          Map.of());
    } else if (table != null) {
      return new TestCase.Shape(name, table.columns(), table.checks());
    }
    Entity entity = entity(own.entity());
    return new TestCase.Shape(
        name,
        Lists.concat(
            entity.columnsOf(own.table()).stream().map(Column::bare).toList(),
            entity.hiddenColumns()),
        Map.of());
  }

  private ObjectName nameOf(Relation relation) {
    return new ObjectName(placement.partsOf(relation));
  }

  private Entity entity(EntityName name) {
    return requireNonNull(model.entities().get(name));
  }

  private static String placeOf(Span span) {
    Span written = span.written();
    return written.file().path() + ":" + written.line();
  }
}
