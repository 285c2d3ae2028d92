package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Runs a load with {@code SNAPSHOT BY}: each snapshot above the last one taken is one batch. */
final class SnapshotLoad {
  private static final String RECENT = "recent_snapshots";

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
    if (snapshots.files().isEmpty()) {
      takeFromQuery(log);
    } else {
      takeFromFiles(log, new SnapshotFiles(spark, script, log.read()));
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
    List<SnapshotFiles.Snapshot> passed =
        new ArrayList<>(found.stream().filter(each -> !each.isNew()).toList());
    passed.forEach(old -> checkLateRows(old, taken));
    log.amend(taken.with(seen(files.unread(), passed, waiting)));
    while (!waiting.isEmpty()) {
      SnapshotFiles.Snapshot next = waiting.remove(0);
      passed.add(next);
      try (Views views = new Views(spark)) {
        files.open(script.files(), next.rows().keySet(), views, Notices.IGNORED);
        take(log, next.value(), query(), log.read().with(seen(files.unread(), passed, waiting)));
      }
    }
  }

  /**
   * What is known of the files once some snapshots have been dealt with. A file that also holds a
   * waiting one must be read again.
   */
  private static Map<String, SnapshotLog.SeenFile> seen(
      List<SnapshotFiles.Unread> files,
      List<SnapshotFiles.Snapshot> passed,
      List<SnapshotFiles.Snapshot> waiting) {
    Set<SnapshotFiles.Unread> needed =
        waiting.stream().flatMap(snapshot -> snapshot.rows().keySet().stream()).collect(toSet());
    Map<String, SnapshotLog.SeenFile> seen = new HashMap<>();
    files.forEach(
        file ->
            seen.put(
                file.name(),
                new SnapshotLog.SeenFile(
                    needed.contains(file) ? "" : file.state(), new TreeMap<>())));
    for (SnapshotFiles.Snapshot snapshot : passed) {
      String value = snapshot.value();
      if (value != null) {
        snapshot
            .rows()
            .forEach((file, rows) -> requireNonNull(seen.get(file.name())).rows().put(value, rows));
      }
    }
    return seen;
  }

  /**
   * A file may be touched, be appended to or lose an erased person. Only more rows than before show
   * that a snapshot was not whole.
   */
  private void checkLateRows(SnapshotFiles.Snapshot old, SnapshotLog.Taken taken) {
    for (Map.Entry<SnapshotFiles.Unread, Long> file : old.rows().entrySet()) {
      SnapshotLog.SeenFile earlier = taken.files().get(file.getKey().name());
      if (earlier != null && file.getValue() <= earlier.rows().getOrDefault(old.value(), 0L)) {
        continue;
      }
      String name = spark.shown(file.getKey().path().toString());
      String again =
          "to take all snapshots again, with this file, run "
              + LakeFailure.refreshCommand(flow.entity());
      if (taken.snapshots().contains(old.value())) {
        throw new LakeFailure(
            name
                + " has new rows of the snapshot "
                + old.value()
                + ", which was already taken; their keys may have been deleted",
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

  /** The query is evaluated only once, since the column may be the time of the run. */
  private void takeFromQuery(SnapshotLog log) throws IOException {
    SnapshotLog.Taken taken = log.read();
    try (Views views = new Views(spark)) {
      views.addFiles(script.files(), notices);
      views.keep(
          RECENT,
          query()
              .where(
                  taken
                      .last()
                      .map(last -> column + " IS NULL OR " + column + " >= " + literal(last))
                      .orElse("true")));
      Dataset<Row> recent = spark.session().table(RECENT);
      for (Row snapshot :
          recent
              .selectExpr(column + " AS snapshot")
              .groupBy("snapshot")
              .count()
              .orderBy("snapshot")
              .selectExpr("string(snapshot)", "count")
              .collectAsList()) {
        if (snapshot.isNullAt(0) || !taken.snapshots().contains(snapshot.getString(0))) {
          take(log, snapshot.getString(0), recent, log.read());
          continue;
        }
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

  /** Does nothing if the query leaves out all rows with this value, which is then no snapshot. */
  private void take(
      SnapshotLog log, @Nullable String value, Dataset<Row> source, SnapshotLog.Taken known)
      throws IOException {
    try (Views views = new Views(spark)) {
      views.keep(LoadScript.BATCH, source.where(column + " <=> " + literal(value)));
      long rows = spark.session().table(LoadScript.BATCH).count();
      if (rows == 0) {
        return;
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
      log.begin(known.plus(value).counted(rows, digest));
      batches.write(log, views);
    }
  }
}
