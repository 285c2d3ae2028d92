package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.runtime.internal.engine.Batch;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Adds to a load what SQL lacks: reading files, streaming, and keeping a batch while it is sorted.
 */
final class SparkLoad {
  private final SparkStatements spark;
  private final Flow flow;
  private final LoadScript script;
  private final Consumer<String> notes;

  SparkLoad(SparkStatements spark, Flow flow, Consumer<String> notes) {
    this.spark = spark;
    this.flow = flow;
    this.script = requireNonNull(flow.load());
    this.notes = notes;
  }

  void run(boolean fromStart, Consumer<Batch> eachBatch) throws Exception {
    try (Views views = new Views(spark)) {
      views.addFiles(script.files(), notes);
      if (script.batch() == null) {
        eachBatch.accept(views);
      } else if (script.checkpoint() == null) {
        withBatch(spark.frame(script.batch()), eachBatch);
      } else {
        stream(
            spark.frame(script.batch()),
            new Checkpoint(spark, flow, script.checkpoint()).open(fromStart),
            eachBatch);
      }
    }
  }

  private void stream(Dataset<Row> rows, String checkpoint, Consumer<Batch> eachBatch)
      throws StreamingQueryException, TimeoutException {
    VoidFunction2<Dataset<Row>, Long> write =
        (batch, number) -> {
          // Delta passes over a write that it has seen under these two. The stream's id, unlike the
          // entity's name, is new with each checkpoint, whose batches count from 0 again.
          SparkSession session = batch.sparkSession();
          session
              .conf()
              .set(
                  "spark.databricks.delta.write.txnAppId",
                  requireNonNull(session.sparkContext().getLocalProperty("sql.streaming.queryId")));
          session.conf().set("spark.databricks.delta.write.txnVersion", number.longValue());
          withBatch(batch, eachBatch);
        };
    rows.writeStream()
        .option("checkpointLocation", checkpoint)
        .trigger(Trigger.AvailableNow())
        .foreachBatch(write)
        .start()
        .awaitTermination();
  }

  private void withBatch(Dataset<Row> rows, Consumer<Batch> eachBatch) {
    try (Views views = new Views(spark.on(rows.sparkSession()))) {
      views.keep(LoadScript.BATCH, rows);
      eachBatch.accept(views);
    }
  }
}
