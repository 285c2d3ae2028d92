package dev.lakespec.runtime.internal.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.plan.Step;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.upkeep.Erasure;
import dev.lakespec.compiler.internal.upkeep.Leftover;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.Erasing;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Notices;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.run.Outcome;
import dev.lakespec.runtime.internal.run.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Removes a person from a lake. It keeps no state: each phase is harmless if it has been done, so
 * an erasure that was cut short is finished by running it again.
 */
public final class Eraser {
  private final OpenLake lake;
  private final Engine engine;
  private final Deployment deployment;
  private final Erasure erasure;
  private final Job job;
  private final Progress progress;

  /** {@code rows} are the person's; null if no column has the mark. */
  public record Cleaned(ObjectName table, boolean recomputed, @Nullable Long rows) {}

  public record Result(List<Cleaned> tables, List<Leftover> leftovers) {}

  public Eraser(OpenLake lake, Deployment deployment, Erasure erasure, Progress progress) {
    this.lake = lake;
    this.engine = lake.engine();
    this.deployment = deployment;
    this.erasure = erasure;
    this.job = deployment.job(Set.of());
    this.progress = progress;
  }

  /** Only Spark's driver can move a checkpoint, and keep the values out of the engine's logs. */
  public static void requirePossible(Environment environment) {
    if (!environment.hasOwnSession()) {
      throw new LakeFailure(
          "`erase` needs a Spark session of Lakespec's own, and the environment `"
              + environment.name()
              + "` "
              + (environment.isOnDatabricks() ? "is on Databricks" : "has a `connection`"),
          environment.isOnDatabricks()
              ? "delete the person there yourself; `subjects` in generated/"
                  + environment.name()
                  + "/manifest.json names every column to look in"
              : "use an environment with the same `root` and metastore, and no `connection`");
    }
  }

  /** Changes nothing. */
  public Result preview(List<String> values) {
    lake.requireApplied(deployment);
    try (Erasing erasing = engine.erasing(values)) {
      return new Result(count(), leftovers(erasing, values));
    }
  }

  public Result erase(List<String> values) {
    restoreAppendOnly();
    Plan applied = lake.requireApplied(deployment);
    catchUp(applied);
    try (Erasing erasing = engine.erasing(values)) {
      List<Cleaned> tables = count();
      int done = 0;
      for (Erasure.Target target : erasure.targets()) {
        progress.starting("erasing from " + target.entity(), done++, erasure.targets().size());
        target.tables().forEach(table -> requireRead(table.table(), applied));
        delete(target, applied);
      }
      // No file goes before every stream has left it behind.
      tables().forEach(table -> passOver(table.table(), erasing));
      done = 0;
      for (Erasure.Cleaning table : tables()) {
        progress.starting("purging " + table.table(), done++, tables.size());
        table.purge().forEach(engine::execute);
      }
      return new Result(tables, leftovers(erasing, values));
    } catch (LakeFailure failure) {
      throw failure.hiding(List.of()).in("the erasure is not finished, and must be run again");
    }
  }

  private List<Erasure.Cleaning> tables() {
    return erasure.targets().stream().flatMap(target -> target.tables().stream()).toList();
  }

  /** An erasure that was cut short may have left an append-only table open. */
  private void restoreAppendOnly() {
    List<List<String>> restoring =
        tables().stream()
            .map(table -> Erasure.appendOnly(table.table(), true))
            .filter(sql -> tables().stream().anyMatch(table -> table.delete().containsAll(sql)))
            .toList();
    if (!restoring.isEmpty()) {
      lake.plan(deployment).steps().stream()
          .map(Step::sql)
          .filter(restoring::contains)
          .flatMap(List::stream)
          .forEach(engine::execute);
    }
  }

  private void catchUp(Plan applied) {
    Results results = lake.run(deployment, job, applied, erasure.loadedFirst(), false);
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

  private List<Cleaned> count() {
    progress.starting("counting the person's rows", 0, 0);
    return erasure.targets().stream()
        .flatMap(
            target ->
                target.tables().stream()
                    .map(table -> new Cleaned(table.table(), target.recomputed(), rowsIn(table))))
        .toList();
  }

  private @Nullable Long rowsIn(Erasure.Cleaning table) {
    return table.count() == null
        ? null
        : engine.execute(table.count()).values().get(0).get(0).asLong();
  }

  private void delete(Erasure.Target target, Plan applied) {
    if (target.recomputed()) {
      Flow flow =
          job.flows().stream()
              .filter(each -> each.entity().equals(target.entity()))
              .findFirst()
              .orElseThrow();
      LakeFailure failure =
          lake.runner(job.with(deployment.records(applied, Set.of())), applied)
              .recompute(flow)
              .failure();
      if (failure != null) {
        throw failure.in("cannot recompute " + target.entity());
      }
    }
    for (Erasure.Cleaning table : target.tables()) {
      // A delete that finds nothing would still lift append-only, and commit.
      if (requireNonNullElse(rowsIn(table), 0L) > 0) {
        table.delete().forEach(engine::execute);
      }
    }
  }

  private List<Flow> readersOf(ObjectName table) {
    return job.flows().stream().filter(flow -> flow.streamedTables().contains(table)).toList();
  }

  private void requireRead(ObjectName table, Plan applied) {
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
      if (!erasing.passOver(requireNonNull(requireNonNull(reader.load()).checkpoint()), table)) {
        throw LakeFailure.needsRefresh(
                reader.entity(), "others wrote to " + table + " during the erasure")
            .in(reader.entity().toString());
      }
    }
  }

  private List<Leftover> leftovers(Erasing erasing, List<String> values) {
    progress.starting("looking for what is left", 0, 0);
    List<Leftover> found = new ArrayList<>();
    erasure.files().forEach(search -> inFiles(search, values).ifPresent(found::add));
    found.addAll(erasure.leftovers());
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
        .abandonedFolders(deployment.placement())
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
    if (rows > 0 && doubt.olderThanMark()) {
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
                    + " that the mark does not find",
                "if they are the person's, take them out of the source, and refresh the entity; or mark that column, if it holds only such values"));
  }

  /** A folder or a file may be named after the person. */
  private static String without(List<String> values, String path) {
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
      List<List<JsonNode>> files = engine.query(search.query(), Notices.IGNORED).values();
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
                              .map(file -> without(values, lake.shown(file.get(0).asText())))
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
}
