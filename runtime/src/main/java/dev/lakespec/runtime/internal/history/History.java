package dev.lakespec.runtime.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a lake's history. On an engine that can only run SQL it writes nothing. */
public final class History {
  private final Program program;
  private final @Nullable Rewinder rewinder;
  private final Supplier<Optional<String>> commit;

  /** {@code commit} gives the git commit of the project. */
  public History(Program program, Engine engine, Supplier<Optional<String>> commit) {
    this.program = program;
    this.rewinder = engine.rewinder().orElse(null);
    this.commit = commit;
  }

  /** A command that has been noted, and has not ended. */
  public final class Open {
    private final String id;
    private final @Nullable Entry entry;

    private Open(String id, @Nullable Entry entry) {
      this.id = id;
      this.entry = entry;
    }

    public String id() {
      return id;
    }

    /** Does the command's work, and notes its end, also if it fails. */
    public void around(Runnable work) {
      try {
        work.run();
      } catch (LakeFailure failure) {
        end(true, Results.NONE);
        throw failure;
      }
      end(false, Results.NONE);
    }

    public void end(Results results) {
      end(results.problems().stream().anyMatch(Results.Problem::fatal), results);
    }

    private void end(boolean failed, Results results) {
      if (entry == null) {
        return;
      }
      Map<String, Long> rows = new HashMap<>();
      results
          .entities()
          .forEach(
              outcome ->
                  rows.put(
                      outcome.entity().toString(),
                      outcome.rows()
                          + (entry.kind() == Entry.Kind.RUN ? outcome.quarantined() : 0)));
      Map<String, Boolean> assertions =
          results.assertions().stream()
              .filter(
                  verdict ->
                      verdict.state() == Verdict.State.OK
                          || verdict.state() == Verdict.State.VIOLATED)
              .collect(toMap(Verdict::name, verdict -> verdict.state() == Verdict.State.OK));
      journal()
          .write(
              entry.with(
                  entry.tables(),
                  new Entry.End(
                      failed, rewinder().versionsOf(entry.tables().keySet()), rows, assertions)));
    }
  }

  boolean isKept() {
    return rewinder != null;
  }

  Rewinder rewinder() {
    return requireNonNull(rewinder);
  }

  Journal journal() {
    return new Journal(rewinder().files(), program.address().historyFolder());
  }

  /** Notes a run of these entities, in a lake that is as {@code applied} has left it. */
  public Open beginRun(Plan applied, Set<EntityName> entities) {
    return begin(Entry.Kind.RUN, tablesOf(applied, entities), Map::of, null);
  }

  /**
   * What the next run would note if it changed nothing. Empty unless the last command was this run,
   * and no other program wrote a table during it.
   */
  public Optional<UnchangedEntry> unchangedAfter(String run, Plan applied) {
    Entry last =
        isKept()
            ? journal()
                .newestFirst()
                .findFirst()
                .filter(entry -> entry.id().equals(run))
                .orElse(null)
            : null;
    if (last == null || last.end() == null) {
      return Optional.empty();
    }
    Map<ObjectName, TableVersion> versions = last.end().tables();
    ObjectName log = program.runLog().table();
    TableVersion logged = rewinder().versionsOf(List.of(log)).get(log);
    if (logged == null
        || !versions.keySet().equals(last.tables().keySet())
        || last.tables().entrySet().stream()
            .anyMatch(
                table ->
                    !table.getValue().loaded()
                        && !Objects.equals(
                            table.getValue().version(), versions.get(table.getKey())))) {
      return Optional.empty();
    }
    List<Table> tables =
        applied.to().tables().stream().filter(table -> versions.containsKey(table.name())).toList();
    return Optional.of(
        new UnchangedEntry(
            new Entry(
                Entry.FORMAT,
                run,
                Entry.Kind.RUN,
                0,
                null,
                found(tables, versions, false),
                Map.of(),
                last.inputs(),
                logged,
                null,
                null)));
  }

  public Open beginReplay(Plan applied, Set<EntityName> entities) {
    return begin(Entry.Kind.REPLAY, tablesOf(applied, entities), Map::of, null);
  }

