package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.topics.Topics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run} and {@code audit} do for one entity.
 *
 * @param stored the table that holds the entity's rows, and then its other tables
 * @param inputs the entities that its rows or files come from
 * @param streamedTables the tables of the project that the entity reads as streams
 * @param changeFeeds the streamed tables whose change feed the entity reads
 * @param load null unless the runtime loads the entity from a query. Of several queries, it is the
 *     first one's
 * @param inflows null unless the runtime loads the entity and it has a {@code FLOW}
 * @param copy null unless the entity is a file set with {@code COPY FROM}
 * @param audit null if there is nothing to check on the stored rows
 * @param sensitive the columns whose values no message may show, in lower case
 * @param redactsErrors whether errors must omit values, because the entity has or reads a sensitive
 *     column
 */
@Unstable
public record Flow(
    EntityName entity,
    EntityKind kind,
    List<ObjectName> stored,
    Map<Companion, ObjectName> companions,
    List<EntityName> inputs,
    List<ObjectName> streamedTables,
    List<ObjectName> changeFeeds,
    List<Expectation> expectations,
    @Nullable LoadScript load,
    Inflow.@Nullable All inflows,
    @Nullable FileCopy copy,
    @Nullable Audit audit,
    List<KeyQuery> keys,
    List<String> sensitive,
    boolean redactsErrors,
    @Nullable Sink sink) {
  /**
   * What a flow has in place of tables if it is a sink's.
   *
   * @param name stands for the sink where a table's name is needed, as in {@code --allow}
   * @param table the Delta table that gets the rows, as SQL; null if a topic gets them
   */
  public record Sink(ObjectName name, @Nullable String table) {}

  /** The table that holds the entity's rows, or the name that stands for a sink. */
  public ObjectName mainObject() {
    return sink == null ? stored.get(0) : sink.name();
  }

  /** Whether a full refresh discards its checkpoint. */
  public boolean streams() {
    return kind == EntityKind.STREAMED || kind == EntityKind.SINK;
  }

  /** The topics that its queries read, and the one that it writes. */
  public List<Topics> topics() {
    return queries().stream()
        .map(Inflow::load)
        .flatMap(
            each ->
                Stream.concat(
                    each.topicReads().stream().flatMap(read -> Stream.ofNullable(read.topics())),
                    each.operations().stream()
                        .flatMap(
                            operation ->
                                operation instanceof BatchOperation.Send send
                                    ? Stream.of(send.to())
                                    : Stream.empty())))
        .toList();
  }

  /** Whether {@code run} has work to do for the entity. */
  public boolean isRun() {
    return load != null || copy != null;
  }

  /** Whether the entity is a view with keys or expectations, which a run checks. */
  public boolean isCheckedView() {
    return kind == EntityKind.VIEW && audit != null;
  }

  /** Each query that the runtime loads the entity from. */
  public List<Inflow> queries() {
    return inflows != null
        ? inflows.each()
        : load == null
            ? List.of()
            : List.of(new Inflow(Inflow.OWN_QUERY, false, load, streamedTables, changeFeeds));
  }
}
