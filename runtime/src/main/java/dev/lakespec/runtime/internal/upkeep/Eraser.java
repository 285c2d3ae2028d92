package dev.lakespec.runtime.internal.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.program.upkeep.Leftover;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Erasing;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.internal.clone.KnownClones;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.lake.LiveLake;
import dev.lakespec.runtime.internal.run.Request;
import dev.lakespec.runtime.report.Erased;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Removes a person from a lake. The eraser keeps no state: every phase is idempotent, so an
 * interrupted erasure is finished by running it again.
 */
public final class Eraser {
  private final LiveLake lake;
  private final Engine engine;
  private final Path project;
  private final Erasure erasure;
  private final Job job;
  private final Progress progress;

  public Eraser(LiveLake lake, Erasure erasure, Path project) {
    this.lake = lake;
    this.engine = lake.engine();
    this.project = project;
    this.erasure = erasure;
    this.job = lake.program().job(Set.of());
    this.progress = lake.progress();
  }

  /** Reports what an erasure would do, and changes nothing. */
  public Erased preview(List<String> values) {
    Plan applied = lake.requireApplied();
    try (Erasing erasing = engine.erasing(values).orElseThrow()) {
      return new Erased(
          count(), Lists.concat(leftovers(erasing, values, applied), setAsideEarlier()));
    }
  }

  public Erased erase(List<String> values) {
    restoreAppendOnly();
    Plan applied = lake.requireApplied();
    catchUp(applied);
    History.Open open =
        lake.history()
            .beginErasure(applied, tables().stream().map(Erasure.Cleaning::table).collect(toSet()));
    try (Erasing erasing = engine.erasing(values).orElseThrow()) {
      List<Erased.Cleaned> tables = count();
      List<Leftover> unsent = setAsideEarlier();
      holdBackSinks();
      List<LakeFailure> notRecomputed = new ArrayList<>();
      int done = 0;
      for (Erasure.Target target : erasure.targets()) {
        progress.starting("erasing from " + target.entity(), done++, erasure.targets().size());
        target.tables().forEach(table -> requireStreamsCaughtUp(table.table(), applied));
        if (target.recomputed()) {
          recompute(target.entity(), applied).ifPresent(notRecomputed::add);
        }
        delete(target);
      }
      // Advance every stream past the erasure's commits before any file is purged, so that no
      // stream still needs a purged file.
      tables().forEach(table -> passOver(table.table(), erasing));
      done = 0;
      for (Erasure.Cleaning table : tables()) {
        progress.starting("purging " + table.table(), done++, tables.size());
        table.purge().forEach(engine::execute);
      }
      // Failing only now means that one entity that cannot load keeps the person in no other table.
      if (!notRecomputed.isEmpty()) {
        throw notRecomputed.get(0);
      }
      open.end(Results.NONE);
      return new Erased(tables, Lists.concat(leftovers(erasing, values, applied), unsent));
    } catch (LakeFailure failure) {
      throw failure.hiding(List.of()).in("the erasure is not finished, and must be run again");
    }
  }

  private List<Erasure.Cleaning> tables() {
    return erasure.targets().stream().flatMap(target -> target.tables().stream()).toList();
  }

  /**
   * Turns {@code delta.appendOnly} back on where an interrupted erasure left it off. That is done
   * only if it is the plan's whole step for the table, so no other pending change is touched.
   */
  private void restoreAppendOnly() {
    List<List<String>> restoring =
        tables().stream()
            .filter(Erasure.Cleaning::appendOnly)
            .map(table -> Erasure.appendOnly(table.table(), true))
            .toList();
    if (!restoring.isEmpty()) {
      lake.plan().steps().stream()
          .map(Step::sql)
          .filter(restoring::contains)
          .flatMap(List::stream)
          .forEach(engine::execute);
    }
  }

