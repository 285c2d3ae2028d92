package dev.lakespec.runtime.internal.engine.spark.sandbox;

import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.load.Snapshots;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.execution.streaming.runtime.MemoryStream;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** The batches of one query of an entity, from one step of a test to the next. */
final class Batches {
  private final SandboxSession session;
  private final Inflow inflow;
  private final boolean keepsState;
  private final Path checkpoint;

  /** The version of each table up to which the query has read it. */
  private final Map<TestTable, Integer> positions = new HashMap<>();

  private final List<MemoryStream<Row>> sources = new ArrayList<>();

  /** The batches that are not written yet. As in a run, one that failed is tried again. */
  private final Deque<List<InternalRow>> waiting = new ArrayDeque<>();

  /** How many rows each snapshot had when it was found. */
  private final Map<Object, Integer> snapshotSizes = new HashMap<>();

  private boolean hasRun;
  private @Nullable Object lastSnapshot;

  Batches(SandboxSession session, Inflow inflow, boolean keepsState, Path checkpoint) {
    this.session = session;
    this.inflow = inflow;
    this.keepsState = keepsState;
    this.checkpoint = checkpoint;
  }

  /** Holds each new batch as the view {@link LoadScript#BATCH}, and then calls {@code load}. */
  void forEachNew(Runnable load) throws Exception {
    LoadScript script = inflow.load();
    session.addFiles(script.files());
    if (script.batch() == null) {
      load.run();
      return;
    }
    if (inflow.once() && hasRun) {
      return;
    }
    LogicalPlan query = session.analyze(script.batch());
    Map<TestTable, Integer> reached = new HashMap<>();
    List<List<InternalRow>> batches;
    if (!query.isStreaming()) {
      List<InternalRow> rows = session.collect(query);
      batches =
          script.snapshots() == null
              ? List.of(rows)
              : newSnapshots(rows, query.schema(), script.snapshots());
    } else if (keepsState) {
      batches = streamed(query, reached);
    } else {
      // Without state, a batch of a stream is the same query over the new rows alone.
      LogicalPlan overNewRows =
          SandboxSession.replace(
              new InlineCTE(true, false).apply(query),
              node ->
                  node instanceof StreamingRelationV2 stream
                      ? SandboxSession.local(outputOf(stream), newRows(stream, reached))
                      : node instanceof EventTimeWatermark watermark ? watermark.child() : node);
      batches = List.of(session.collect(overNewRows));
    }
    positions.putAll(reached);
    if (!query.isStreaming() && script.snapshots() == null) {
      waiting.clear();
    }
    batches.stream().filter(rows -> !rows.isEmpty() || !query.isStreaming()).forEach(waiting::add);
    while (!waiting.isEmpty()) {
      session.hold(LoadScript.BATCH, query.schema(), waiting.getFirst());
      load.run();
      waiting.removeFirst();
    }
    hasRun = true;
  }

  private static List<Attribute> outputOf(LogicalPlan plan) {
    return CollectionConverters.asJava(plan.output());
  }

  private List<InternalRow> newRows(StreamingRelationV2 stream, Map<TestTable, Integer> reached) {
    AnalyzedTable source = (AnalyzedTable) stream.table();
    TestTable table = source.table();
    int position = positions.getOrDefault(table, 0);
    if (!source.isFeed()
        && table.wasChangedSince(position)
        && !stream.extraOptions().getBoolean("skipChangeCommits", false)) {
      throw new LakeFailure(
          "it streams " + source.name() + ", whose rows were changed and not only added to",
          "read it `WITH (skipChangeCommits = true)` or `WITH (readChangeFeed = true)`");
    }
    reached.put(table, table.version());
    return table.since(position, source.isFeed()).stream()
        .map(
            change ->
                source.project(
                    change.row(),
                    outputOf(stream),
                    source.isFeed()
                        ? Map.of(
                            "_change_type",
                            UTF8String.fromString(change.type()),
                            "_commit_version",
                            change.version(),
                            "_commit_timestamp",
                            change.micros())
                        : Map.of()))
        .toList();
  }

  /**
   * Runs a real stream from its checkpoint, so that aggregates, joins and watermarks keep their
   * state.
   */
  private List<List<InternalRow>> streamed(LogicalPlan query, Map<TestTable, Integer> reached)
      throws Exception {
    AtomicInteger next = new AtomicInteger();
    LogicalPlan overSources =
        SandboxSession.replace(
            new InlineCTE(true, false).apply(query),
            node ->
                node instanceof StreamingRelationV2 stream
                    ? source(next.getAndIncrement(), stream, newRows(stream, reached))
                    : node);

    List<List<InternalRow>> batches = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> keep =
        (rows, number) -> batches.add(SandboxSession.collect(rows));
    session
        .frame(overSources)
        .writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .foreachBatch(keep)
        .start()
        .awaitTermination();
    return batches;
  }

  private LogicalPlan source(int index, StreamingRelationV2 stream, List<InternalRow> rows) {
    if (index == sources.size()) {
      sources.add(MemoryStream.apply(session.spark(), 1, Encoders.row(stream.schema())));
    }
    MemoryStream<Row> source = sources.get(index);
    if (!rows.isEmpty()) {
      source.addData(
          SandboxSession.seq(
              session.frame(SandboxSession.local(outputOf(stream), rows)).collectAsList()));
    }
    LogicalPlan plan = source.logicalPlan();
    Iterator<Attribute> values = outputOf(plan).iterator();
    return new Project(
        SandboxSession.seq(
            outputOf(stream).stream()
                .<NamedExpression>map(
                    column ->
                        new Alias(
                            values.next(),
                            column.name(),
                            column.exprId(),
                            column.qualifier(),
                            scala.Option.empty(),
                            SandboxSession.seq(List.of())))
                .toList()),
        plan);
  }

  /** The rows of each snapshot above the last one taken, the oldest first. */
  private List<List<InternalRow>> newSnapshots(
      List<InternalRow> rows, StructType schema, Snapshots source) {
    String column = source.column();
    int at = Arrays.stream(schema.fieldNames()).map(Name::key).toList().indexOf(Name.key(column));
    DataType type = schema.fields()[at].dataType();
    NavigableMap<Object, List<InternalRow>> snapshots =
        new TreeMap<>(TypeUtils.getInterpretedOrdering(type));
    for (InternalRow row : rows) {
      if (row.isNullAt(at)) {
        throw new LakeFailure(
            "`" + column + "` is NULL in a row, so no snapshot can be known to be whole",
            "give that column a value");
      }
      snapshots.computeIfAbsent(row.get(at, type), any -> new ArrayList<>()).add(row);
    }
    if (!source.files().isEmpty()
        && snapshotSizes.entrySet().stream()
            .anyMatch(
                taken ->
                    snapshots.getOrDefault(taken.getKey(), List.of()).size() > taken.getValue())) {
      throw new LakeFailure(
          "its files have new rows of a snapshot that was already taken",
          "give each snapshot whole, in one batch");
    }
    NavigableMap<Object, List<InternalRow>> later =
        lastSnapshot == null ? snapshots : snapshots.tailMap(lastSnapshot, false);
    later.forEach((value, own) -> snapshotSizes.put(value, own.size()));
    if (!later.isEmpty()) {
      lastSnapshot = later.lastKey();
    }
    return List.copyOf(later.values());
  }
}
