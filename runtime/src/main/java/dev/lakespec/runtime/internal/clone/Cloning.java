package dev.lakespec.runtime.internal.clone;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Hints;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Remarks;
import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Cloner;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.StateFiles;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.lake.LiveLake;
import dev.lakespec.runtime.report.Changes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces this environment's tables with shallow clones of another's. Running it again renews the
 * clones, and so finishes an interrupted run.
 */
public final class Cloning {
  private final LiveLake lake;
  private final Engine engine;
  private final Program source;
  private final Program target;
  private final Originals originals;
  private final Map<ObjectName, Table> declared;
  private final List<String> notes = new ArrayList<>();
  private final String project;
  private final Set<EntityName> needingVersions = new HashSet<>();

  /** {@code project} is the real path of the project folder. */
  public Cloning(LiveLake lake, Program source, String project) {
    this.lake = lake;
    this.engine = lake.engine();
    this.source = source;
    this.target = lake.program();
    this.project = project;
    this.originals = new Originals(source, target.address(), engine);
    this.declared = target.catalog().tables().stream().collect(toMap(Table::name, table -> table));
  }

  /** With a null {@code consent}, it only reports what it would do. */
  public Changes run(Set<EntityName> selected, @Nullable Consent consent) {
    lake.progress().starting("finding the tables of " + source.address().environment(), 0, 0);
    Map<EntityName, List<Originals.Original>> chosen = choose(selected);
    List<Originals.Original> all = chosen.values().stream().flatMap(List::stream).toList();
    Catalog live = lake.catalog();
    new Apart(source, target, project).require(all, live.tables(), originals.sharesCatalog());
    if (all.isEmpty()) {
      throw new LakeFailure(
          "the environment `"
              + source.address().environment()
              + "` has no table that can be cloned"
              + notes.stream().map(note -> "\n  " + note).collect(joining()),
          "apply the spec there first, and check that this environment can read its catalog or its folders");
    }
    Removal removal = new Removal(lake, live);
    Map<EntityName, List<Table>> replaced = new LinkedHashMap<>();
    chosen.forEach(
        (entity, tables) ->
            replaced.put(
                entity,
                removal.tablesOf(entity, tables.stream().map(this::nameOf).collect(toSet()))));
    List<Table> removed = replaced.values().stream().flatMap(List::stream).distinct().toList();
    requireReplaceable(replaced, consent);
    notes.addAll(removal.notesOn(removed));
    Cloner cloner = engine.cloner().orElse(null);
    if (cloner != null) {
      findNeedForVersions(chosen);
    }
    String note =
        source.address().clonesFolder()
            + "/"
            + target.address().label()
            + "-"
            + Marks.digest(Location.bound(target.address().historyFolder(), project))
            + ".json";
    CloneMarks marks =
        new CloneMarks(
            source,
            target,
            all,
            new CloneNote.Mark(
                source.address().environment(), cloner == null ? null : Location.written(note)),
            cloner != null);
    Cloner.Prepared prepared =
        cloner == null
            ? bySql(all, marks, removed)
            : cloner.prepareClones(
                chosen.values().stream()
                    .flatMap(tables -> tables.stream().map(table -> wanted(table, tables, marks)))
                    .toList(),
                marks.fileSets());
    List<Runnable> copies = cloner == null ? List.of() : copiesFor(chosen.keySet(), cloner);
    List<Changes.Change> changes =
        all.stream()
            .map(this::nameOf)
            .map(
                table ->
                    new Changes.Change(
                        table,
                        "clone",
                        Optional.ofNullable(prepared.versions().get(table))
                            .map(TableVersion::version)
                            .orElse(null)))
            .toList();
    if (consent == null) {
      return new Changes(null, changes, notes);
    }
    History.Open open =
        lake.history().beginClone(Lists.concat(all.stream().map(this::asTable).toList(), removed));
    open.around(
        () -> {
          Set<ObjectName> names = all.stream().map(this::nameOf).collect(toSet());
          live.views().stream()
              .filter(view -> names.contains(view.name()))
              .forEach(view -> engine.execute("DROP VIEW " + view.name().sql()));
          removal.remove(removed, chosen::containsKey);
          engine
              .rewinder()
              .ifPresent(
                  rewinder ->
                      CloneNote.change(
                          rewinder.files(),
                          note,
                          target.address(),
                          chosen::containsKey,
                          chosen.entrySet().stream()
                              .flatMap(
                                  entity ->
                                      entity.getValue().stream()
                                          .map(
                                              table ->
                                                  new CloneNote.Clone(
                                                      entity.getKey(),
                                                      requireNonNull(
                                                          prepared.versions().get(nameOf(table))))))
                              .toList()));
          createSchemas(names);
          copies.forEach(Runnable::run);
          lake.progress().starting("cloning", 0, 0);
          prepared.steps().forEach(Runnable::run);
        });
    return new Changes(cloner == null ? null : open.id(), changes, notes);
  }

