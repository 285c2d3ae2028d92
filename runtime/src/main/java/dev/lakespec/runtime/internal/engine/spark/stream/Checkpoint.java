package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.session.TableLog;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A stream's record of what it has loaded. Beside Spark's own files, the note {@code lakespec.json}
 * says which tables and source folders the checkpoint belongs to. Using the checkpoint with other
 * tables or folders would silently duplicate or skip rows.
 */
final class Checkpoint {

  private static final int FORMAT = 1;

  private final SparkStatements spark;
  private final Flow flow;
  private final Inflow inflow;
  private final SessionLoader.Tables tables;
  private final Folders folders;
  private final Path folder;
  private final Path noteFile;
  private final StreamedFiles files;
  private final StreamedTopics topics;

  /** The ids of the entity's tables, or of the one that a sink writes. */
  private final Map<ObjectName, String> ids = new LinkedHashMap<>();

  private ObjectNode note;
  private long partlyWritten = -1;

  Checkpoint(SparkStatements spark, Flow flow, Inflow inflow, SessionLoader.Tables tables)
      throws IOException {
    this.inflow = inflow;
    this.spark = spark;
    this.flow = flow;
    this.tables = tables;
    this.folders = new Folders(spark);
    this.folder = spark.qualified(requireNonNull(inflow.load().checkpoint()));
    this.noteFile = new Path(folder, CheckpointFiles.NOTE);
    this.files = new StreamedFiles(spark, inflow.load(), folder);
    this.note =
        folders
            .read(noteFile)
            .flatMap(Json::read)
            .filter(JsonNode::isObject)
            .map(ObjectNode.class::cast)
            .orElseGet(Json::object);
    if (note.path("format").asInt() > FORMAT) {
      throw LakeFailure.tooNew(shown());
    }
    this.topics = new StreamedTopics(spark, inflow.load());
    flow.stored().forEach(table -> ids.put(table, logOf(table).id()));
    if (flow.sink() != null && flow.sink().table() != null) {
      ids.put(flow.mainObject(), logOf(flow.mainObject()).id());
    }
  }

  private TableLog logOf(ObjectName table) {
    return flow.sink() == null
        ? tables.logOf(table)
        : new TableLog.Described(spark, requireNonNull(flow.sink().table()));
  }

  /** The name that the labels of its commits give. Several sinks may write one table. */
  String label() {
    return flow.sink() == null ? inflow.name() : flow.entity().toString();
  }

  /** The file sets and topics that the stream reads. The checkpoint must be open. */
  List<FileSource> sources() {
    return topics.pinned(note);
  }

  /** Fails if a full refresh would lack records that the stream's topics have lost. */
  void requireRefreshable() throws IOException {
    if (note.isEmpty() ? hasRows(spark, flow, tables) : !new BatchLog(folders, folder).isBlank()) {
      topics.requireAllSince(note);
    }
  }

  /** Whether the entity has rows, or the sink has sent some, which a new stream would repeat. */
  private boolean hasDelivered() throws IOException {
    return flow.sink() == null
        ? hasRows(spark, flow, tables)
        : new BatchLog(folders, folder).finished >= 0
            || ids.keySet().stream()
                .flatMap(table -> logOf(table).from(0).stream())
                .anyMatch(commit -> commit.isBatchFor(label()));
  }

  Path folder() {
    return folder;
  }