  private void catchUp(Plan applied) {
    Set<EntityName> loaded = new HashSet<>(erasure.loadedFirst());
    // What a view's expectations find is no reason to keep a person.
    job.flows().stream().filter(Flow::isCheckedView).map(Flow::entity).forEach(loaded::remove);
    Results results = lake.run(job, applied, new Request(loaded, false, table -> false));
    if (results.entities().stream().anyMatch(outcome -> outcome.status() != Outcome.Status.OK)) {
      throw results.problems().stream()
          .filter(Results.Problem::fatal)
          .findFirst()
          .orElseThrow()
          .failure()
          .hiding(List.of())
          .in("the streams must be up to date before an erasure");
    }
  }

  /**
   * An erasure sends nothing, and removes the files that a sink has yet to read. So the others'
   * rows are set aside for the sink's next run.
   */
  private void holdBackSinks() {
    for (Erasure.Holdback each : erasure.sinks()) {
      progress.starting("setting aside the rows of " + each.sink(), 0, 0);
      try {
        engine.sources().orElseThrow().holdBack(flowOf(each.sink()), each.query());
      } catch (LakeFailure failure) {
        throw failure.in(each.sink().toString());
      }
    }
  }

  /** The rows that earlier erasures set aside, also for sinks that have left the spec. */
  private List<Leftover> setAsideEarlier() {
    String sinks = lake.program().address().stateFolder() + "/checkpoints/sink";
    List<Leftover> found = new ArrayList<>();
    engine
        .rewinder()
        .map(Rewinder::files)
        .ifPresent(
            files -> {
              for (String sink : files.namesIn(sinks)) {
                String folder = sinks + "/" + sink + "/" + Erasure.Holdback.FOLDER;
                if (!files.namesIn(folder).isEmpty()) {
                  found.add(
                      new Leftover(
                          Location.shown(folder, project.toString()),
                          "an earlier erasure set rows aside there, which may be this person's, and the next run of sink."
                              + sink
                              + " sends them",
                          "delete that folder, so that none of its rows is sent; to avoid this, run the sinks between two erasures"));
                }
              }
            });
    return found;
  }

  private Flow flowOf(EntityName entity) {
    return job.flows().stream()
        .filter(each -> each.entity().equals(entity))
        .findFirst()
        .orElseThrow();
  }

  private List<Erased.Cleaned> count() {
    progress.starting("counting the person's rows", 0, 0);
    return erasure.targets().stream()
        .flatMap(
            target ->
                target.tables().stream()
                    .map(
                        table ->
                            new Erased.Cleaned(table.table(), target.recomputed(), rowsIn(table))))
        .toList();
  }

  private @Nullable Long rowsIn(Erasure.Cleaning table) {
    return table.count() == null
        ? null
        : engine.execute(table.count()).values().get(0).get(0).asLong();
  }

  /** Recomputes an entity, and returns the failure if there is one. */
  private Optional<LakeFailure> recompute(EntityName entity, Plan applied) {

    return Optional.ofNullable(
            lake.runner(job, applied, Set.of()).recompute(flowOf(entity)).failure())
        .map(failure -> failure.in("cannot recompute " + entity));
  }

  private void delete(Erasure.Target target) {
    for (Erasure.Cleaning table : target.tables()) {
      // Skip a delete that would find no rows: it would still turn append-only off and on, which
      // adds commits.
      if (requireNonNullElse(rowsIn(table), 0L) > 0) {
        table.delete().forEach(engine::execute);
      }
    }
  }

  private List<Flow> readersOf(ObjectName table) {
    return job.flows().stream().filter(flow -> flow.streamedTables().contains(table)).toList();
  }

  private void requireStreamsCaughtUp(ObjectName table, Plan applied) {
    Streams.behind(table, job, applied, engine).stream()
        .findFirst()
        .ifPresent(
            reader -> {
              throw new LakeFailure(
                  "others have just written rows to " + table + " that " + reader + " has not read",
                  "pause those writers, and erase again");
            });
  }

  private void passOver(ObjectName table, Erasing erasing) {
    for (Flow reader : readersOf(table)) {
      if (!reader.queries().stream()
          .filter(query -> query.streamedTables().contains(table))
          .allMatch(query -> erasing.passOver(requireNonNull(query.load().checkpoint()), table))) {
        throw LakeFailure.needsRefresh(
                reader.entity(), "others wrote to " + table + " during the erasure")
            .in(reader.entity().toString());
      }
    }
  }

