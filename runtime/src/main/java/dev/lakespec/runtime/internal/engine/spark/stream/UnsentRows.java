package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileFrames;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The batches that a sink has read and not sent, because an erasure was about to remove the files
 * that they came from.
 */
record UnsentRows(SparkStatements spark, Flow sink, Path checkpoint) {
  /**
   * A batch has this file from when it is complete until it has been sent. It holds the {@link
   * #purpose}.
   */
  private static final String UNSENT = "_unsent";

  /**
   * Sends a batch under the stream's id and the number that it had, so that a Delta table takes it
   * once.
   */
  interface Sender {
    void send(Dataset<Row> rows, String stream, long number) throws IOException;
  }

  private Path folder() {
    return new Path(checkpoint, Erasure.Holdback.FOLDER);
  }

  /**
   * A digest of the sink's columns and destination. The rows must go nowhere else, since the leak
   * check has not seen that.
   */
  private String purpose() {
    return Marks.digest(
        requireNonNull(sink.load()).operations().stream()
            .map(
                operation ->
                    operation instanceof BatchOperation.Send send
                        ? send.sql() + send.to().names() + send.to().broker().name()
                        : operation instanceof BatchOperation.Write write ? write.sql() : "")
            .collect(joining("\n")));
  }

  void keep(Dataset<Row> rows, long number) throws IOException {
    Path batch = new Path(folder(), String.valueOf(number));
    rows.write().mode("overwrite").parquet(batch.toString());
    new Folders(spark).write(new Path(batch, UNSENT), purpose());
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
        if (!folders.read(complete).equals(Optional.of(purpose()))) {
          throw new LakeFailure(
              "an erasure set rows aside for it, and its columns or its destination have been edited since",
              "take that edit back, run the sink once, and edit it again; or, to do without those rows, delete "
                  + spark.shown(folder().toString()));
        }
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