  private ObjectName nameOf(Originals.Original original) {
    return target.naming().nameOf(original.table());
  }

  private @Nullable String locationOf(Originals.Original original) {
    return Optional.ofNullable(declared.get(target.naming().nameOf(original.declaredAs())))
        .map(Table::location)
        .orElse(null);
  }

  private Table asTable(Originals.Original original) {
    return new Table(
        nameOf(original),
        List.of(),
        List.of(),
        List.of(),
        null,
        null,
        original.properties(),
        Map.of(),
        Remarks.NONE,
        Hints.NONE,
        true);
  }

  /**
   * The selected entities and those that they stream from, without any that is protected, or that
   * streams from one that is.
   */
  private Map<EntityName, List<Originals.Original>> choose(Set<EntityName> selected) {
    Map<EntityName, Flow> flows =
        target.job(Set.of()).flows().stream()
            .collect(
                toMap(Flow::entity, flow -> flow, (first, again) -> first, LinkedHashMap::new));
    Map<EntityName, List<EntityName>> streamed = new LinkedHashMap<>();
    flows.forEach(
        (entity, flow) ->
            streamed.put(entity, flow.streamedTables().stream().map(target::ownerOf).toList()));
    Set<EntityName> needed = new Dependencies(streamed).withUpstream(selected);
    Map<EntityName, List<Originals.Original>> chosen = new LinkedHashMap<>();
    Set<String> withheld = new HashSet<>();
    for (Flow flow :
        flows.values().stream()
            .filter(flow -> needed.contains(flow.entity()) && flow.kind() != EntityKind.FILES)
            .toList()) {
      List<Originals.Original> tables = originals.of(flow.entity());
      Optional<String> missingSource =
          tables.stream()
              .flatMap(table -> StreamState.sourcesOf(asTable(table)).stream())
              .filter(withheld::contains)
              .findFirst();
      String why =
          flow.sink() != null
              ? "it is a sink; its first run here sends all rows to this environment's destination"
              : flow.kind().isLoaded() && !flow.isRun()
                  ? "a pipeline owns it"
                  : tables.isEmpty()
                      ? "the environment `" + source.address().environment() + "` has no such table"
                      : tables.stream().anyMatch(Originals.Original::guarded)
                          ? "it has a mask or a row filter"
                          : missingSource
                              .map(table -> "it streams from " + table + ", which is not")
                              .orElse(null);
      if (why == null) {
        chosen.put(flow.entity(), tables);
      } else if (flow.kind() != EntityKind.VIEW || !tables.isEmpty()) {
        notes.add(flow.entity() + " is not cloned, since " + why);
        tables.forEach(table -> withheld.add(table.name().toString()));
      }
    }
    return chosen;
  }

  /**
   * A merge that is sequenced by the versions of a change feed would take each new event of a clone
   * for an old one. So the stream that reads those versions must start anew.
   */
  private void findNeedForVersions(Map<EntityName, List<Originals.Original>> chosen) {
    for (Flow flow : target.job(Set.of()).flows()) {
      if (chosen.containsKey(flow.entity())
          && !flow.changeFeeds().isEmpty()
          && flow.queries().stream()
              .anyMatch(
                  query ->
                      NormalSql.namesIn(query.load().rows()).contains("_commit_version")
                          || query.load().operations().stream()
                              .anyMatch(
                                  operation ->
                                      NormalSql.namesIn(operation.sql())
                                          .contains("_commit_version")))
          && target.dependencies().withDownstream(Set.of(flow.entity())).stream()
              .flatMap(entity -> chosen.getOrDefault(entity, List.of()).stream())
              .anyMatch(table -> table.properties().containsKey(Marks.MERGE))) {
        needingVersions.add(flow.entity());
        notes.add(
            flow.entity()
                + " needs a full refresh, since a merge relies on its `_commit_version`, and the versions of a clone start again at 0");
      }
    }
  }

  /** An entity that is no clone may have rows that exist nowhere else. */
  private void requireReplaceable(
      Map<EntityName, List<Table>> replaced, @Nullable Consent consent) {
    Refusal.requireNone(
        "the clone",
        replaced.values().stream()
            .flatMap(List::stream)
            .filter(table -> !target.address().lake().equals(table.mark(Marks.LAKE)))
            .map(
                table ->
                    new Refusal(
                        table.name(),
                        "a table of this name exists, and is not this lake's",
                        "drop it, or give this environment another `schema_prefix`"))
            .toList());
    List<Table> own =
        replaced.values().stream()
            .filter(tables -> tables.stream().allMatch(table -> table.mark(Marks.CLONE) == null))
            .flatMap(List::stream)
            .filter(
                table -> !engine.execute("SELECT 1 FROM " + table.source() + " LIMIT 1").isEmpty())
            .toList();
    own.forEach(table -> notes.add(table.name() + " is no clone, and loses its own rows"));
    if (consent != null) {
      consent
          .lacking(
              own.stream().map(table -> new Consent.Need(Consent.DATA_LOSS, table.name())).toList())
          .ifPresent(
              flag -> {
                throw new LakeFailure(
                    "the clones would replace tables that have rows of their own, and nothing was changed",
                    "if that is what you want, add " + flag);
              });
    }
  }

