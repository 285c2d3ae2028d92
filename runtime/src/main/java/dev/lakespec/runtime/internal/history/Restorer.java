package dev.lakespec.runtime.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.load.RuleRecord;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Shell;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.engine.Rewind;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.engine.SavedCheckpoint;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.report.Changes;
import dev.lakespec.runtime.report.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes tables, their checkpoints and their definitions back to just before one command. Running it
 * again finishes an interrupted restore.
 */
public final class Restorer {
  private final History history;
  private final Program program;
  private final Engine engine;
  private final Progress progress;
  private final Request request;
  private final Past past;
  private final Catalog live;
  private final Map<ObjectName, Table> tables = new LinkedHashMap<>();
  private final Map<ObjectName, TableVersion> now;
  private final List<String> notes = new ArrayList<>();

  /**
   * What to restore.
   *
   * @param before the id of the first command to undo
   * @param without the files, or folders of files, that were loaded since and need not be there any
   *     more, as messages show them
   */
  public record Request(String before, List<String> selectors, List<String> without) {}

  public Restorer(
      History history, Program program, Engine engine, Progress progress, Request request) {
    this.history = history;
    this.program = program;
    this.engine = engine;
    this.progress = progress;
    this.request = request;

    progress.starting("reading the history", 0, 0);
    List<Entry> since = history.journal().from(request.before());
    if (since.isEmpty()) {
      throw new LakeFailure(
          "the history of the environment `"
              + program.address().environment()
              + "` has no restore point `"
              + request.before()
              + "`",
          "take an id from `lakespec history`; a run that it marks with `no restore point` cannot be undone");
    }
    this.past = new Past(since, request.selectors(), program.dependencies());
    this.live = engine.catalog().read(program.catalog(), program.address());
    live.tables().stream()
        .filter(Table::registered)
        .forEach(table -> tables.put(table.name(), table));
    this.now = history.rewinder().versionsOf(tables.keySet());
  }

  static String command(String before, List<String> arguments, LakeAddress address) {
    return Stream.of(
            List.of("lakespec restore --before", before),
            arguments,
            address.environment().equals("local")
                ? List.<String>of()
                : List.of("-e", address.environment()),
            List.of("--allow data-loss"))
        .flatMap(List::stream)
        .collect(joining(" "));
  }

  /** With a null {@code consent}, it only reports what it would do. */
  public Changes restore(@Nullable Consent consent) {
    Entry unfinished = history.unfinishedRestore().orElse(null);
    if (unfinished != null && !continues(unfinished)) {
      throw History.unfinished(unfinished);
    }
    requireNone(
        past.tables.keySet().stream()
            .flatMap(
                table ->
                    past.barrierOf(table, now, checkpointOf(table)).stream()
                        .map(why -> new Refusal(table, why, Rewinder.OTHER_WAYS)))
            .toList());
    List<Table> affected =
        tables.values().stream()
            .filter(
                table ->
                    past.tables.containsKey(table.name())
                        || (past.entities.contains(program.ownerOf(table.name()))
                            && checkpointOf(table.name()) != null))
            .filter(this::isOursToRestore)
            .toList();
    progress.starting("checking the tables' files", 0, 0);
    Rewinder.Obstacles obstacles =
        history
            .rewinder()
            .obstaclesTo(rewindsOf(affected, past.tables), List.copyOf(tables.values()));
    requireNone(obstacles.refusals());
    requireFiles(obstacles.goneFiles());
    Map<ObjectName, Entry.Definition> present =
        history.definitionsOf(
            live,
            past.definitions.entrySet().stream()
                .filter(each -> each.getValue().entity() != null)
                .map(Map.Entry::getKey)
                .toList());
    past.definitions
        .entrySet()
        .removeIf(
            each ->
                each.getValue()
                    .sql()
                    .equals(present.getOrDefault(each.getKey(), each.getValue()).sql()));
    List<Changes.Change> changes = changesOf(affected);
    noteWhatStays(changes);
    if (consent == null || (changes.isEmpty() && unfinished == null && affected.isEmpty())) {
      return new Changes(null, changes, notes);
    }
    if (consent
        .lacking(
            changes.stream()
                .filter(change -> change.object().parts().size() > 1)
                .map(change -> new Consent.Need(Consent.DATA_LOSS, change.object()))
                .toList())
        .isPresent()) {
      throw new LakeFailure(
          "a restore takes from the tables all that came since, and nothing was changed",
          "see them with --dry-run; if that is what you want, add --allow data-loss");
    }
    History.Open open = begin(affected, present, unfinished);
    Map<ObjectName, Entry.Found> found = history.journal().from(open.id()).get(0).tables();
    try {
      carryOut(affected, found);
    } catch (LakeFailure failure) {
      throw failure.in("the restore is not finished, and must be run again");
    }
    open.end(Results.NONE);
    return new Changes(open.id(), changes, notes);
  }

