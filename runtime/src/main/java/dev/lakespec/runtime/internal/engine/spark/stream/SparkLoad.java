package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.filesets.HiddenFiles;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.ReadAhead;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.session.Tuning;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StateOperatorProgress;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Does the parts of a streamed load that SQL cannot: reading files, streaming, and keeping a batch
 * while its rows are routed.
 */
final class SparkLoad {
  private final SparkStatements spark;
  private final Flow flow;
  private final Inflow inflow;
  private final LoadScript script;
  private final SessionLoader.Tables tables;
  private final Consumer<Batch> eachBatch;
  private final Notices notices;

  SparkLoad(
      SparkStatements spark,
      Flow flow,
      Inflow inflow,
      SessionLoader.Tables tables,
      Consumer<Batch> eachBatch,
      Notices notices) {
    this.inflow = inflow;
    this.tables = tables;
    this.spark = spark;
    this.flow = flow;
    this.script = inflow.load();
    this.eachBatch = eachBatch;
    this.notices = notices;
  }

  /** Runs a streamed load, and returns the number of rows that a watermark dropped as late. */
  long stream(boolean fromStart) throws Exception {
    Checkpoint checkpoint = new Checkpoint(spark, flow, inflow, tables);
    StreamedFiles.Arrivals arrivals = checkpoint.open(fromStart, notices);
    if (flow.sink() != null) {
      new UnsentRows(spark, flow, checkpoint.folder())
          .send(
              (rows, stream, number) -> {
                try (SessionSettings once =
                        new SessionSettings(
                            spark.session(),
                            StreamBatch.settings(stream, checkpoint.label(), number));
                    Views views = new Views(spark)) {
                  views.add(LoadScript.BATCH, rows);
                  eachBatch.accept(
                      new StreamBatch(
                          spark, flow.entity(), inflow.name(), views, checkpoint.held(), false));
                }
              });
    }
    return run(
        checkpoint,
        arrivals,
        requireNonNull(script.batch()),
        (batch, number) -> write(batch, number, checkpoint));
  }

  /**
   * Implements {@link Sources#holdBack}. A sink that has never run will start from its sources as
   * they are then.
   */
  void holdBack(String query) throws Exception {
    Path folder = spark.qualified(requireNonNull(script.checkpoint()));
    if (new BatchLog(new Folders(spark), folder).isBlank()) {
      return;
    }
    Checkpoint checkpoint = new Checkpoint(spark, flow, inflow, tables);
    StreamedFiles.Arrivals arrivals = checkpoint.open(false, notices);
    if (!new BatchLog(new Folders(spark), folder).isBlank()) {
      run(checkpoint, arrivals, query, new UnsentRows(spark, flow, folder)::keep);
    }
  }

  private long run(
      Checkpoint checkpoint,
      StreamedFiles.Arrivals arrivals,
      String query,
      VoidFunction2<Dataset<Row>, Long> write)
      throws Exception {
    if (checkpoint.hasNothingNew(arrivals)) {
      return 0;
    }
    try (ReadAhead logs = tables.readAhead(flow.stored());
        SessionSettings hiding =
            new SessionSettings(spark.session(), HiddenFiles.settings(arrivals.hidden()));
        Views views = new Views(spark)) {
      views.addFiles(checkpoint.sources(), notices);
      Dataset<Row> rows = spark.frame(query);
      StreamingQuery stream;
      // The stream takes a copy of the session, with these settings.
      try (SessionSettings tuned =
          new SessionSettings(spark.session(), Tuning.forColumnsOf(rows))) {
        stream =
            rows.writeStream()
                .option("checkpointLocation", checkpoint.folder().toString())
                .trigger(Trigger.AvailableNow())
                .foreachBatch(write)
                .start();
      }
      stream.awaitTermination();
      checkpoint.close();
      return reportLateRows(stream);
    }
  }

  private void write(Dataset<Row> rows, long number, Checkpoint checkpoint) throws IOException {
    SparkSession session = rows.sparkSession();
    SparkStatements own = spark.on(session);
    String stream =
        requireNonNull(session.sparkContext().getLocalProperty("sql.streaming.queryId"));
    StreamBatch.settings(stream, checkpoint.label(), number).forEach(session.conf()::set);
    boolean resumed = checkpoint.isPartlyWritten(number);
    if (resumed) {
      notices.note(
          "finished a batch that an earlier run had begun to write; its counts are of the whole batch, as it was written");
    }
    try (SessionSettings tuned = new SessionSettings(session, tables.tuningFor(rows, flow));
        Views views = new Views(own)) {
      views.keep(LoadScript.BATCH, rows);
      if (resumed) {
        // Compute the rows even if no write needs them, because a stateful query saves its state
        // only as it computes its rows.
        own.execute("SELECT count(*) FROM " + LoadScript.BATCH);
      }
      eachBatch.accept(
          new StreamBatch(own, flow.entity(), inflow.name(), views, checkpoint.held(), resumed));
    }
  }

  private long reportLateRows(StreamingQuery stream) {
    List<StateOperatorProgress> dropping =
        Arrays.stream(stream.recentProgress())
            .flatMap(progress -> Arrays.stream(progress.stateOperators()))
            .filter(operator -> operator.numRowsDroppedByWatermark() > 0)
            .toList();
    long late = dropping.stream().mapToLong(StateOperatorProgress::numRowsDroppedByWatermark).sum();
    // An aggregate combines the rows of each group before it applies the watermark, so Spark's
    // count is then only a lower bound.
    boolean grouped =
        dropping.stream().anyMatch(operator -> operator.operatorName().equals("stateStoreSave"));
    if (late > 0) {
      notices.warn(
          new LakeFailure(
              "the watermark left out "
                  + (grouped ? "at least " : "")
                  + Display.count(late, "row")
                  + " that arrived too late"
                  + (grouped ? "; Spark counts the late rows of one group as one" : ""),
              "to take such rows, give the WATERMARK a longer delay, and load everything again with "
                  + LakeFailure.refreshCommand(flow.entity())));
    }
    return late;
  }
}
