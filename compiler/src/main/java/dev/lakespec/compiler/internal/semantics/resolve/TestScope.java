package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.UnitTest;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The entities between a test's given and expected tables, and what the test gets wrong about them.
 */
final class TestScope {

  private final Map<EntityName, Entity> entities;
  private final List<UnitTest.Step> steps;
  private final Report report;
  private final List<UnitTest.Given> givens;
  private final Set<String> given;

  /**
   * The expected tables, and all that they read, as far as the given ones. A companion counts as
   * its entity.
   */
  private final Set<String> needed = new HashSet<>();

  private final Map<String, Entity> loaded = new LinkedHashMap<>();

  TestScope(Map<EntityName, Entity> entities, List<UnitTest.Step> steps, Report report) {

    this.entities = entities;
    this.steps = steps;
    this.report = report;
    givens =
        steps.stream()
            .filter(UnitTest.Given.class::isInstance)
            .map(UnitTest.Given.class::cast)
            .toList();
    given = givens.stream().map(step -> ownerOf(step.table())).collect(toSet());
    List<Relation> expected =
        steps.stream()
            .filter(step -> !(step instanceof UnitTest.Given))
            .map(UnitTest.Step::table)
            .toList();
    Deque<Relation> open = new ArrayDeque<>(expected);
    while (!open.isEmpty()) {
      Relation next = open.pop();
      if (needed.add(ownerOf(next))
          && !given.contains(ownerOf(next))
          && next instanceof Relation.Own own) {
        requireNonNull(entities.get(own.entity()))
            .sources()
            .forEach(read -> open.add(read.relation()));
      }
    }
    Set<String> targets = expected.stream().map(TestScope::ownerOf).collect(toSet());
    for (Entity entity : entities.values()) {
      String name = entity.name().toString();
      if (needed.contains(name)
          && !given.contains(name)
          && !(entity.query() == null && entity.sources().isEmpty())
          && (targets.contains(name)
              || entity.sources().stream()
                  .map(read -> ownerOf(read.relation()))
                  .anyMatch(input -> given.contains(input) || loaded.containsKey(input)))) {
        loaded.put(name, entity);
      }
    }
  }

  private static String ownerOf(Relation table) {
    return table instanceof Relation.Own own ? own.entity().toString() : Name.key(table.toString());
  }

  List<EntityName> loaded() {
    return loaded.values().stream().map(Entity::name).toList();
  }

  void check() {
    for (UnitTest.Step step : steps) {
      String owner = ownerOf(step.table());
      boolean readByRows =
          steps.stream()
              .anyMatch(
                  other ->
                      other instanceof UnitTest.Expect expect
                          && expect.rows() instanceof UnitTest.Selected rows
                          && rows.query().reads().stream()
                              .anyMatch(read -> read.relation().equals(step.table())));
      if (step instanceof UnitTest.Given && !needed.contains(owner) && !readByRows) {
        report.add(
            Code.IGNORED.at(
                step.span(),
                "nothing that this test expects reads `"
                    + step.table()
                    + "`, except through other given tables",
                "remove this GIVEN, or expect a table that reads it"));
      } else if (step instanceof UnitTest.Expect
          && given.contains(owner)
          && givens.stream().noneMatch(each -> each.rows() instanceof UnitTest.InFile)) {
        report.add(
            Code.IGNORED.at(
                step.span(),
                "`"
                    + owner
                    + "` is given, so its load does not run, and this checks only the test's own rows",
                "give the tables that it reads instead"));
      } else if (step instanceof UnitTest.Given files
          && files.rows() instanceof UnitTest.InFile file
          && isBelowPartitions(files.table(), file)) {
        report.add(
            Code.TEST.at(
                step.span(),
                "the folders of `"
                    + owner
                    + "` give some of its columns, so it cannot be given one file",
                "name the folder that holds the folders of its partitions"));
      } else if (step instanceof UnitTest.Fails && given.contains(owner)) {
        report.add(
            Code.TEST.at(
                step.span(),
                "`" + owner + "` is given, so its load does not run",
                "give the tables that it reads instead"));
      }
    }
    for (Entity entity : loaded.values()) {
      if (entity.reads().stream().anyMatch(read -> read.mode() == TableRead.Mode.TABLE_CHANGES)) {
        report.add(
            Code.TEST.at(
                Lists.last(steps).span(),
                "`"
                    + entity.name()
                    + "` calls `table_changes`, and the tables of a test have no versions",
                "give rows to `" + entity.name() + "` itself"));
      }
      Set<Origin> seen = new HashSet<>();
      entity
          .queries()
          .forEach(
              query -> query.uses().compared().forEach(origin -> checkGiven(origin, entity, seen)));
    }
  }

  private boolean isBelowPartitions(Relation table, UnitTest.InFile file) {
    return file.format() == null
        && file.path().matches("(?s).*\\.\\w+")
        && table instanceof Relation.Own own
        && !requireNonNull(entities.get(own.entity())).storage().partitionedBy().isEmpty();
  }

  /** Follows a compared column back to the given tables. */
  private void checkGiven(Origin origin, Entity reader, Set<Origin> seen) {
    if (!seen.add(origin)) {
      return;
    }
    Entity between = loaded.get(origin.table());
    if (between != null) {
      between
          .lineage()
          .of(Name.key(origin.column()))
          .forEach(earlier -> checkGiven(earlier, reader, seen));
    }
    for (UnitTest.Given step : givens) {
      boolean isEmpty = step.rows() instanceof UnitTest.Values values && values.rows().isEmpty();
      if (!isEmpty
          && Name.key(step.table().toString()).equals(origin.table())
          && Column.find(step.columns(), origin.column()).isEmpty()
          && !origin.column().equals(FileSource.METADATA)
          && !origin.column().equals(FileSource.RESCUED_DATA)
          && Column.find(DeltaColumns.CHANGE_FEED, origin.column()).isEmpty()) {
        report.add(
            Code.UNGIVEN_COLUMN.at(
                step.span(),
                "`"
                    + reader.name()
                    + "` filters or joins on `"
                    + origin.column()
                    + "`, which this GIVEN leaves NULL",
                "list `"
                    + origin.column()
                    + "` and give it values, NULL if that is what you mean"));
      }
    }
  }
}
