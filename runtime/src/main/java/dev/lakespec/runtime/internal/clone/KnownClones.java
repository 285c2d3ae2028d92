package dev.lakespec.runtime.internal.clone;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.upkeep.Leftover;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.TableVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What {@code erase} and {@code maintain} must know of the clones that other environments have made
 * of this lake, and of those that it has itself.
 */
public final class KnownClones {
  private final Engine engine;
  private final Map<String, CloneNote> notes = new TreeMap<>();
  private final Map<ObjectName, TableVersion> tables = new HashMap<>();
  private final Catalog live;

  public KnownClones(Engine engine, LakeAddress address, Catalog live) {
    this.engine = engine;
    this.live = live;
    engine
        .rewinder()
        .ifPresent(
            rewinder -> {
              for (String name : rewinder.files().namesIn(address.clonesFolder())) {
                String file = address.clonesFolder() + "/" + name;
                CloneNote.read(rewinder.files(), file)
                    .filter(note -> name.endsWith(".json") && note.lake().equals(address.lake()))
                    .ifPresent(note -> notes.put(file, note));
              }
              tables.putAll(
                  notes.isEmpty()
                      ? Map.of()
                      : rewinder.versionsOf(live.tables().stream().map(Table::name).toList()));
            });
  }

  private static String whose(CloneNote note) {
    return note.user() + " made in the environment `" + note.environment() + "`";
  }

  /**
   * The places that an erasure from these tables does not reach. The clone of a table that has
   * since been dropped is one too.
   */
  public List<Leftover> leftoversOf(Set<ObjectName> erased) {
    Set<String> untouched =
        tables.entrySet().stream()
            .filter(table -> !erased.contains(table.getKey()))
            .map(table -> table.getValue().id())
            .collect(toSet());
    List<Leftover> found = new ArrayList<>();
    notes.forEach(
        (file, note) -> {
          String entities =
              note.clones().stream()
                  .filter(clone -> !untouched.contains(clone.original().id()))
                  .map(clone -> clone.entity().toString())
                  .distinct()
                  .collect(joining(", "));
          if (!entities.isEmpty()) {
            found.add(
                new Leftover(
                    "the clones that " + whose(note),
                    "they are of " + entities + ", and may have rows of their own",
                    "have them run `lakespec clone -e "
                        + note.environment()
                        + " --drop`, with the --var that they cloned with, and erase again; if that lake is gone, delete "
                        + Location.written(file)));
          }
        });
    live.tables().stream()
        .filter(table -> erased.contains(table.name()))
        .flatMap(table -> CloneNote.Mark.of(table).stream())
        .map(CloneNote.Mark::environment)
        .distinct()
        .forEach(
            environment ->
                found.add(
                    new Leftover(
                        "the files of the environment `" + environment + "`",
                        "this lake has clones, whose earlier versions read those files",
                        "erase there too, with `-e " + environment + "`")));
    return found;
  }

  /**
   * Warnings for the clones that read files of a table which {@code VACUUM} may delete, now or once
   * the table has been compacted.
   */
  public List<String> warningsOf(ObjectName table) {
    TableVersion now = tables.get(table);
    return notes.values().stream()
        .flatMap(
            note ->
                note.clones().stream()
                    .filter(clone -> now != null && clone.original().id().equals(now.id()))
                    .map(
                        clone ->
                            "the clone that "
                                + whose(note)
                                + " needs "
                                + (engine
                                        .cloner()
                                        .orElseThrow()
                                        .hasLeft(table, clone.original().version())
                                    ? "files that this table no longer has, and that VACUUM deletes"
                                    : "this table's files; VACUUM deletes those that are compacted or replaced")
                                + " after `delta.deletedFileRetentionDuration`; `lakespec clone` renews it"))
        .toList();
  }
}
