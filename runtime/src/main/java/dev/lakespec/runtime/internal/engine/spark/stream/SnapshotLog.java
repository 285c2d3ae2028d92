package dev.lakespec.runtime.internal.engine.spark.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/**
 * What a load with {@code SNAPSHOT BY} has taken, or whether a flow with {@code ONCE} has run. It
 * lies in the checkpoint as the offsets of a stream do, one batch for each snapshot, so that the
 * same code finishes an interrupted batch and notices a restored table.
 */
final class SnapshotLog {
  private static final int FORMAT = 1;

  private final Folders folders;
  private final Path checkpoint;
  private final BatchLog batches;
  private long finished;

  /**
   * @param snapshots their values as text, in order
   * @param rows how many rows the last one had
   * @param query a digest of the query that gave those rows
   * @param files what is known of each file that has been read
   */
  record Taken(
      int format, List<String> snapshots, long rows, String query, Map<String, SeenFile> files) {
    Optional<String> last() {
      return snapshots.isEmpty() ? Optional.empty() : Optional.of(Lists.last(snapshots));
    }

    Taken plus(String snapshot) {
      return new Taken(format, Lists.plus(snapshots, snapshot), rows, query, files);
    }

    Taken counted(long newRows, String newQuery) {
      return new Taken(format, snapshots, newRows, newQuery, files);
    }

    Taken with(Map<String, SeenFile> read) {
      Map<String, SeenFile> all = new TreeMap<>(files);
      all.putAll(read);
      return new Taken(format, snapshots, rows, query, all);
    }
  }

  /**
   * @param state the file's size and time, if it need not be read again as long as they stay;
   *     otherwise empty
   * @param rows how many rows it has of each snapshot that has been dealt with
   */
  record SeenFile(String state, Map<String, Long> rows) {}

  SnapshotLog(Folders folders, Path checkpoint) throws IOException {
    this.folders = folders;
    this.checkpoint = checkpoint;
    this.batches = new BatchLog(folders, checkpoint);
    this.finished = batches.finished;
    if (batches.streamId().isEmpty()) {
      folders.write(
          new Path(checkpoint, "metadata"),
          Json.line(Json.object().put("id", UUID.randomUUID().toString())));
    }
  }

  String id() throws IOException {
    return batches.streamId();
  }

  /** The number of the next batch. */
  long next() {
    return finished + 1;
  }

  Taken read() throws IOException {
    if (finished < 0) {
      return new Taken(FORMAT, List.of(), 0, "", Map.of());
    }
    Path file = batches.offsets(finished);
    JsonNode stored =
        folders
            .read(file)
            .flatMap(Json::read)
            .orElseThrow(
                () ->
                    new LakeFailure(
                        file + " is damaged",
                        "load the entity again with `lakespec run --full-refresh`"));
    if (stored.path("format").asInt() > FORMAT) {
      throw LakeFailure.tooNew(file.toString());
    }
    return Json.value(stored, Taken.class);
  }

  /** Notes what will have been taken once the next batch is written. */
  void begin(Taken after) throws IOException {
    folders.write(batches.offsets(next()), Json.line(Json.tree(after)));
  }

  void commit() throws IOException {
    folders.write(new Path(checkpoint, "commits/" + next()), "");
    folders.delete(new Path(checkpoint, "commits/" + finished));
    folders.delete(batches.offsets(finished));
    finished++;
  }

  /** Changes the record without a batch. Before the first batch there is no record. */
  void amend(Taken taken) throws IOException {
    if (finished >= 0 && !taken.equals(read())) {
      folders.write(batches.offsets(finished), Json.line(Json.tree(taken)));
    }
  }
}
