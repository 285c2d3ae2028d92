package dev.lakespec.runtime.internal.clone;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.engine.StateFiles;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.lake.LiveLake;
import dev.lakespec.runtime.report.Changes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Removes tables from the environment that has clones, and keeps its other tables from going on as
 * if they were still there.
 */
public final class Removal {
  private final LiveLake lake;
  private final Catalog live;

  public Removal(LiveLake lake, Catalog live) {
    this.lake = lake;
    this.live = live;
  }

  /**
   * The live tables of an entity, under its name, its earlier name or one of these further ones.
   */
  List<Table> tablesOf(EntityName entity, Set<ObjectName> further) {
    Set<ObjectName> names = new HashSet<>(further);
    lake.program().catalog().tables().stream()
        .filter(table -> lake.program().ownerOf(table.name()).equals(entity))
        .forEach(table -> Optional.ofNullable(table.hints().renamedFrom()).ifPresent(names::add));
    return live.tables().stream()
        .filter(
            table ->
                names.contains(table.name()) || lake.program().ownerOf(table.name()).equals(entity))
        .toList();
  }

  /** The other tables that stream from these. */
  List<Table> readersOf(List<Table> removed) {
    Set<String> names = removed.stream().map(table -> table.name().toString()).collect(toSet());
    return live.tables().stream()
        .filter(
            table ->
                table.registered()
                    && !names.contains(table.name().toString())
                    && !Collections.disjoint(StreamState.sourcesOf(table), names))
        .toList();
  }

  List<String> notesOn(List<Table> removed) {
    List<String> notes = new ArrayList<>();
    readersOf(removed)
        .forEach(
            reader ->
                notes.add(
                    reader.name()
                        + " keeps the rows that it has streamed, and needs a full refresh"));
    removed.stream()
        .filter(table -> table.location() != null && lake.engine().rewinder().isEmpty())
        .forEach(
            table ->
                notes.add(
                    "the folder of " + table.name() + " is emptied of rows, but not deleted"));
    return notes;
  }

  /**
   * Also takes the entities that match out of the notes in which these tables have noted
   * themselves.
   */
  void remove(List<Table> tables, Predicate<EntityName> entities) {
    readersOf(tables)
        .forEach(
            reader ->
                needRefresh(reader, "a table that it streams from was cloned anew, or dropped"));
    for (Table table : tables) {
      lake.engine()
          .rewinder()
          .ifPresentOrElse(rewinder -> removeWithFiles(table, rewinder), () -> removeBySql(table));
    }
    lake.engine()
        .rewinder()
        .ifPresent(
            rewinder ->
                tables.stream()
                    .flatMap(table -> CloneNote.Mark.of(table).stream())
                    .flatMap(mark -> Stream.ofNullable(mark.note()))
                    .distinct()
                    .forEach(
                        note ->
                            CloneNote.change(
                                rewinder.files(),
                                Location.of(note),
                                lake.program().address(),
                                entities,
                                List.of())));
  }

  /**
   * Drops the clones among some entities, as {@code clone --drop} does. With all entities, those go
   * too that have left the spec.
   */
  public Changes dropClones(Set<EntityName> selected, boolean dryRun) {
    Dependencies graph = lake.program().dependencies();
    boolean isWhole = selected.containsAll(graph.inputs().keySet());
    Set<EntityName> clones =
        selected.stream()
            .filter(
                entity ->
                    tablesOf(entity, Set.of()).stream()
                        .anyMatch(table -> table.mark(Marks.CLONE) != null))
            .collect(toSet());
    List<Table> dropped =
        Stream.concat(
                clones.stream().flatMap(entity -> tablesOf(entity, Set.of()).stream()),
                live.tables().stream()
                    .filter(
                        table ->
                            isWhole
                                && table.mark(Marks.CLONE) != null
                                && lake.program().address().lake().equals(table.mark(Marks.LAKE))))
            .distinct()
            .sorted(comparing(Table::name))
            .toList();
    List<String> notes = notesOn(dropped);
    Set<EntityName> derived = graph.withDownstream(clones);
    live.tables().stream()
        .filter(
            table ->
                derived.contains(lake.program().ownerOf(table.name())) && !dropped.contains(table))
        .forEach(
            table ->
                notes.add(
                    table.name()
                        + " was loaded from the clones, and stays; an erasure in their original does not reach it"));
    String id = null;
    if (!dryRun && !dropped.isEmpty()) {
      History.Open open = lake.history().beginClone(dropped);
      open.around(() -> remove(dropped, entity -> isWhole || clones.contains(entity)));
      id = lake.engine().rewinder().isPresent() ? open.id() : null;
    }
    return new Changes(
        id,
        dropped.stream().map(table -> new Changes.Change(table.name(), "drop", null)).toList(),
        notes);
  }

  private void needRefresh(Table table, String reason) {
    Ddl.changeProperties(table.name(), Map.of(Marks.REFRESH, reason), List.of())
        .forEach(lake.engine()::execute);
  }

  /**
   * The checkpoint goes first, since the table says where it lies. A folder that a crash leaves
   * behind is found again as a table.
   */
  private void removeWithFiles(Table table, Rewinder rewinder) {
    StateFiles files = rewinder.files();
    // Hive's metastore does not always delete the folder of a managed table.
    String folder =
        table.registered()
            ? Location.of(
                requireNonNull(rewinder.versionsOf(List.of(table.name())).get(table.name()))
                    .folder())
            : requireNonNull(table.location());
    Optional.ofNullable(table.mark(Marks.CHECKPOINT))
        .map(Location::of)
        .filter(checkpoint -> Location.contains(lake.program().address().stateFolder(), checkpoint))
        .ifPresent(
            checkpoint ->
                List.of(checkpoint + Inflow.FOLDER_SUFFIX, checkpoint).forEach(files::delete));
    if (table.registered()) {
      lake.engine().execute("DROP TABLE " + table.name().sql());
    }
    files.delete(folder);
  }

  private void removeBySql(Table table) {
    if (!table.registered()) {
      return;
    }
    if (table.location() != null) {
      if (table.mark(Marks.CHECKPOINT) != null) {
        needRefresh(table, "its clone was dropped");
      }
      lake.engine().execute("DELETE FROM " + table.name().sql());
    }
    lake.engine().execute("DROP TABLE " + table.name().sql());
  }
}