  private List<Leftover> leftovers(Erasing erasing, List<String> values, Plan applied) {
    progress.starting("looking for what is left", 0, 0);
    List<Leftover> found = new ArrayList<>();
    erasure.files().forEach(search -> inFiles(search, values).ifPresent(found::add));
    found.addAll(erasure.leftovers());
    found.addAll(
        new KnownClones(engine, lake.program().address(), applied.from())
            .leftoversOf(tables().stream().map(Erasure.Cleaning::table).collect(toSet())));
    for (Erasure.Cleaning table : tables()) {
      table.doubts().forEach(doubt -> inRows(table.table(), doubt).ifPresent(found::add));
      erasing
          .traceInLog(table)
          .ifPresent(
              trace ->
                  found.add(
                      new Leftover(
                          "the Delta log of " + table.table(),
                          trace,
                          "old entries go after `delta.logRetentionDuration`; to be rid of them now, copy the rows into a new entity, and delete this one's folder")));
    }
    erasing
        .abandonedFolders(erasure.inUse(), lake.program().address())
        .forEach(
            folder ->
                found.add(
                    new Leftover(
                        folder,
                        "a relocation or a drop left this folder, with its rows",
                        "delete it")));
    return found;
  }

  private Optional<Leftover> inRows(ObjectName table, Erasure.Doubt doubt) {
    long rows = engine.execute(doubt.count()).values().get(0).get(0).asLong();
    if (rows > 0 && doubt.olderThanLabel()) {
      return Optional.of(
          new Leftover(
              table.toString(),
              Quote.name(doubt.column())
                  + " was added after personal values were stored, and is NULL in "
                  + Display.count(rows, "row"),
              "load the entity again from the start, or fill that column in, and erase again"));
    }
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            new Leftover(
                table.toString(),
                Quote.name(doubt.column())
                    + " holds the value in "
                    + Display.count(rows, "row")
                    + " that no SUBJECT column ties to the person",
                "if they are the person's, take them out of the source, and refresh the entity; or label that column SUBJECT, if it holds only such values"));
  }

  /**
   * Hides the erased values in a path, because a folder or a file may be named after the person.
   */
  private static String withValuesHidden(List<String> values, String path) {
    String shown = path;
    for (String value : values) {
      shown =
          shown.replaceAll(
              "(?<![\\p{L}\\p{N}])" + Pattern.quote(value) + "(?![\\p{L}\\p{N}])", "<value>");
    }
    return shown;
  }

  private Optional<Leftover> inFiles(Erasure.FileSearch search, List<String> values) {
    String place = "the files of " + search.files();
    String remedy = "delete them, or take the person out of them, and erase again";
    try {
      List<List<JsonNode>> files =
          engine.sources().orElseThrow().query(search.query(), Notices.IGNORED).values();
      return files.stream()
          .findFirst()
          .map(
              first ->
                  new Leftover(
                      place,
                      "the person is in "
                          + Display.count(first.get(1).asLong(), "file")
                          + ": "
                          + files.stream()
                              .map(
                                  file ->
                                      withValuesHidden(
                                          values,
                                          Location.shown(file.get(0).asText(), project.toString())))
                              .collect(joining(", "))
                          + (first.get(1).asLong() > files.size() ? ", ..." : ""),
                      remedy));
    } catch (LakeFailure unreadable) {
      return Optional.of(
          new Leftover(
              place,
              "they could not be searched: " + unreadable.hiding(List.of()).getMessage(),
              remedy));
    }
  }

  public static void requireConsent(Erasure erasure, Consent consent) {
    List<Consent.Need> needs =
        erasure.targets().stream()
            .flatMap(target -> target.tables().stream())
            .map(table -> new Consent.Need(Consent.DATA_LOSS, table.table()))
            .toList();
    if (consent.lacking(needs).isPresent()) {
      throw new LakeFailure(
          "an erasure cannot be undone, and ends time travel in "
              + Display.count(needs.size(), "table")
              + "; nothing was changed",
          "see them with --dry-run; if that is what you want, add --allow data-loss");
    }
  }
}