  private Cloner.Wanted wanted(
      Originals.Original original, List<Originals.Original> ofEntity, CloneMarks marks) {
    String checkpoint = original.properties().get(Marks.CHECKPOINT);
    return new Cloner.Wanted(
        nameOf(original),
        locationOf(original),
        requireNonNull(original.folder()),
        ofEntity.stream().anyMatch(table -> table.properties().containsKey(Marks.CHECKPOINT)),
        checkpoint == null ? null : new Cloner.Pair(checkpoint, marks.checkpointFor(checkpoint)),
        properties ->
            marks.of(properties, needingVersions.contains(target.ownerOf(nameOf(original)))));
  }

  private Cloner.Prepared bySql(
      List<Originals.Original> all, CloneMarks marks, List<Table> removed) {
    all.stream()
        .filter(original -> original.properties().containsKey(Marks.CHECKPOINT))
        .forEach(
            original ->
                notes.add(
                    "the stream into "
                        + nameOf(original)
                        + " starts anew, with a full refresh, since a JDBC connection cannot copy a checkpoint"));
    notes.add(
        "a JDBC connection cannot note the clones in the environment `"
            + source.address().environment()
            + "`, so its `erase` and `maintain` do not know of them");
    return new Cloner.Prepared(
        Map.of(),
        all.stream()
            .<Runnable>map(
                original ->
                    () -> {
                      Map<String, String> changed = marks.of(original.properties(), false);
                      changed.entrySet().removeAll(original.properties().entrySet());
                      String location = locationOf(original);
                      engine.execute(
                          Ddl.shallowClone(
                              nameOf(original),
                              location,
                              original.sql(),
                              changed,
                              location != null
                                  && removed.stream()
                                      .anyMatch(table -> location.equals(table.location()))));
                    })
            .toList());
  }

  /**
   * A file set with {@code COPY FROM} takes over the list of what has been copied. The copies
   * themselves are needed only if something reads them that does not go on from a cloned position.
   */
  private List<Runnable> copiesFor(Set<EntityName> cloned, Cloner cloner) {
    Job job = target.job(Set.of());
    List<Runnable> copies = new ArrayList<>();
    for (Flow theirs : source.job(Set.of()).flows()) {
      List<Flow> readers =
          job.flows().stream().filter(flow -> flow.inputs().contains(theirs.entity())).toList();
      FileCopy ours =
          job.flows().stream()
              .filter(flow -> flow.entity().equals(theirs.entity()))
              .findFirst()
              .map(Flow::copy)
              .orElse(null);
      if (theirs.copy() == null
          || ours == null
          || readers.stream().noneMatch(reader -> cloned.contains(reader.entity()))) {
        continue;
      }
      if (job.assertions().stream()
              .anyMatch(assertion -> assertion.entities().contains(theirs.entity()))
          || readers.stream()
              .anyMatch(
                  reader ->
                      !cloned.contains(reader.entity())
                          || reader.queries().stream()
                              .flatMap(query -> query.load().files().stream())
                              .anyMatch(
                                  set -> set.entity().equals(theirs.entity()) && !set.stream()))) {
        Cloner.Pair folders =
            new Cloner.Pair(Location.written(theirs.copy().to()), Location.written(ours.to()));
        copies.add(() -> cloner.copyFiles(folders));
        notes.add(theirs.entity() + " gets copies of all its files, since they are read whole");
      } else {
        notes.add(
            theirs.entity()
                + " gets only new files, so a full refresh of its readers would lose the earlier rows");
      }
      String list = theirs.copy().list();
      copies.add(() -> takeOverList(list, ours));
    }
    return copies;
  }

  /** A list that names another folder would be taken for that of a file set which has moved. */
  private void takeOverList(String original, FileCopy ours) {
    StateFiles files = engine.rewinder().orElseThrow().files();
    files
        .read(original)
        .flatMap(Json::read)
        .filter(JsonNode::isObject)
        .ifPresent(
            list ->
                files.write(
                    ours.list(),
                    Json.write(((ObjectNode) list).put("folder", Location.written(ours.to())))));
  }

  private void createSchemas(Set<ObjectName> tables) {
    Map<String, String> marks = Marks.of(target.address().lake());
    marks.put(Marks.ENVIRONMENT, target.address().label());
    tables.stream()
        .map(ObjectName::parent)
        .distinct()
        .sorted()
        .map(
            name ->
                target.catalog().schemas().stream()
                    .filter(schema -> schema.name().equals(name))
                    .findFirst()
                    .orElse(new Schema(name, null, marks)))
        .forEach(schema -> engine.execute(Ddl.createSchema(schema)));
  }
}
