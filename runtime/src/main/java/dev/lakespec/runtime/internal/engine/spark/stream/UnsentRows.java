package dev.lakespec.runtime.internal.engine.spark.stream;

import dev.lakespec.runtime.internal.engine.spark.filesets.FileFrames;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The batches that a sink has read and not sent, because an erasure was about to remove the files
 * that they came from.
 */
record UnsentRows(SparkStatements spark, Path checkpoint) {
  /** A batch has this file from when it is complete until it has been sent. */
  private static final String UNSENT = "_unsent";

  /**
   * Sends a batch under the stream's id and the number that it had, so that a Delta table takes it
   * once.
   */
  interface Sender {
    void send(Dataset<Row> rows, String stream, long number) throws IOException;
  }

  private Path folder() {
    return new Path(checkpoint, "unsent");
  }

  boolean any() throws IOException {
    return !new Folders(spark).foldersIn(folder()).isEmpty();
  }

  void keep(Dataset<Row> rows, long number) throws IOException {
    Path batch = new Path(folder(), String.valueOf(number));
    rows.write().mode("overwrite").parquet(batch.toString());
    new Folders(spark).write(new Path(batch, UNSENT), "");
  }

  void send(Sender sender) throws IOException {
    Folders folders = new Folders(spark);
    for (long number :
        folders.foldersIn(folder()).stream()
            .map(batch -> Long.parseLong(batch.getName()))
            .sorted()
            .toList()) {
      BatchLog batches = new BatchLog(folders, checkpoint);
      Path batch = new Path(folder(), String.valueOf(number));
      Path complete = new Path(batch, UNSENT);
      // The stream itself repeats a batch that it did not finish.
      if (number <= batches.finished && folders.exists(complete)) {
        sender.send(
            spark.session().read().parquet(FileFrames.asPattern(batch)),
            batches.streamId(),
            number);
      }
      folders.delete(complete);
      folders.delete(batch);
    }
  }
}
