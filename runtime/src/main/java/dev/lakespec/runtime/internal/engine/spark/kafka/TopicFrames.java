package dev.lakespec.runtime.internal.engine.spark.kafka;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.runtime.internal.engine.spark.files.FileShape;
import dev.lakespec.runtime.internal.engine.spark.files.RecordRows;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;

/** Reads and writes topics. */
public final class TopicFrames {
  /**
   * The option of a read under which its consumers are pooled. Without it, each start of a stream
   * opens new ones.
   */
  public static final String POOL = "kafka.group.id";

  private TopicFrames() {}

  /** The listed columns, then {@code _rescued_data}, and then {@code _metadata} if it is used. */
  public static Dataset<Row> read(
      FileSource source,
      Topics topics,
      SparkStatements spark,
      CollectionAccumulator<LakeFailure> warnings) {
    if (!source.stream()) {
      // A stream's checkpoint has asked already. The question fails sooner, and more clearly, than
      // Spark would.
      TopicState.of(topics, Map.of(), spark);
    }
    Map<String, String> options = new HashMap<>(ClientSettings.forSpark(topics.broker()));
    options.putAll(Topics.forSpark(source.options()));
    options.put(topics.subscription().getKey(), topics.subscription().getValue());
    Optional.ofNullable(source.options().get(POOL)).ifPresent(pool -> options.put(POOL, pool));
    Dataset<Row> records =
        source.stream()
            ? spark.session().readStream().format("kafka").options(options).load()
            : spark.session().read().format("kafka").options(options).load();
    FileShape shape =
        new FileShape(
            "",
            source.entity().toString(),
            source.format(),
            StructType.fromDDL(String.join(", ", source.columns())),
            List.of(),
            null,
            source.options(),
            source.hidden().contains(FileSource.RESCUED_DATA));
    boolean withMetadata = source.hidden().contains(FileSource.METADATA);
    Dataset<Row> chosen =
        records.selectExpr(
            Lists.concat(RecordRows.INPUT, withMetadata ? List.of(Topics.METADATA_SQL) : List.of())
                .toArray(String[]::new));
    return chosen.mapPartitions(
        new RecordRows(shape, warnings),
        Encoders.row(
            withMetadata
                ? shape.rowSchema().add(FileSource.METADATA, Topics.METADATA.sql())
                : shape.rowSchema()));
  }

  /** Returns once the brokers have acknowledged every row. */
  public static void send(Dataset<Row> rows, Topics topic, SparkStatements spark) {
    TopicState.of(topic, Map.of(), spark);
    rows.write()
        .format("kafka")
        .options(ClientSettings.forSpark(topic.broker()))
        .option("topic", topic.names().get(0))
        .save();
  }
}
