package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.Map;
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
    boolean redactsErrors) {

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
