package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run} and {@code audit} do for one entity.
 *
 * @param stored the table that holds its rows, and then its other tables
 * @param inputs the entities that its rows or files come from
 * @param streamedTables those of the project's tables that it reads as streams
 * @param changeFeeds those of them whose change feed it reads
 * @param load null unless the runtime fills it from a query
 * @param copy null unless it is a file set with {@code COPY FROM}
 * @param audit null if there is nothing to check on the stored rows
 * @param sensitive the columns whose values no message may show, in lower case
 * @param discreet whether it has or reads such a column, so that an error may quote no value
 */
public record Flow(
    EntityName entity,
    Entity.Kind kind,
    List<ObjectName> stored,
    Map<Companion, ObjectName> companions,
    List<EntityName> inputs,
    List<ObjectName> streamedTables,
    @com.fasterxml.jackson.annotation.JsonInclude(
            com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY)
        List<ObjectName> changeFeeds,
    List<Expectation> expectations,
    @Nullable LoadScript load,
    @Nullable FileCopy copy,
    @Nullable Audit audit,
    List<KeyQuery> keys,
    List<String> sensitive,
    boolean discreet) {

  /** A manifest leaves out an empty list of change feeds. */
  public Flow {
    changeFeeds = requireNonNullElse(changeFeeds, List.of());
  }

  public static Flow of(Entity entity, Placement placement) {
    boolean loadedHere =
        entity.kind().isLoaded() && !Placement.isInPipeline(entity, placement.environment());
    List<String> sensitive = placement.model().sensitivity().of(entity.lineage());
    return new Flow(
        entity.name(),
        entity.kind(),
        entity.tables().stream().map(placement::nameOf).toList(),
        entity.loading().companions().stream()
            .collect(
                toMap(
                    companion -> companion,
                    companion -> placement.nameOf(companion.of(entity.name())))),
        entity.inputs(),
        tablesOf(entity, TableRead::stream, placement),
        changeFeedsOf(entity, placement),
        Expectation.of(entity.expectations()),
        loadedHere
            ? new LoadWriter(entity, placement, entity.kind() == Entity.Kind.RECOMPUTED).script()
            : null,
        FileCopy.of(entity, placement),
        Audit.of(entity, placement.nameOf(entity.name())),
        entity.keys().stream().map(key -> KeyQuery.of(key, entity, placement)).toList(),
        sensitive,
        !sensitive.isEmpty() || placement.model().anySensitiveIn(entity.reads()));
  }

  /** Whether {@code run} has work to do for it. */
  public boolean isRun() {
    return load != null || copy != null;
  }

  /** The project's tables whose change feed an entity reads. */
  public static List<ObjectName> changeFeedsOf(Entity entity, Placement placement) {
    return tablesOf(entity, read -> read.mode() == TableRead.Mode.CHANGE_FEED, placement);
  }

  private static List<ObjectName> tablesOf(
      Entity entity, Predicate<TableRead> chosen, Placement placement) {
    return entity.reads().stream()
        .filter(read -> chosen.test(read) && placement.fileSet(read).isEmpty())
        .flatMap(
            read ->
                read.relation() instanceof Relation.Own own
                    ? Stream.of(placement.nameOf(placement.model().storedIn(own)))
                    : Stream.empty())
        .distinct()
        .toList();
  }
}
