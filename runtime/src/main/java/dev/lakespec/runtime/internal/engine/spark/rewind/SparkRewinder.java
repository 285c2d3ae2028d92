package dev.lakespec.runtime.internal.engine.spark.rewind;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.Rewind;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.engine.SavedCheckpoint;
import dev.lakespec.runtime.engine.StateFiles;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaLogs;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.stream.CheckpointFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Notes and restores the tables and checkpoints of a lake on a Spark session that Lakespec started.
 */
public final class SparkRewinder implements Rewinder {
  private final SparkMetastore metastore;
  private final SparkStatements spark;
  private final Folders folders;
  private final DeltaLogs logs;

  public SparkRewinder(SparkMetastore metastore) {
    this.metastore = metastore;
    this.spark = metastore.spark();
    this.folders = new Folders(spark);
    this.logs = metastore.logs();
  }

  @Override
  public StateFiles files() {
    return new SparkStateFiles(spark, folders);
  }

  @Override
  public Map<ObjectName, TableVersion> versionsOf(Collection<ObjectName> tables) {
    Map<ObjectName, TableVersion> versions = new HashMap<>();
    SparkErrors.run(
        () ->
            tables.stream()
                .collect(groupingBy(ObjectName::parent, mapping(ObjectName::last, toList())))
                .forEach(
                    (schema, names) -> {
                      if (metastore.catalog().databaseExists(schema.last())) {
                        CollectionConverters.asJava(
                                metastore
                                    .catalog()
                                    .getTablesByName(
                                        schema.last(),
                                        CollectionConverters.asScala(names).toList()))
                            .stream()
                            .filter(entry -> entry.viewText().isEmpty())
                            .forEach(
                                entry ->
                                    versions.put(
                                        schema.child(entry.identifier().table()),
                                        versionAt(SparkMetastore.pathOf(entry))));
                      }
                    }));
    return versions;
  }

  @Override
  public TableVersion versionAt(String folder) {
    return SparkErrors.guard(
        () -> {
          String path = spark.qualified(Location.of(folder)).toString();
          return logs.versionOf(path, spark.shown(path));
        });
  }

  @Override
  public Optional<Map<String, String>> propertiesAt(TableVersion version) {
    return SparkErrors.guard(
        () ->
            new DeltaInternals(
                    spark.session(), spark.qualified(Location.of(version.folder())).toString())
                .definitionAt(version.version())
                .map(DeltaInternals.Definition::properties));
  }

  @Override
  public Duration retentionOf(ObjectName table) {
    return SparkErrors.guard(() -> metastore.delta(table).retention());
  }

  @Override
  public List<Long> unlabelledChanges(ObjectName table, long after) {
    return SparkErrors.guard(
        () -> {
          DeltaInternals log = metastore.delta(table);
          Set<Long> unlabelled =
              HistoryEntry.inEffect(log.historyFrom(after + 1)).stream()
                  .filter(commit -> !commit.label().startsWith("lakespec "))
                  .map(HistoryEntry::version)
                  .collect(toSet());
          return log.commitsFrom(after + 1).stream()
              .filter(DeltaInternals.Commit::changesRows)
              .map(DeltaInternals.Commit::version)
              .filter(unlabelled::contains)
              .toList();
        });
  }

  private CheckpointStore store(String location) throws IOException {
    return new CheckpointStore(folders, spark.qualified(location));
  }

  @Override
  public SavedCheckpoint save(String checkpoint, String store) {
    return SparkErrors.guard(
        () ->
            new SavedCheckpoint(
                store, store(store).save(spark.qualified(Location.of(checkpoint)))));
  }

  @Override
  public void keepOnly(String store, Set<String> keys) {
    SparkErrors.run(() -> store(store).keepOnly(keys));
  }

  @Override
  public Optional<Boolean> hadLoaded(SavedCheckpoint saved, Table table, List<String> files) {
    return SparkErrors.guard(
        () -> {
          Optional<CheckpointFiles> checkpoint = store(saved.store()).read(saved.key());
          // A new clone's checkpoint still lists the files by the paths of its original.
          return checkpoint.isEmpty() || checkpoint.get().isNewClone()
              ? Optional.empty()
              : Optional.of(
                  checkpoint.get().loadedFiles(StreamState.sourcesOf(table)).stream()
                      .map(spark::shown)
                      .anyMatch(Set.copyOf(files)::contains));
        });
  }

  @Override
  public Obstacles obstaclesTo(List<Rewind> rewinds, List<Table> live) {
    return SparkErrors.guard(() -> new RewindCheck(new Rewinding(metastore, rewinds, live)).run());
  }

  @Override
  public List<Runnable> stepsOf(List<Rewind> rewinds, List<Table> live) {
    return SparkErrors.guard(() -> new Rewinding(metastore, rewinds, live).steps()).stream()
        .<Runnable>map(step -> () -> SparkErrors.run(step))
        .toList();
  }
}
