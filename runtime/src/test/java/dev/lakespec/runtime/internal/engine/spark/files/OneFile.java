package dev.lakespec.runtime.internal.engine.spark.files;

import dev.lakespec.program.result.LakeFailure;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;

/** Reads one file by the code that executors run, with no session. */
final class OneFile {
  static final SerializableConfiguration SETTINGS =
      new SerializableConfiguration(new Configuration(false));

  private OneFile() {}

  static List<Row> read(FileShape shape, Path path, CollectionAccumulator<LakeFailure> warnings) {
    Row metadata =
        new GenericRowWithSchema(
            new Object[] {path.toUri().toString(), Instant.EPOCH, path.toFile().length()},
            StructType.fromDDL(
                "file_path STRING, file_modification_time TIMESTAMP, file_size BIGINT"));
    List<Row> rows = new ArrayList<>();
    new FileRows(shape, SETTINGS, false, warnings)
        .call(List.of(RowFactory.create(metadata)).iterator())
        .forEachRemaining(rows::add);
    return rows;
  }

  /** The text of a row, without the path in its {@code _rescued_data}. */
  static String withoutPath(String row) {
    return row.replaceFirst(",\"_file_path\":\"file:.*?\"", "");
  }
}
