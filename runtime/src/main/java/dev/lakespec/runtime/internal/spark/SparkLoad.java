package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.flow.FileSource;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.Statements;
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

  void run(boolean fromStart, Consumer<Statements> eachBatch) throws Exception {
    try {
      for (FileSource files : script.files()) {
        FileFrames.read(files, spark, notes).createOrReplaceTempView(Quote.name(files.view()));
      }
      if (script.batch() == null) {
        eachBatch.accept(spark);
      } else if (script.checkpoint() == null) {
        withBatch(spark.frame(script.batch()), eachBatch);
      } else {
        stream(
            spark.frame(script.batch()),
            new Checkpoint(spark, flow, script.checkpoint()).open(fromStart),
            eachBatch);
      }
    } finally {
      script.files().forEach(files -> spark.session().catalog().dropTempView(files.view()));
    }
  }

  private void stream(Dataset<Row> rows, String checkpoint, Consumer<Statements> eachBatch)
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

  /** Every statement sees the same rows, so the good, quarantined and dropped ones add up. */
  private void withBatch(Dataset<Row> rows, Consumer<Statements> eachBatch) {
    Dataset<Row> kept = rows.localCheckpoint(false);
    kept.createOrReplaceTempView(LoadScript.BATCH);
    try {
      eachBatch.accept(spark.on(kept.sparkSession()));
    } finally {
      kept.sparkSession().catalog().dropTempView(LoadScript.BATCH);
      ((org.apache.spark.sql.execution.LogicalRDD) kept.queryExecution().logical())
          .rdd()
          .unpersist(false);
    }
  }
}
