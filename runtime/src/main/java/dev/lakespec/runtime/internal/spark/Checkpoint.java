package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.flow.FileSource;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A stream's memory of what it has loaded. Beside Spark's files lies a note of the tables and
 * folders that this memory is about: with other ones, rows would be doubled or left out in silence.
 */
final class Checkpoint {
  private static final int FORMAT = 1;

  private final SparkStatements spark;
  private final Flow flow;
  private final SessionLoader.Tables tables;
  private final Folders folders;
  private final Path folder;
  private final Path note;
  private long partlyWritten = -1;

  Checkpoint(SparkStatements spark, Flow flow, String location, SessionLoader.Tables tables)
      throws IOException {
    this.spark = spark;
    this.flow = flow;
    this.tables = tables;
    this.folders = new Folders(spark);
    this.folder = spark.qualified(location);
    this.note = new Path(folder, "lakespec.json");
  }

  /** What the commits of one batch say of themselves, in the history of each table. */
  static String labelOf(String stream, long batch) {
    return "lakespec batch " + batch + " of stream " + stream;
  }

  /** The folder for Spark, once it is sure that going on from it loads each row once. */
  String open(boolean fromStart) throws IOException {
    ObjectNode current = describe();
    String problem = fromStart ? null : whyNot(current);
    if (problem != null && hasRows()) {
      throw LakeFailure.needsRefresh(flow.entity(), problem);
    }
    if (problem != null || fromStart) {
      folders.delete(folder);
      folders.write(note, Json.write(current));
    } else {
      settleUnfinishedBatch();
      if (partlyWritten < 0) {
        folders.delete(held());
      }
    }
    return folder.toString();
  }

  /** True only if it is sure that the stream would end without a batch, and with nothing to say. */
  boolean hasNothingNew() throws IOException {
    BatchLog batches = new BatchLog(folders, folder);
    List<String> sources = batches.sources();
    List<FileSource> fileSets = streamedFiles();
    if (batches.finished < 0
        || batches.unfinished() >= 0
        // A watermark may call for a batch with no new row.
        || folders.exists(new Path(folder, "state"))
        // Nothing tells which of Spark's lists is of which file set.
        || fileSets.size() > 1
        || sources.size() != fileSets.size() + flow.streamedTables().size()) {
      return false;
    }
    for (ObjectName source : flow.streamedTables()) {
      if (!tables.isReadToItsEnd(folder, source)) {
        return false;
      }
    }
    return (fileSets.isEmpty() || hasSeenAll(fileSets.get(0), sources))
        && whyNot(describe()) == null;
  }

  private boolean hasSeenAll(FileSource files, List<String> sources) throws IOException {
    for (int source = 0; source < sources.size(); source++) {
      JsonNode page = Json.read(sources.get(source)).orElseGet(Json::object).path("logOffset");
      if (page.isIntegralNumber()) {
        return new SeenFiles(folders, folder, source)
            .areAllOf(files, spark.qualified(files.path()), page.asLong());
      }
    }
    return false;
  }

  private List<FileSource> streamedFiles() {
    return requireNonNull(flow.load()).files().stream().filter(FileSource::stream).toList();
  }

  /** Whether an earlier run wrote this batch to some of the tables. */
  boolean isPartlyWritten(long batch) {
    return batch == partlyWritten;
  }

  /** Where the rows of a batch are held while it is written. */
  Path held() {
    return new Path(folder, "held");
  }

  /**
   * Spark would try a failed batch again with the same files. One that was taken away to be mended
   * would then count as loaded, and be passed over when it comes back.
   */
  private void settleUnfinishedBatch() throws IOException {
    BatchLog batches = new BatchLog(folders, folder);
    long batch = batches.unfinished();
    if (batch < 0) {
      return;
    }
    String stream =
        folders
            .read(new Path(folder, "metadata"))
            .flatMap(Json::read)
            .map(metadata -> metadata.path("id").asText())
            .orElse("");
    var written =
        org.apache.spark.sql.functions.col("userMetadata").equalTo(labelOf(stream, batch));
    if (flow.stored().stream()
        .anyMatch(
            table -> !spark.frame("DESCRIBE HISTORY " + table.sql()).where(written).isEmpty())) {
      partlyWritten = batch;
    } else {
      batches.forgetUnfinished();
    }
  }

  private @Nullable String whyNot(ObjectNode current) throws IOException {
    String its = "its checkpoint at " + spark.shown(folder.toString());
    JsonNode stored = folders.read(note).flatMap(Json::read).orElseGet(Json::object);
    if (stored.path("format").asInt() > FORMAT) {
      throw new LakeFailure("a newer Lakespec wrote " + its, "use that version or a later one");
    }
    if (stored.isEmpty()
        || !folders.exists(new Path(folder, "metadata"))
        || new BatchLog(folders, folder).isBlank()) {
      return its + " is missing";
    }
    if (!stored.path("table").equals(current.path("table"))) {
      return its + " belongs to an earlier table of that name";
    }
    if (!stored.path("events").equals(current.path("events"))) {
      return "the table of its events is not the one that it was merged with";
    }
    if (!stored.path("folders").equals(current.path("folders"))) {
      return "it was loaded from "
          + stored.path("folders")
          + ", and would go on from "
          + current.path("folders");
    }
    for (ObjectName source : flow.streamedTables()) {
      if (!tables.passChangesOfShape(folder, source)) {
        return source
            + " was rewritten, or erased from, while it had rows that were not loaded yet";
      }
    }
    return null;
  }

  private ObjectNode describe() throws IOException {
    ObjectNode description =
        Json.object().put("format", FORMAT).put("table", tables.idOf(flow.stored().get(0)));
    ObjectName events = flow.companions().get(Companion.EVENTS);
    if (events != null) {
      description.put("events", tables.idOf(events));
    }
    ArrayNode read = description.putArray("folders");
    for (FileSource files : streamedFiles()) {
      read.add(spark.qualified(files.path()).toString());
    }
    return description;
  }

  private boolean hasRows() {
    return flow.stored().stream()
        .anyMatch(
            table -> tables.mayHaveRows(table) && !spark.session().table(table.sql()).isEmpty());
  }
}
