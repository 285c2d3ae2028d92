package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.catalog.FlowMemory;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * Knows which of an entity's queries have started. A query with no checkpoint is new if it is not
 * among them, and has otherwise lost its checkpoint. An entity that never had a flow has no such
 * list.
 */
final class StartedFlows {
  private static final int FORMAT = 1;

  private final SparkStatements spark;
  private final Flow flow;
  private final SessionLoader.Tables tables;
  private final Folders folders;
  private final String ownCheckpoint;
  private final Path folder;
  private final Path file;

  StartedFlows(SparkStatements spark, Flow flow, SessionLoader.Tables tables) throws IOException {
    this.spark = spark;
    this.flow = flow;
    this.tables = tables;
    this.folders = new Folders(spark);
    this.ownCheckpoint =
        flow.inflows() != null
            ? flow.inflows().checkpoint()
            : requireNonNull(requireNonNull(flow.load()).checkpoint());
    this.folder = spark.qualified(ownCheckpoint + Inflow.FOLDER_SUFFIX);
    this.file = new Path(folder, "started.json");
  }

  /**
   * Gives each query a checkpoint, and returns the queries in the order in which they must run. One
   * with an unfinished batch comes first, since the rest of that batch was worked out from the
   * tables as they are now.
   */
  List<Inflow> prepare(boolean fromStart, Supplier<FlowMemory> memory) throws IOException {
    if (fromStart) {
      folders.delete(file);
      folders.delete(folder);
    }
    if (flow.inflows() == null && !folders.exists(file)) {
      return flow.queries();
    }
    String table = tables.logOf(flow.stored().get(0)).id();
    NavigableSet<String> started = fromStart ? new TreeSet<>() : read(table);
    Map<String, String> renamed = memory.get().renamed();
    for (Inflow query : flow.queries()) {
      Optional<String> earlier =
          Stream.iterate(renamed.get(query.name()), Objects::nonNull, renamed::get)
              .limit(renamed.size())
              .filter(started::contains)
              .findFirst();
      if (!started.contains(query.name()) && earlier.isPresent()) {
        folders.move(checkpointOf(earlier.get()), checkpointOf(query.name()));
        started.remove(earlier.get());
        started.add(query.name());
        save(table, started);
      }
    }
    List<Inflow> ordered = new ArrayList<>();
    for (Inflow query : flow.queries()) {
      if (started.add(query.name())) {
        new Checkpoint(spark, flow, query, tables).open(true, Notices.IGNORED);
      }
      ordered.add(
          new BatchLog(folders, checkpointOf(query.name())).unfinished() >= 0 ? 0 : ordered.size(),
          query);
    }
    if (fromStart
        && flow.queries().stream().noneMatch(query -> query.name().equals(Inflow.OWN_QUERY))) {
      folders.delete(checkpointOf(Inflow.OWN_QUERY));
    }
    save(table, started);
    return ordered;
  }

  private Path checkpointOf(String name) throws IOException {
    return spark.qualified(Inflow.checkpointOf(ownCheckpoint, name));
  }

  private NavigableSet<String> read(String table) throws IOException {
    JsonNode stored = json(file);
    if (stored.path("format").asInt() > FORMAT) {
      throw LakeFailure.tooNew(spark.shown(file.toString()));
    }
    if (stored.path("table").asText().equals(table)) {
      return stored
          .path("started")
          .valueStream()
          .map(JsonNode::asText)
          .collect(toCollection(TreeSet::new));
    }
    // Until the list is first written, only the entity's own query can have loaded rows.
    boolean hasOwn =
        json(new Path(checkpointOf(Inflow.OWN_QUERY), CheckpointFiles.NOTE))
            .path("table")
            .asText()
            .equals(table);
    boolean flowsHaveRun =
        HistoryEntry.inEffect(tables.logOf(flow.stored().get(0)).from(0)).stream()
            .filter(HistoryEntry::isBatch)
            .anyMatch(
                commit ->
                    flow.queries().stream()
                        .anyMatch(
                            query ->
                                !query.name().equals(Inflow.OWN_QUERY)
                                    && commit.isBatchFor(query.name())));
    if ((!hasOwn || flowsHaveRun) && Checkpoint.hasRows(spark, flow, tables)) {
      throw LakeFailure.needsRefresh(
          flow.entity(),
          "the checkpoints of its flows, at " + spark.shown(folder.toString()) + ", are missing");
    }
    return new TreeSet<>(hasOwn ? Set.of(Inflow.OWN_QUERY) : Set.of());
  }

  private JsonNode json(Path path) throws IOException {
    return folders.read(path).flatMap(Json::read).orElseGet(Json::object);
  }

  private void save(String table, NavigableSet<String> started) throws IOException {
    JsonNode list =
        Json.object().put("format", FORMAT).put("table", table).set("started", Json.tree(started));
    if (!list.equals(json(file))) {
      folders.write(file, Json.write(list));
    }
  }
}
