package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * Writes batches that come from no stream, each exactly once: snapshots, and the rows of a flow
 * with {@code ONCE}.
 */
record WholeBatches(
    SparkStatements spark,
    Flow flow,
    Inflow inflow,
    Checkpoint checkpoint,
    Consumer<Batch> eachBatch,
    Notices notices) {

  /** Runs a flow with {@code ONCE}, unless it has run. */
  void once() throws IOException {
    checkpoint.open(false, notices);
    SnapshotLog log = resume();
    if (log.next() == 0) {
      try (Views views = new Views(spark)) {
        views.addFiles(inflow.load().files(), notices);
        views.keep(LoadScript.BATCH, spark.frame(requireNonNull(inflow.load().batch())));
        if (spark.session().table(LoadScript.BATCH).isEmpty()) {
          notices.note(
              FlowState.shown(inflow.name()) + " has no rows yet, so the next run tries it again");
        } else {
          log.begin(log.read());
          write(log, views);
        }
      }
    }
    checkpoint.close();
  }

  /**
   * Finishes the batch that an earlier run wrote to only some of the tables, if there is one. The
   * checkpoint must be open.
   */
  SnapshotLog resume() throws IOException {
    SnapshotLog log = new SnapshotLog(new Folders(spark), checkpoint.folder());
    if (checkpoint.isPartlyWritten(log.next())) {
      notices.note("finished a batch that an earlier run had begun to write");
      // The checkpoint holds all the rows that are still to be written.
      try (Views views = new Views(spark)) {
        views.addFiles(inflow.load().files(), Notices.IGNORED);
        views.add(LoadScript.BATCH, spark.frame(requireNonNull(inflow.load().batch())).limit(0));
        write(log, views);
      }
    }
    return log;
  }

  /** Writes the batch that the log has begun, from the view {@link LoadScript#BATCH}. */
  void write(SnapshotLog log, Views views) throws IOException {
    try (SessionSettings once =
        new SessionSettings(
            spark.session(), StreamBatch.settings(log.id(), inflow.name(), log.next()))) {
      eachBatch.accept(
          new StreamBatch(
              spark,
              flow.entity(),
              inflow.name(),
              views,
              checkpoint.held(),
              checkpoint.isPartlyWritten(log.next())));
    }
    log.commit();
  }
}