  private List<Table> tablesOf(Plan applied, Set<EntityName> entities) {
    return applied.to().tables().stream()
        .filter(table -> entities.contains(program.ownerOf(table.name())))
        .toList();
  }

  /** Notes a change of definitions, which may concern any object of the lake. */
  public Open beginApply(Supplier<Catalog> live) {
    if (!isKept()) {
      return new Open(RunLog.newId(), null);
    }
    Catalog found = live.get();
    Catalog wanted = program.catalog();
    Map<ObjectName, Table> tables = new LinkedHashMap<>();
    wanted
        .tables()
        .forEach(
            table -> tables.put(table.name(), table.with(Map.of(), List.of(Marks.CHECKPOINT))));
    for (Table table : found.tables()) {
      Table asWanted = tables.get(table.name());
      if (asWanted != null || (isOwn(table.properties()) && !table.name().isWorkingTable())) {
        tables.put(
            table.name(), asWanted == null ? table : table.withHints(asWanted.hints().columns()));
      }
    }
    return begin(
        Entry.Kind.APPLY,
        List.copyOf(tables.values()),
        () -> definitionsOf(found, wanted.views().stream().map(View::name).toList()),
        null);
  }

  private boolean isOwn(Map<String, String> properties) {
    return Stream.of(program.address().lake(), Marks.UNNAMED)
        .anyMatch(lake -> lake.equals(properties.get(Marks.LAKE)));
  }

  /**
   * The lake's schemas and views as they are, and these further views as absent unless they exist.
   */
  Map<ObjectName, Entry.Definition> definitionsOf(Catalog live, List<ObjectName> further) {
    Map<ObjectName, Entry.Definition> definitions = new HashMap<>();
    further.forEach(
        view -> definitions.put(view, new Entry.Definition(entityOfView(view), List.of())));
    live.views().stream()
        .filter(view -> isOwn(view.properties()) || further.contains(view.name()))
        .forEach(
            view ->
                definitions.put(
                    view.name(),
                    new Entry.Definition(
                        entityOfView(view.name()), List.of(Ddl.createView(view, true)))));
    live.schemas().stream()
        .filter(schema -> isOwn(schema.properties()))
        .forEach(
            schema ->
                definitions.put(schema.name(), new Entry.Definition(null, Ddl.commentOn(schema))));
    return definitions;
  }

  private EntityName entityOfView(ObjectName view) {
    EntityName name = program.ownerOf(view);
    EntityName secured = new EntityName(name.layer(), name.name().replaceFirst("_secured$", ""));
    return program.dependencies().inputs().containsKey(name) ? name : secured;
  }

  /**
   * Notes an erasure. Checkpoints may hold rows, so all that was saved for these tables, and for
   * tables that are gone, is deleted.
   */
  public Open beginErasure(Plan applied, Set<ObjectName> tables) {
    if (isKept()) {
      Set<ObjectName> others =
          applied.to().tables().stream()
              .map(Table::name)
              .filter(name -> !tables.contains(name))
              .collect(toSet());
      forgetCheckpoints(
          journal().stores().stream().filter(table -> !others.contains(table)).toList());
    }
    return begin(
        Entry.Kind.ERASE,
        withoutCheckpoints(
            applied.to().tables().stream().filter(table -> tables.contains(table.name())).toList()),
        Map::of,
        null);
  }

  /**
   * Notes that these tables are replaced by clones, or that such clones are dropped. Neither can be
   * undone.
   */
  public Open beginClone(List<Table> tables) {
    if (isKept()) {
      forgetCheckpoints(tables.stream().map(Table::name).toList());
    }
    return begin(Entry.Kind.CLONE, withoutCheckpoints(tables), Map::of, null);
  }

  private static List<Table> withoutCheckpoints(List<Table> tables) {
    return tables.stream().map(table -> table.with(Map.of(), List.of(Marks.CHECKPOINT))).toList();
  }

  private void forgetCheckpoints(List<ObjectName> tables) {
    tables.forEach(table -> rewinder().files().delete(journal().storeOf(table)));
  }

