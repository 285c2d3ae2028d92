package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.runtime.internal.engine.CatalogReader;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.Erasing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The engine on a Spark session of Lakespec's own. */
public final class SparkEngine extends SessionLoader implements Engine {
  private final SparkMetastore metastore;
  private final Runnable onClose;

  public SparkEngine(SparkSession session, Path projectFolder, Runnable onClose) {
    super(session, projectFolder.toString());
    this.metastore = new SparkMetastore(spark);
    this.onClose = onClose;
  }

  @Override
  public Catalog read(Deployment deployment) {
    return SparkErrors.guard(() -> new CatalogReader(metastore).readLake(deployment));
  }

  @Override
  public List<Table> readSchema(ObjectName schema, Consumer<String> skipped) {
    return SparkErrors.guard(() -> new CatalogReader(metastore).readTables(schema, skipped));
  }

  /** From the log itself, which spares a plan the start of Delta's own classes. */
  @Override
  public Map<String, String> propertiesOf(ObjectName table) {
    return SparkErrors.guard(
        () ->
            metastore.catalog().tableExists(table.parent().last(), table.last())
                ? metastore.logs().read(table, metastore.pathOf(table), null).properties()
                : Map.of());
  }

  @Override
  public boolean isSameLocation(String one, String other) {
    return metastore.isSameLocation(one, other);
  }

  @Override
  public boolean hasUnreadRows(Table reader, Table source) {
    String checkpoint = reader.mark(Marks.CHECKPOINT);
    return checkpoint != null
        && source.registered()
        && SparkErrors.guard(
                () ->
                    new StreamOffsets(metastore, spark.qualified(Location.of(checkpoint)))
                        .unread(source.name()))
            .stream()
            .anyMatch(DeltaInternals.Commit::isForStreams);
  }

  @Override
  public boolean hasUnreadRowsBeforeFeed(Table reader, Table source) {
    String checkpoint = reader.mark(Marks.CHECKPOINT);
    return checkpoint != null
        && source.registered()
        && SparkErrors.guard(
            () ->
                new StreamOffsets(metastore, spark.qualified(Location.of(checkpoint)))
                    .hasUnreadRowsBeforeFeed(source.name()));
  }

  @Override
  public boolean hasHalfWrittenBatch(Table table) {
    String checkpoint = table.mark(Marks.CHECKPOINT);
    return checkpoint != null
        && SparkErrors.guard(
            () -> {
              BatchLog batches =
                  new BatchLog(new Folders(spark), spark.qualified(Location.of(checkpoint)));
              long unfinished = batches.unfinished();
              // A load writes this table before the entity's others.
              return unfinished >= 0
                  && new WrittenBatches(batches.streamId(), null, delta(table).historyFrom(0))
                      .last()
                      .filter(last -> last.batch() == unfinished)
                      .isPresent();
            });
  }

  @Override
  public Optional<String> sizeOf(Table table) {
    return SparkErrors.guard(
        () -> {
          DeltaInternals delta = delta(table);
          return Optional.of(
              Display.count(delta.files(), "file") + ", " + Display.bytes(delta.bytes()));
        });
  }

  private DeltaInternals delta(Table table) throws IOException {
    return table.registered()
        ? metastore.delta(table.name())
        : new DeltaInternals(
            spark.session(), spark.qualified(requireNonNull(table.location())).toString());
  }

  @Override
  public void clearStillborn(ObjectName table) {
    SparkErrors.run(
        () -> {
          String schema = table.parent().last();
          if (metastore.catalog().databaseExists(schema)
              && !metastore.catalog().tableExists(schema, table.last())) {
            Folders folders = new Folders(spark);
            org.apache.hadoop.fs.Path folder = spark.qualified(metastore.managedPathOf(table));
            if (folders.exists(folder)
                && folders.filesIn(folder).keySet().stream()
                    .allMatch(name -> name.matches("_delta_log/\\.*0{20}\\..*"))) {
              folders.delete(folder);
              DeltaInternals.forget(spark.session(), folder.toString());
            }
          }
        });
  }

  @Override
  public void rewrite(ObjectName table, ObjectName definition, String rows) {
    SparkErrors.run(() -> Rewrite.run(spark, table, definition, rows));
  }

  @Override
  public List<Runnable> relocation(
      ObjectName table, ObjectName newName, @Nullable String location, boolean withHistory) {
    return SparkErrors.guard(() -> new Relocation(spark, table, newName, location, withHistory))
        .phases()
        .stream()
        .<Runnable>map(phase -> () -> SparkErrors.run(phase))
        .toList();
  }

  @Override
  public void moveFolder(String from, String to) {
    SparkErrors.run(() -> new Folders(spark).move(spark.qualified(from), spark.qualified(to)));
  }

  @Override
  public void noteFolders(String list, List<String> locations) {
    SparkErrors.run(() -> new AbandonedFolders(metastore).note(list, locations));
  }

  @Override
  public Erasing erasing(List<String> values) {
    return SparkErrors.guard(() -> new SparkErasing(metastore, values));
  }

  @Override
  Tables tables() {
    return new Tables() {
      @Override
      public String idOf(ObjectName table) {
        return metastore.logs().idOf(metastore.pathOf(table));
      }

      @Override
      public boolean mayHaveRows(ObjectName table) {
        return metastore.delta(table).files() > 0;
      }

      @Override
      public boolean isReadToItsEnd(org.apache.hadoop.fs.Path checkpoint, ObjectName source)
          throws IOException {
        return new StreamOffsets(metastore, checkpoint).isAtEndOf(source);
      }

      @Override
      public Optional<String> prepareSource(
          org.apache.hadoop.fs.Path checkpoint, ObjectName source, boolean mayStartFeed)
          throws IOException {
        return new StreamOffsets(metastore, checkpoint).prepare(source, mayStartFeed);
      }

      @Override
      public List<HistoryEntry> historyOf(ObjectName table, long version) {
        return metastore.delta(table).historyFrom(version);
      }
    };
  }

  @Override
  public void close() {
    onClose.run();
  }
}