  /**
   * Fails unless continuing from the checkpoint loads each row exactly once. An unusable checkpoint
   * is discarded instead if the entity's tables are empty.
   */
  StreamedFiles.Arrivals open(boolean fromStart, Notices notices) throws IOException {
    if (!fromStart && isUnused()) {
      // Spark may have listed files or made state for a first batch that failed.
      for (Path part : folders.foldersIn(folder)) {
        folders.delete(part);
      }
      save(describe(topics.begin(note)));
      return files.review(flow.entity(), notices);
    }
    String problem = fromStart ? null : prepareToContinue();
    if (problem != null && hasDelivered()) {
      throw LakeFailure.needsRefresh(
          flow.entity(),
          (flow.inflows() == null ? "" : "for " + FlowState.shown(inflow.name()) + ", ") + problem);
    }
    boolean startsAnew = problem != null || fromStart;
    JsonNode starts =
        startsAnew
            ? topics.begin(Json.object())
            : topics.resume(note, new BatchLog(folders, folder), notices);
    if (startsAnew) {
      // An object store deletes file by file. Without its note, what is left of a checkpoint is not
      // trusted.
      folders.delete(noteFile);
      folders.delete(folder);
      note = Json.object();
      partlyWritten = -1;
      files.passOverExisting();
    }
    save(describe(starts));
    return files.review(flow.entity(), notices);
  }

  /**
   * Whether the checkpoint was made for this table and has never had a batch. The table may have
   * rows only if other queries feed it.
   */
  private boolean isUnused() throws IOException {
    return note.path("table").equals(describe().path("table"))
        && note.path("landings").isEmpty()
        && new BatchLog(folders, folder).isBlank()
        && (flow.inflows() != null || !hasRows(spark, flow, tables));
  }

  /** Records, for each table, the commit that wrote the stream's last batch. */
  void close() throws IOException {
    folders.delete(held());
    ObjectNode changed = note.deepCopy();
    ObjectNode landings = changed.putObject("landings");
    String stream = new BatchLog(folders, folder).streamId();
    ids.forEach(
        (table, id) ->
            batchesIn(table, stream).last().ifPresent(last -> landings.set(id, Json.tree(last))));
    save(changed);
  }

  /** True only if running the stream would certainly produce no batch and no note. */
  boolean hasNothingNew(StreamedFiles.Arrivals arrivals) throws IOException {
    BatchLog batches = new BatchLog(folders, folder);
    if (arrivals.any()
        || batches.finished < 0
        || batches.unfinished() >= 0
        // A watermark may call for a batch with no new row.
        || folders.exists(new Path(folder, "state"))
        // The counts differ if the query also streams an EXTERNAL table, or streams one source
        // twice.
        || batches.sources().size()
            != files.folders().size() + topics.addresses().size() + inflow.streamedTables().size()
        || !topics.areReadToTheirEnds(batches.sources())) {
      return false;
    }
    for (ObjectName source : inflow.streamedTables()) {
      if (!tables.isReadToItsEnd(folder, source)) {
        return false;
      }
    }
    return true;
  }

  /** Whether an earlier run wrote this batch to some of the tables. */
  boolean isPartlyWritten(long batch) {
    return batch == partlyWritten;
  }

  /** Where the rows of a batch are held while it is written. */
  Path held() {
    return new Path(folder, "held");
  }

  /** Prepares the checkpoint for the next batch, or returns why the stream must start anew. */
  private @Nullable String prepareToContinue() throws IOException {
    BatchLog batches = new BatchLog(folders, folder);
    if (note.isEmpty() || batches.streamId().isEmpty() || batches.isBlank()) {
      return shown() + " is missing";
    }
    ObjectNode current = describe();
    if (!note.path("table").equals(current.path("table"))) {
      return shown() + " belongs to an earlier table of that name";
    }
    if (!note.path("events").equals(current.path("events"))) {
      return "its events table is not the one that earlier merges used";
    }
    if (!topics.isAbout(note)) {
      return "it was loaded from other topics";
    }
    if (!files.followFrom(
        note.path("folders").valueStream().map(JsonNode::asText).toList(),
        note.has(CheckpointFiles.CLONED))) {
      return "it was loaded from "
          + note.path("folders")
          + ", and would go on from "
          + current.path("folders");
    }
    save(
        note.deepCopy()
            .<ObjectNode>without(CheckpointFiles.CLONED)
            .set("folders", current.path("folders")));
    settleUnfinishedBatch(batches);
    boolean edited = !note.path("query").equals(current.path("query"));
    for (ObjectName source : inflow.streamedTables()) {
      if (flow.sink() != null && !tables.passRestores(folder, source)) {
        return source + " was restored while it had rows that were not sent yet";
      }
      // A sink has no table on which the refresh could have left a mark.
      if (flow.sink() != null && tables.wasRefreshed(folder, source)) {
        return "it streams from " + source + ", which was loaded again from the start";
      }
      Optional<String> obstacle =
          tables.prepareSource(folder, source, inflow.changeFeeds().contains(source), edited);
      if (obstacle.isPresent()) {
        return obstacle.get();
      }
    }
    return null;
  }