  Open begin(
      Entry.Kind kind,
      List<Table> tables,
      Supplier<Map<ObjectName, Entry.Definition>> definitions,
      Entry.@Nullable Undoing undoing) {
    String id = RunLog.newId();
    if (!isKept() || (tables.isEmpty() && kind != Entry.Kind.APPLY && undoing == null)) {
      return new Open(id, null);
    }
    ObjectName log = program.runLog().table();
    Map<ObjectName, TableVersion> versions =
        rewinder().versionsOf(Lists.plus(tables.stream().map(Table::name).toList(), log));
    Map<ObjectName, Entry.Found> found = found(tables, versions, kind == Entry.Kind.APPLY);
    Set<EntityName> entities = found.values().stream().map(Entry.Found::entity).collect(toSet());
    Dependencies graph = program.dependencies();
    Map<String, List<EntityName>> inputs =
        graph.withUpstream(entities).stream()
            .collect(
                toMap(
                    EntityName::toString,
                    entity -> graph.inputs().getOrDefault(entity, List.of())));
    return reopen(
        new Entry(
            Entry.FORMAT,
            id,
            kind,
            System.currentTimeMillis(),
            commit.get().orElse(null),
            found,
            definitions.get(),
            inputs,
            versions.get(log),
            undoing,
            null));
  }

  Open reopen(Entry entry) {
    journal().write(entry);
    return new Open(entry.id(), entry);
  }

  /** Saves the tables' checkpoints. */
  Map<ObjectName, Entry.Found> found(
      List<Table> tables, Map<ObjectName, TableVersion> versions, boolean renames) {
    Set<ObjectName> guarded = program.protectedTables();
    Map<ObjectName, Entry.Found> found = new HashMap<>();
    for (Table table : tables) {
      String checkpoint = table.mark(Marks.CHECKPOINT);
      found.put(
          table.name(),
          new Entry.Found(
              program.ownerOf(table.name()),
              table.registered()
                  ? versions.get(table.name())
                  : rewinder().versionAt(Location.written(requireNonNull(table.location()))),
              table.mark(Marks.LOAD) != null,
              guarded.contains(table.name()),
              checkpoint,
              checkpoint == null
                  ? ""
                  : rewinder().save(checkpoint, journal().storeOf(table.name())).key(),
              renames ? renamesIn(table) : Map.of()));
    }
    return found;
  }

  private static Map<String, String> renamesIn(Table table) {
    return table.hints().columns().renames().entrySet().stream()
        .filter(
            rename ->
                rename.getKey().size() == 1
                    && Column.find(table.columns(), rename.getValue()).isPresent())
        .collect(toMap(rename -> rename.getKey().get(0), rename -> Name.key(rename.getValue())));
  }

  /** The restore that was interrupted, if the last command was one. */
  Optional<Entry> unfinishedRestore() {
    return !isKept()
        ? Optional.empty()
        : journal()
            .newestFirst()
            .findFirst()
            .filter(last -> last.undoing() != null && last.end() == null);
  }

  /** Fails while tables and checkpoints may not belong together. */
  public void requireNoUnfinishedRestore() {
    unfinishedRestore()
        .ifPresent(
            restore -> {
              throw unfinished(restore);
            });
  }

  static LakeFailure unfinished(Entry restore) {
    return new LakeFailure(
        "a restore was interrupted, and only some tables have gone back",
        "finish it with `" + requireNonNull(restore.undoing()).command() + "`");
  }

  /**
   * Forgets the commands that are older than any of these tables' logs keeps a version, and the
   * checkpoints that only those needed.
   */
  public void forgetOld(List<Table> tables) {
    if (!isKept()) {
      return;
    }
    tables.stream()
        .map(table -> rewinder().retentionOf(table.name()))
        .max(Comparator.naturalOrder())
        .ifPresent(
            longest -> {
              List<Entry> kept = journal().keepSince(Instant.now().minus(longest));
              journal()
                  .stores()
                  .forEach(
                      table ->
                          rewinder()
                              .keepOnly(
                                  journal().storeOf(table),
                                  kept.stream()
                                      .flatMap(
                                          entry -> Stream.ofNullable(entry.tables().get(table)))
                                      .map(Entry.Found::saved)
                                      .collect(toSet())));
            });
  }
}
