package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.load.Snapshots;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Runs a load with {@code SNAPSHOT BY}: each snapshot above the last one taken is one batch. */
final class SnapshotLoad {
  private final SparkStatements spark;
  private final Flow flow;
  private final LoadScript script;
  private final Snapshots snapshots;
  private final Checkpoint checkpoint;
  private final WholeBatches batches;
  private final Notices notices;
  private final String column;
  private final String digest;

  SnapshotLoad(
      SparkStatements spark,
      Flow flow,
      Inflow inflow,
      SessionLoader.Tables tables,
      Consumer<Batch> eachBatch,
      Notices notices)
      throws IOException {
    this.spark = spark;
    this.flow = flow;
    this.script = inflow.load();
    this.snapshots = requireNonNull(script.snapshots());
    this.checkpoint = new Checkpoint(spark, flow, inflow, tables);
    this.batches = new WholeBatches(spark, flow, inflow, checkpoint, eachBatch, notices);
    this.notices = notices;
    this.column = Quote.name(snapshots.column());
    this.digest = Marks.digest(String.valueOf(script.batch()));
  }

  void run(boolean fromStart) throws IOException {
    checkpoint.open(fromStart, notices);
    SnapshotLog log = batches.resume();
    SnapshotFiles files = new SnapshotFiles(spark, script, log.read());
    if (snapshots.files().isEmpty()) {
      takeFromQuery(log, files);
    } else {
      takeFromFiles(log, files);
    }
    checkpoint.close();
  }

  private Dataset<Row> query() {
    return spark.frame(requireNonNull(script.batch()));
  }

  private String literal(@Nullable String value) {
    return "CAST("
        + (value == null ? "NULL" : Quote.string(value))
        + " AS "
        + snapshots.type()
        + ")";
  }

  private void takeFromFiles(SnapshotLog log, SnapshotFiles files) throws IOException {
    SnapshotLog.Taken taken = log.read();
    List<SnapshotFiles.Snapshot> found =
        files.index(
            taken
                .last()
                .map(last -> "snapshot IS NULL OR snapshot > " + literal(last))
                .orElse("true"),
            notices);
    List<SnapshotFiles.Snapshot> waiting =
        new ArrayList<>(found.stream().filter(SnapshotFiles.Snapshot::isNew).toList());
    for (SnapshotFiles.Snapshot old : found) {
      if (!old.isNew()) {
        checkLateFiles(old, taken);
      }
    }
    taken = settled(taken, files.unread(), waiting, false);
    log.amend(taken);
    List<SnapshotFiles.Unread> read = new ArrayList<>();
    while (!waiting.isEmpty()) {
      SnapshotFiles.Snapshot next = waiting.remove(0);
      read.addAll(next.files());
      SnapshotLog.Taken after = settled(taken, read, waiting, true);
      taken = take(log, next.value(), after, files, next.files()) ? log.read() : taken;
    }
  }

  /**
   * The record after some files were read. A file is done with unless it also holds a snapshot that
   * is still waiting.
   */
  private static SnapshotLog.Taken settled(
      SnapshotLog.Taken taken,
      List<SnapshotFiles.Unread> read,
      List<SnapshotFiles.Snapshot> waiting,
      boolean begins) {
    Set<SnapshotFiles.Unread> needed =
        waiting.stream().flatMap(snapshot -> snapshot.files().stream()).collect(toSet());
    return taken.with(
        read.stream()
            .filter(file -> !needed.contains(file))
            .distinct()
            .collect(toMap(SnapshotFiles.Unread::name, SnapshotFiles.Unread::size)),
        read.stream()
            .filter(file -> begins && needed.contains(file))
            .map(SnapshotFiles.Unread::name)
            .collect(toSet()));
  }

  private void checkLateFiles(SnapshotFiles.Snapshot old, SnapshotLog.Taken taken) {
    for (SnapshotFiles.Unread file : old.files()) {
      if (taken.begun().contains(file.name())) {
        continue;
      }
      String name = spark.shown(file.path().toString());
      String again =
          "to take all snapshots again, with this file, run "
              + LakeFailure.refreshCommand(flow.entity());
      if (taken.snapshots().contains(old.value())) {
        throw new LakeFailure(
            name
                + " is new or has changed, and has rows of the snapshot "
                + old.value()
                + ", which was already taken; the keys in it may have been deleted",
            "move the file out of the folder, and let the next snapshot put things right; or, "
                + again);
      }
      notices.warn(
          new LakeFailure(
              name
                  + " has the snapshot "
                  + old.value()
                  + ", which is older than the last one taken, "
                  + taken.last().orElseThrow()
                  + ", and is left out",
              again));
      return;
    }
  }

  private void takeFromQuery(SnapshotLog log, SnapshotFiles files) throws IOException {
    SnapshotLog.Taken taken = log.read();
    List<Row> found;
    try (Views views = new Views(spark)) {
      views.addFiles(script.files(), notices);
      found =
          query()
              .where(
                  taken
                      .last()
                      .map(last -> column + " IS NULL OR " + column + " >= " + literal(last))
                      .orElse("true"))
              .selectExpr(column + " AS snapshot")
              .groupBy("snapshot")
              .count()
              .orderBy("snapshot")
              .selectExpr("string(snapshot)", "count")
              .collectAsList();
    }
    for (Row snapshot : found) {
      if (snapshot.isNullAt(0) || !taken.snapshots().contains(snapshot.getString(0))) {
        take(log, snapshot.getString(0), log.read(), files, List.of());
      } else {
        if (snapshot.getLong(1) > taken.rows() && digest.equals(taken.query())) {
          notices.warn(
              new LakeFailure(
                  "the snapshot "
                      + snapshot.getString(0)
                      + " has gained "
                      + Display.count(snapshot.getLong(1) - taken.rows(), "row")
                      + " since it was taken, so their keys may have been deleted",
                  "let the next snapshot put things right; or take all snapshots again with "
                      + LakeFailure.refreshCommand(flow.entity())));
        }
        log.amend(taken.counted(snapshot.getLong(1), digest));
      }
    }
  }

  /** Returns false if the query leaves out all rows with this value, which is then no snapshot. */
  private boolean take(
      SnapshotLog log,
      @Nullable String value,
      SnapshotLog.Taken after,
      SnapshotFiles files,
      List<SnapshotFiles.Unread> own)
      throws IOException {
    try (Views views = new Views(spark)) {
      files.open(script.files(), own, views, Notices.IGNORED);
      views.keep(LoadScript.BATCH, query().where(column + " <=> " + literal(value)));
      long rows = spark.session().table(LoadScript.BATCH).count();
      if (rows == 0) {
        return false;
      }
      if (value == null) {
        throw new LakeFailure(
            "`"
                + snapshots.column()
                + "` is NULL in "
                + Display.count(rows, "row")
                + ", so no snapshot can be known to be whole",
            "mend the input, or leave those rows out with WHERE");
      }
      log.begin(after.plus(value).counted(rows, digest));
      batches.write(log, views);
      return true;
    }
  }
}