  /**
   * Checks that the tables agree with the checkpoint, and forgets an unfinished batch that reached
   * no table. Spark would retry that batch with the same list of files. A file that was removed for
   * repair would then count as loaded, and be skipped when it comes back.
   */
  private void settleUnfinishedBatch(BatchLog batches) throws IOException {
    long unfinished = batches.unfinished();
    String stream = batches.streamId();
    for (ObjectName table : ids.keySet()) {
      WrittenBatches written = batchesIn(table, stream);
      long lastBegun = Math.max(batches.finished, unfinished);
      // What its owners do to a sink's table is their business.
      if (flow.sink() == null) {
        written.requireInStep(flow.entity(), inflow.name(), table, lastBegun);
      } else if (written.last().filter(last -> last.batch() > lastBegun).isPresent()) {
        throw LakeFailure.needsRefresh(
            flow.entity(),
            "its table is ahead of its checkpoint, since the checkpoint was replaced by an older one");
      }
      if (written.last().filter(last -> last.batch() == unfinished).isPresent()) {
        partlyWritten = unfinished;
      }
    }
    if (partlyWritten < 0) {
      batches.forgetUnfinished();
      folders.delete(held());
    }
  }

  private WrittenBatches batchesIn(ObjectName table, String stream) {
    JsonNode stored = note.path("landings").get(ids.get(table));
    WrittenBatches.Landing recorded =
        stored == null ? null : Json.value(stored, WrittenBatches.Landing.class);
    return new WrittenBatches(
        stream, recorded, logOf(table).from(recorded == null ? 0 : recorded.version()));
  }

  /** The whole note as it should be now. */
  private ObjectNode describe(JsonNode starts) {
    ObjectNode whole = note.deepCopy().setAll(describe());
    whole.remove(List.of(StreamedTopics.ADDRESSES, StreamedTopics.STARTS));
    return topics.addresses().isEmpty()
        ? whole
        : whole
            .<ObjectNode>set(StreamedTopics.ADDRESSES, Json.tree(topics.addresses()))
            .set(StreamedTopics.STARTS, starts);
  }

  private ObjectNode describe() {
    ObjectNode description =
        Json.object()
            .put("format", FORMAT)
            .put("table", flow.sink() == null ? ids.get(flow.mainObject()) : "sink")
            .put("query", Marks.digest(String.valueOf(inflow.load().batch())));
    ObjectName events = flow.companions().get(Companion.EVENTS);
    if (events != null) {
      description.put("events", ids.get(events));
    }
    files.folders().forEach(description.putArray("folders")::add);
    return description;
  }

  private void save(ObjectNode changed) throws IOException {
    if (!Json.line(changed).equals(Json.line(note))) {
      folders.write(noteFile, Json.write(changed));
      note = changed;
    }
  }

  private String shown() {
    return "its checkpoint at " + spark.shown(folder.toString());
  }

  static boolean hasRows(SparkStatements spark, Flow flow, SessionLoader.Tables tables) {
    return flow.stored().stream()
        .anyMatch(
            table -> tables.mayHaveRows(table) && !spark.session().table(table.sql()).isEmpty());
  }
}
