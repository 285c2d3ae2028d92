package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.runtime.internal.engine.Batch;
import dev.lakespec.runtime.internal.engine.Notices;
import dev.lakespec.runtime.internal.engine.Rows;
import dev.lakespec.runtime.internal.engine.Statements;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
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
  private final Consumer<Batch> eachBatch;
  private final Notices notices;

  SparkLoad(SparkStatements spark, Flow flow, Consumer<Batch> eachBatch, Notices notices) {
    this.spark = spark;
    this.flow = flow;
    this.script = requireNonNull(flow.load());
    this.eachBatch = eachBatch;
    this.notices = notices;
  }

  void run(boolean fromStart, SessionLoader.Tables tables) throws Exception {
    Checkpoint checkpoint =
        script.checkpoint() == null
            ? null
            : new Checkpoint(spark, flow, script.checkpoint(), tables);
    if (checkpoint != null && !fromStart && checkpoint.hasNothingNew()) {
      return;
    }
    try (Views views = new Views(spark)) {
      views.addFiles(script.files(), notices);
      if (checkpoint != null) {
        stream(spark.frame(requireNonNull(script.batch())), checkpoint, fromStart);
        return;
      }
      if (script.batch() != null) {
        views.keep(LoadScript.BATCH, spark.frame(script.batch()));
      }
      eachBatch.accept(new OnSession(spark, (view, sql) -> views.keep(view, spark.frame(sql))));
    }
  }

  private void stream(Dataset<Row> rows, Checkpoint checkpoint, boolean fromStart)
      throws StreamingQueryException, TimeoutException, IOException {
    VoidFunction2<Dataset<Row>, Long> write = (batch, number) -> write(batch, number, checkpoint);
    rows.writeStream()
        .option("checkpointLocation", checkpoint.open(fromStart))
        .trigger(Trigger.AvailableNow())
        .foreachBatch(write)
        .start()
        .awaitTermination();
  }

  private void write(Dataset<Row> rows, long number, Checkpoint checkpoint) throws IOException {
    SparkSession session = rows.sparkSession();
    SparkStatements own = spark.on(session);
    // Delta passes over a write that it has seen under these two. The stream's id, unlike the
    // entity's name, is new with each checkpoint, whose batches count from 0 again.
    String stream =
        requireNonNull(session.sparkContext().getLocalProperty("sql.streaming.queryId"));
    session.conf().set("spark.databricks.delta.write.txnAppId", stream);
    session.conf().set("spark.databricks.delta.write.txnVersion", number);
    session
        .conf()
        .set("spark.databricks.delta.commitInfo.userMetadata", Checkpoint.labelOf(stream, number));
    boolean resumed = checkpoint.isPartlyWritten(number);
    if (resumed) {
      notices.note(
          "finished a batch that an earlier run had begun to write; its counts are of the whole batch");
    }
    Folders folders = new Folders(own);
    try (Views views = new Views(own)) {
      views.keep(LoadScript.BATCH, rows);
      eachBatch.accept(
          new OnSession(
              own,
              (view, sql) ->
                  SparkErrors.run(
                      () -> {
                        Path held = new Path(checkpoint.held(), view);
                        var reader = session.read();
                        if (!resumed || !folders.exists(held)) {
                          Dataset<Row> fresh = own.frame(sql);
                          fresh.write().mode("overwrite").parquet(held.toString());
                          reader = reader.schema(fresh.schema());
                        }
                        views.add(view, reader.parquet(FileFrames.asPattern(held)));
                      })));
    }
    folders.delete(checkpoint.held());
  }

  private record OnSession(Statements statements, BiConsumer<String, String> holder)
      implements Batch {
    @Override
    public Rows execute(String sql) {
      return statements.execute(sql);
    }

    @Override
    public void hold(String view, String sql) {
      holder.accept(view, sql);
    }
  }
}
