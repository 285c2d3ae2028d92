package dev.lakespec.runtime.internal.history;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.SavedCheckpoint;
import dev.lakespec.runtime.engine.StateFiles;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.report.PastCommand;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a lake's history: lists it, and finds the run to which a warning or a violated assertion
 * goes back.
 */
public record Hindsight(History history, Program program, Engine engine) {
  /**
   * The commands that changed the lake, newest first. Of the runner's runs, and of old ones, only
   * the run log knows.
   */
  public List<PastCommand> commands() {

    List<PastCommand> commands =
        history
            .journal()
            .newestFirst()
            .map(Hindsight::described)
            .collect(toCollection(ArrayList::new));
    Set<String> known = commands.stream().map(PastCommand::id).collect(toSet());
    if (!engine.propertiesOf(program.runLog().table()).isEmpty()) {
      engine.execute(program.runLog().loads()).values().stream()
          .filter(row -> !known.contains(row.get(0).asText()))
          .collect(groupingBy(row -> row.get(0).asText()))
          .forEach(
              (id, rows) ->
                  commands.add(
                      new PastCommand(
                          id,
                          "run",
                          Instant.ofEpochMilli(rows.get(0).get(1).asLong()),
                          "",
                          rows.stream()
                              .filter(row -> row.get(3).asLong() > 0)
                              .collect(
                                  toMap(
                                      row -> EntityName.parse(row.get(2).asText()),
                                      row -> row.get(3).asLong(),
                                      Long::sum,
                                      TreeMap::new)),
                          null,
                          false)));
    }
    commands.sort(comparing(PastCommand::time).reversed());
    return commands;
  }

  private static PastCommand described(Entry entry) {
    Entry.End end = entry.end();
    SortedMap<EntityName, Long> entities = new TreeMap<>();
    entry
        .changed()
        .forEach(
            entity ->
                entities.put(
                    entity, end == null ? 0 : end.rows().getOrDefault(entity.toString(), 0L)));
    return new PastCommand(
        entry.id(),
        Name.key(entry.kind().name()),
        Instant.ofEpochMilli(entry.time()),
        end == null ? "interrupted" : end.failed() ? "failed" : "ok",
        entities,
        entry.commit(),
        true);
  }

  /**
   * A table as the last command that knew it left it.
   *
   * @param folder null if it did not exist
   * @param guarded whether it had a mask or a row filter
   */
  public record Known(@Nullable String folder, boolean guarded) {}

  /** What the history of another environment says about its tables. */
  public static Map<ObjectName, Known> tablesOf(LakeAddress address, StateFiles files) {
    if (!files.namesIn(address.replayFolder()).isEmpty()) {
      throw new LakeFailure(
          "a replay in the environment `"
              + address.environment()
              + "` has not ended, so a row may be in an entity and in its error table",
          "finish it with `lakespec replay -e " + address.environment() + "`");
    }
    Map<ObjectName, Known> known = new HashMap<>();
    for (Entry entry :
        (Iterable<Entry>) new Journal(files, address.historyFolder()).newestFirst()::iterator) {
      if (entry.undoing() != null && entry.end() == null) {
        throw History.unfinished(entry).in("in the environment `" + address.environment() + "`");
      }
      entry
          .tables()
          .forEach(
              (table, found) -> {
                TableVersion last =
                    entry.end() == null ? found.version() : entry.end().tables().get(table);
                known.putIfAbsent(
                    table, new Known(last == null ? null : last.folder(), found.guarded()));
              });
      if (entry.kind() == Entry.Kind.APPLY) {
        break; // It lists all tables.
      }
    }
    return known;
  }

  /**
   * The command that takes an entity back to before it loaded any of these files, if the history
   * has that time.
   */
  public Optional<String> wayBack(Table table, List<String> files) {
    for (Entry entry : undoable(Set.of(program.ownerOf(table.name())))) {
      Entry.Found found = entry.tables().get(table.name());
      if (found != null) {
        Optional<Boolean> hadLoaded =
            history
                .rewinder()
                .hadLoaded(
                    new SavedCheckpoint(history.journal().storeOf(table.name()), found.saved()),
                    table,
                    files);
        if (!hadLoaded.equals(Optional.of(true))) {
          return hadLoaded.map(
              any ->
                  Restorer.command(
                      entry.id(), List.of(found.entity().toString()), program.address()));
        }
      }
    }
    return Optional.empty();
  }

  /** The entries since the last that a restore of these entities cannot cross, newest first. */
  private Iterable<Entry> undoable(Set<EntityName> entities) {
    return () ->
        (history.isKept() ? history.journal().newestFirst() : Stream.<Entry>empty())
            .takeWhile(
                entry ->
                    (entry.kind() != Entry.Kind.ERASE && entry.kind() != Entry.Kind.CLONE)
                        || entry.tables().values().stream()
                            .map(Entry.Found::entity)
                            .noneMatch(entities::contains))
            .iterator();
  }

  /** The results, in which each violated assertion says how to undo the command that broke it. */
  public Results explained(Results results, Job job) {
    return results.withAssertions(
        results.assertions().stream()
            .map(
                verdict ->
                    verdict.state() != Verdict.State.VIOLATED
                        ? verdict
                        : job.assertions().stream()
                            .filter(each -> each.name().equals(verdict.name()))
                            .findFirst()
                            .flatMap(this::wayBack)
                            .map(
                                command ->
                                    new Verdict(
                                        verdict.name(),
                                        verdict.state(),
                                        verdict.rows(),
                                        requireNonNull(verdict.problem())
                                            .suggesting(
                                                "to undo the changes since it last held, or all of them if it never did, run `"
                                                    + command
                                                    + "`"),
                                        verdict.fatal()))
                            .orElse(verdict))
            .toList());
  }

  /**
   * The first command that changed what an assertion depends on since it last held or, if it never
   * did, since it was first checked.
   */
  private Optional<String> wayBack(AssertionQuery assertion) {
    Set<EntityName> upstream = program.dependencies().withUpstream(assertion.entities());
    Entry sinceHeld = null;
    Entry sinceChecked = null;
    for (Entry entry : undoable(upstream)) {
      Boolean held = entry.end() == null ? null : entry.end().assertions().get(assertion.name());
      if (Objects.equals(held, true) || entry.kind() == Entry.Kind.RESTORE) {
        sinceChecked = sinceHeld;
        break;
      }
      sinceHeld = Collections.disjoint(entry.changed(), upstream) ? sinceHeld : entry;
      sinceChecked = held == null ? sinceChecked : sinceHeld;
    }
    return Optional.ofNullable(sinceChecked)
        .map(
            entry ->
                Restorer.command(
                    entry.id(),
                    assertion.entities().stream().map(entity -> "+" + entity).toList(),
                    program.address()));
  }
}