  /** An interrupted restore can be finished or undone, for at least the same tables. */
  private boolean continues(Entry unfinished) {
    return List.of(unfinished.id(), requireNonNull(unfinished.undoing()).before())
            .contains(request.before())
        && past.tables.keySet().containsAll(unfinished.tables().keySet());
  }

  private History.Open begin(
      List<Table> affected, Map<ObjectName, Entry.Definition> present, @Nullable Entry unfinished) {
    if (unfinished == null) {
      List<String> arguments =
          Lists.concat(
              request.selectors().stream().map(Shell::word).toList(),
              request.without().stream().map(path -> "--without " + Shell.word(path)).toList());
      return history.begin(
          Entry.Kind.RESTORE,
          affected,
          () -> present,
          new Entry.Undoing(
              request.before(), command(request.before(), arguments, program.address())));
    }
    Map<ObjectName, Entry.Found> all =
        history.found(
            affected.stream()
                .filter(table -> !unfinished.tables().containsKey(table.name()))
                .toList(),
            now,
            false);
    all.putAll(unfinished.tables());
    return history.reopen(unfinished.with(all, null));
  }

  private @Nullable String checkpointOf(ObjectName table) {
    return tables.containsKey(table) ? tables.get(table).mark(Marks.CHECKPOINT) : null;
  }

  private static void requireNone(List<Refusal> refusals) {
    Refusal.requireNone("the restore", refusals.stream().distinct().toList());
  }

  /**
   * Notes the rows that others wrote. No run could bring back those of a table that only others
   * write, so such a table stays.
   */
  private boolean isOursToRestore(Table table) {
    Entry.Found found = past.tables.get(table.name());
    if (found == null) {
      return true;
    }
    List<Long> foreign =
        history
            .rewinder()
            .unlabelledChanges(
                table.name(), found.version() == null ? -1 : found.version().version())
            .stream()
            .filter(version -> !found.loaded() || !past.made(table.name(), version))
            .toList();
    if (!foreign.isEmpty()) {
      notes.add(
          table.name()
              + (found.loaded()
                  ? ": what others wrote in version "
                      + foreign.stream().map(String::valueOf).collect(joining(", "))
                      + " is undone too, and no run writes it again"
                  : " stays as it is, with its definition, since others have written rows to it"));
    }
    return found.loaded() || foreign.isEmpty();
  }

  private List<Rewind> rewindsOf(List<Table> affected, Map<ObjectName, Entry.Found> targets) {
    Map<ObjectName, Flow> flows =
        program.job(Set.of()).flows().stream()
            .filter(flow -> flow.load() != null)
            .collect(toMap(Flow::mainObject, flow -> flow, (one, same) -> one, LinkedHashMap::new));
    return affected.stream()
        .map(Table::name)
        .map(
            table -> {
              Entry.Found found = targets.get(table);
              List<Inflow> queries =
                  Optional.ofNullable(flows.get(table)).map(Flow::queries).orElse(List.of());
              List<Flow> sinks =
                  flows.values().stream()
                      .filter(flow -> flow.sink() != null && flow.streamedTables().contains(table))
                      .toList();
              Set<String> skipping =
                  queries.stream()
                      .filter(
                          query ->
                              query.load().files().stream()
                                  .anyMatch(
                                      set ->
                                          "false"
                                              .equals(
                                                  set.options().get(FileSource.INCLUDE_EXISTING))))
                      .map(Inflow::name)
                      .collect(toSet());
              return found == null
                  ? new Rewind(
                      table,
                      now.get(table),
                      checkpointOf(table),
                      null,
                      Map.of(),
                      skipping,
                      queries,
                      sinks)
                  : new Rewind(
                      table,
                      found.version(),
                      found.checkpoint(),
                      new SavedCheckpoint(history.journal().storeOf(table), found.saved()),
                      past.earlierNames(table),
                      skipping,
                      queries,
                      sinks);
            })
        .toList();
  }

  private void requireFiles(SortedSet<String> gone) {
    for (String path : request.without()) {
      if (gone.stream().noneMatch(file -> Location.contains(path, file))
          && history.rewinder().files().exists(Location.of(path))) {
        throw new LakeFailure(
            "--without names "
                + path
                + ", which is still there, so the next run would load it again",
            "move it out of its folder first; nothing was changed");
      }
    }
    List<String> unnamed =
        gone.stream()
            .filter(
                file -> request.without().stream().noneMatch(path -> Location.contains(path, file)))
            .toList();
    if (!unnamed.isEmpty()) {
      throw new LakeFailure(
          "the restore is refused, and nothing was changed: the rows of "
              + Display.count(unnamed.size(), "file")
              + " could not be loaded again, since "
              + (unnamed.size() == 1 ? "it is" : "they are")
              + " gone:"
              + unnamed.stream()
                  .limit(20)
                  .collect(joining("\n  ", "\n  ", unnamed.size() > 20 ? "\n  ..." : "")),
          "put each back, or give up its rows with `--without "
              + Shell.word(unnamed.get(0))
              + "`; a folder stands for all its files");
    }
  }

