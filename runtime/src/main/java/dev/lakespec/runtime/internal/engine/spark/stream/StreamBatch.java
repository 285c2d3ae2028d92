package dev.lakespec.runtime.internal.engine.spark.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileFrames;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.kafka.TopicFrames;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One batch of a stream. Before any write, the batch's counts and the rows for the entity's other
 * tables are saved in the checkpoint. If the run is interrupted, a later run finishes the batch
 * from what was saved, even if the spec has changed in between.
 */
public final class StreamBatch implements Batch {
  private final SparkStatements spark;
  private final EntityName entity;
  private final String inflow;
  private final Views views;
  private final Folders folders;
  private final Path held;
  private final boolean resumed;

  StreamBatch(
      SparkStatements spark,
      EntityName entity,
      String inflow,
      Views views,
      Path held,
      boolean resumed)
      throws IOException {
    this.inflow = inflow;
    this.spark = spark;
    this.entity = entity;
    this.views = views;
    this.folders = new Folders(spark);
    this.held = held;
    this.resumed = resumed;
    if (!resumed) {
      folders.delete(held);
    }
  }

  @Override
  public String inflow() {
    return inflow;
  }

  @Override
  public boolean isResumed() {
    return resumed;
  }

  @Override
  public Rows execute(String sql) {
    return spark.execute(sql);
  }

  @Override
  public void send(String sql, Topics topic) {
    SparkErrors.run(() -> TopicFrames.send(spark.frame(sql), topic, spark));
  }

  @Override
  public Rows count(String sql) {
    Path file = new Path(held, "counts.json");
    return SparkErrors.guard(
        () -> {
          Optional<JsonNode> saved = folders.read(file).flatMap(Json::read);
          if (saved.isPresent()) {
            return Json.value(saved.get(), Rows.class);
          }
          Rows counts = spark.execute(sql);
          folders.write(file, Json.line(Json.tree(counts)));
          return counts;
        });
  }

  @Override
  public void hold(String view, String sql) {
    SparkErrors.run(
        () -> {
          Path rows = new Path(held, view);
          Dataset<Row> fresh = spark.frame(sql);
          if (!folders.exists(rows)) {
            fresh.write().mode("overwrite").parquet(rows.toString());
          } else if (!spark
              .session()
              .read()
              .parquet(FileFrames.asPattern(rows))
              .schema()
              .catalogString()
              .equals(fresh.schema().catalogString())) {
            throw LakeFailure.needsRefresh(
                entity, "its columns changed while a batch was half written");
          }
          views.add(
              view,
              spark.session().read().schema(fresh.schema()).parquet(FileFrames.asPattern(rows)));
        });
  }

  /**
   * The session settings that label a batch's commits, and make Delta skip a write that it has
   * already seen. They name the stream by its id and not by its entity, because a new checkpoint
   * counts batches from 0 again, and has a new id.
   */
  static Map<String, String> settings(String stream, String inflow, long batch) {
    return once(stream, batch, HistoryEntry.labelOf(stream, inflow, batch));
  }

  /** The session settings under which each table takes only one write with this id and number. */
  public static Map<String, String> once(String id, long number, String label) {
    return Map.of(
        "spark.databricks.delta.write.txnAppId",
        id,
        "spark.databricks.delta.write.txnVersion",
        String.valueOf(number),
        HistoryEntry.LABEL_SETTING,
        label);
  }
}
