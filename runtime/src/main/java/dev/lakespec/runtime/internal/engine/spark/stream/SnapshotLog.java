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
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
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
   * @param files the size of each file that is not read again
   * @param begun the files that also hold snapshots which are not taken yet
   */
  record Taken(
      int format,
      List<String> snapshots,
      long rows,
      String query,
      SortedMap<String, Long> files,
      SortedSet<String> begun) {
    Optional<String> last() {
      return snapshots.isEmpty() ? Optional.empty() : Optional.of(Lists.last(snapshots));
    }

    Taken plus(String snapshot) {
      return new Taken(format, Lists.plus(snapshots, snapshot), rows, query, files, begun);
    }

    Taken counted(long newRows, String newQuery) {
      return new Taken(format, snapshots, newRows, newQuery, files, begun);
    }

    Taken with(Map<String, Long> done, Set<String> unfinished) {
      SortedMap<String, Long> allDone = new TreeMap<>(files);
      allDone.putAll(done);
      SortedSet<String> allBegun = new TreeSet<>(begun);
      allBegun.addAll(unfinished);
      allBegun.removeAll(done.keySet());
      return new Taken(format, snapshots, rows, query, allDone, allBegun);
    }
  }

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
      return new Taken(FORMAT, List.of(), 0, "", new TreeMap<>(), new TreeSet<>());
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