  private List<Changes.Change> changesOf(List<Table> affected) {
    List<Changes.Change> changes = new ArrayList<>();
    past.tables.forEach(
        (table, found) -> {
          if (affected.contains(tables.get(table))
              && !Objects.equals(found.version(), now.get(table))) {
            changes.add(
                found.version() == null
                    ? new Changes.Change(table, "drop", null)
                    : new Changes.Change(table, "restore", found.version().version()));
          }
        });
    past.definitions.forEach(
        (name, definition) ->
            changes.add(
                new Changes.Change(name, definition.sql().isEmpty() ? "drop" : "restore", null)));
    return changes;
  }

  private void noteWhatStays(List<Changes.Change> changes) {
    Set<EntityName> changed =
        changes.stream()
            .filter(change -> past.tables.containsKey(change.object()))
            .map(change -> program.ownerOf(change.object()))
            .collect(toSet());
    for (Flow flow : program.job(Set.of()).flows()) {
      if (flow.copy() != null
          && changed.stream()
              .anyMatch(
                  entity ->
                      past.graph
                          .inputs()
                          .getOrDefault(entity, List.of())
                          .contains(flow.entity()))) {
        notes.add(
            flow.entity()
                + " keeps the files that were copied into it; delete the copy of a wrong file, and name it with --without");
      } else if (flow.sink() != null
          && flow.streamedTables().stream().map(program::ownerOf).anyMatch(changed::contains)) {
        notes.add(
            flow.entity()
                + " cannot take back what it has sent, and sends the rows that are loaded again once more");
      } else if (changed.contains(flow.entity())
          && flow.load() != null
          && flow.load().snapshots() != null
          && flow.load().snapshots().files().isEmpty()) {
        notes.add(flow.entity() + " takes again only the snapshots that its query still gives");
      }
    }
  }

  /** {@code found} is how the restore itself first found the tables. */
  private void carryOut(List<Table> affected, Map<ObjectName, Entry.Found> found) {
    progress.starting("restoring", 0, 0);
    Map<ObjectName, Entry.Found> targets = new HashMap<>(found);
    targets.putAll(past.tables);
    past.definitions.forEach(
        (view, definition) -> {
          if (definition.sql().isEmpty()) {
            engine.execute("DROP VIEW IF EXISTS " + view.sql());
          }
        });
    List<Runnable> steps =
        history.rewinder().stepsOf(rewindsOf(affected, targets), List.copyOf(tables.values()));
    steps.forEach(Runnable::run);
    found.forEach(
        (table, first) -> {
          if (requireNonNull(targets.get(table)).version() == null && first.version() != null) {
            engine.execute("DROP TABLE IF EXISTS " + table.sql());
            history.rewinder().files().delete(Location.of(first.version().folder()));
          }
        });
    define(
        past.definitions.values().stream()
            .flatMap(definition -> definition.sql().stream())
            .toList());
    restoreRules();
  }

  /** A view can be made only after those that it reads, whose order the catalog does not give. */
  private void define(List<String> statements) {
    Map<String, LakeFailure> failed = new LinkedHashMap<>();
    for (String sql : statements) {
      try {
        engine.execute(sql);
      } catch (LakeFailure failure) {
        failed.put(sql, failure);
      }
    }
    if (failed.size() < statements.size()) {
      define(List.copyOf(failed.keySet()));
    } else {
      failed
          .values()
          .forEach(
              failure ->
                  notes.add(
                      "a view stays as it is, since its earlier query no longer works: "
                          + failure.getMessage()));
    }
  }

  /**
   * A plan then names the rules that differ from those under which the remaining rows were loaded.
   */
  private void restoreRules() {
    RunLog log = program.runLog();
    RuleRecord record = new RuleRecord(log, engine.propertiesOf(log.table()));
    TableVersion then = past.since.get(0).log();
    Optional<Map<String, String>> properties =
        then == null ? Optional.of(Map.of()) : history.rewinder().propertiesAt(then);
    if (record.properties().isEmpty() || properties.isEmpty()) {
      return;
    }
    Set<String> restored =
        past.entities.stream()
            .flatMap(
                entity ->
                    Stream.concat(
                        Stream.of(entity),
                        past.graph.inputs().getOrDefault(entity, List.of()).stream()
                            .filter(input -> !tables.containsKey(program.naming().nameOf(input)))))
            .map(EntityName::toString)
            .collect(toSet());
    SortedMap<String, Map<String, String>> rules = new TreeMap<>(record.rules().byObject());
    rules.keySet().removeIf(object -> past.isWhole || restored.contains(object));
    new RuleRecord(log, properties.get())
        .rules()
        .byObject()
        .forEach(
            (object, own) -> {
              if (past.isWhole || restored.contains(object)) {
                rules.put(object, own);
              }
            });
    record.changeTo(new LoadRules(rules)).forEach(engine::execute);
  }
}
