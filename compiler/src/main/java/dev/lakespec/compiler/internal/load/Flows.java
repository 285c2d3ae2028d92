package dev.lakespec.compiler.internal.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.load.audit.AuditWriter;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.SqlFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Builds what {@code run} and {@code audit} do for one entity. */
public final class Flows {
  private Flows() {}

  public static Flow of(Entity entity, Placement placement) {
    boolean isSink = entity.kind() == EntityKind.SINK;
    boolean loadedHere =
        (entity.kind().isLoaded() || isSink) && !placement.environment().isInPipeline(entity);
    List<Inflow> inflows =
        entity.feeders().stream()
            .filter(any -> loadedHere)
            .map(feeder -> inflow(feeder, entity.through(feeder), placement))
            .toList();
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
        streamedTablesOf(entity, placement),
        changeFeedsOf(entity, placement),
        AuditWriter.described(entity.expectations()),
        !loadedHere
            ? null
            : inflows.isEmpty()
                ? new LoadWriter(entity, placement, false).script()
                : inflows.get(0).load(),
        inflows.isEmpty() ? null : new Inflow.All(placement.checkpointOf(entity.name()), inflows),
        Optional.ofNullable(entity.storage().copyFrom())
            .flatMap(placement::fileSet)
            .map(source -> copy(source, entity, placement))
            .orElse(null),
        AuditWriter.audit(entity, placement.nameOf(entity.name())),
        entity.keys().stream().map(key -> AuditWriter.key(key, entity, placement)).toList(),
        sensitive,
        !sensitive.isEmpty() || placement.model().anySensitiveIn(entity.reads()),
        isSink
            ? new Flow.Sink(
                placement.nameOf(entity.name()), placement.tableFedBy(entity).orElse(null))
            : null);
  }

  /** The project's tables that an entity reads as streams. */
  public static List<ObjectName> streamedTablesOf(Entity entity, Placement placement) {
    return tablesOf(entity, TableRead::stream, placement);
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

  private static FileCopy copy(Entity source, Entity target, Placement placement) {
    Map<String, String> options = placement.optionsOf(source);
    return new FileCopy(
        source.name(),
        requireNonNull(placement.locationOf(source.name())),
        options.get("pathGlobFilter"),
        !"false".equalsIgnoreCase(options.get("recursiveFileLookup"))
            || !source.storage().partitionedBy().isEmpty(),
        requireNonNull(placement.locationOf(target.name())),
        placement.copyListOf(target.name()));
  }

  private static Inflow inflow(Feeder feeder, Entity fed, Placement placement) {
    LoadScript load = new LoadWriter(fed, placement, false).script();
    return new Inflow(
        feeder.name(),
        feeder.once(),
        new LoadScript(
            load.files(),
            SqlFormat.noted(feeder.notes(), requireNonNull(load.batch())),
            Inflow.checkpointOf(requireNonNull(load.checkpoint()), feeder.name()),
            load.operations(),
            null,
            null),
        streamedTablesOf(fed, placement),
        changeFeedsOf(fed, placement));
  }
}
