package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Relation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run} and {@code audit} do for one table or view.
 *
 * @param inputs the entities that its query reads
 * @param streamedTables those of the project's tables that it reads as streams
 * @param load null if others write the table, or it is a view
 * @param audit null if no expectation can be checked on the stored rows
 */
public record Flow(
    EntityName entity,
    Entity.Kind kind,
    ObjectName table,
    @Nullable ObjectName errorTable,
    List<EntityName> inputs,
    List<ObjectName> streamedTables,
    List<Constraint> expectations,
    @Nullable LoadScript load,
    @Nullable Audit audit) {
  public static Flow of(Entity entity, Placement placement) {
    boolean loadedHere =
        entity.kind().isLoaded() && !Placement.isInPipeline(entity, placement.environment());
    return new Flow(
        entity.name(),
        entity.kind(),
        placement.nameOf(entity.name()),
        entity.quarantines() ? placement.nameOf(entity.name().errorTable()) : null,
        entity.inputs(),
        entity.reads().stream()
            .filter(read -> read.stream() && placement.fileSet(read).isEmpty())
            .flatMap(
                read ->
                    read.relation() instanceof Relation.Own own
                        ? Stream.of(placement.nameOf(own.table()))
                        : Stream.empty())
            .distinct()
            .toList(),
        entity.expectations(),
        loadedHere
            ? new LoadWriter(entity, placement, entity.kind() == Entity.Kind.RECOMPUTED).script()
            : null,
        Audit.of(entity, placement.nameOf(entity.name())));
  }
}
