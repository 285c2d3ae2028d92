package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.flow.BoundQuery;
import dev.lakespec.compiler.internal.flow.FileCopy;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.runtime.internal.engine.Batch;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.Rows;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The engine on a Spark session. */
public final class SparkEngine implements Engine {
  private final SparkStatements spark;
  private final Runnable onClose;

  public SparkEngine(SparkSession session, Path projectFolder, Runnable onClose) {
    this.spark = new SparkStatements(session, projectFolder.toString());
    this.onClose = onClose;
  }

  @Override
  public Catalog read(Deployment deployment) {
    return SparkErrors.guard(
        () -> new CatalogReader(spark, deployment.catalog()).readLake(deployment));
  }

  @Override
  public List<Table> readSchema(ObjectName schema, Consumer<String> skipped) {
    return SparkErrors.guard(
        () -> new CatalogReader(spark, Catalog.EMPTY).readTables(schema, skipped));
  }

  @Override
  public boolean isSameLocation(String one, String other) {
    return SparkErrors.guard(() -> spark.qualified(one).equals(spark.qualified(other)));
  }

  @Override
  public boolean hasUnreadRows(Table reader, Table source) {
    String checkpoint = reader.mark(Marks.CHECKPOINT);
    return checkpoint != null
        && source.registered()
        && SparkErrors.guard(
                () ->
                    new StreamOffsets(spark, spark.qualified(Location.of(checkpoint)))
                        .unread(source.name()))
            .stream()
            .anyMatch(DeltaInternals.Commit::changesRows);
  }

  @Override
  public Optional<String> sizeOf(Table table) {
    return SparkErrors.guard(
        () -> {
          DeltaInternals delta =
              table.registered()
                  ? spark.delta(table.name())
                  : new DeltaInternals(
                      spark.session(),
                      spark.qualified(requireNonNull(table.location())).toString());
          return Optional.of(
              Display.count(delta.files(), "file") + ", " + Display.bytes(delta.bytes()));
        });
  }

  @Override
  public void clearStillborn(ObjectName table) {
    SparkErrors.run(
        () -> {
          String schema = table.parent().last();
          if (spark.metastore().databaseExists(schema)
              && !spark.metastore().tableExists(schema, table.last())) {
            Folders folders = new Folders(spark);
            org.apache.hadoop.fs.Path folder = spark.qualified(spark.managedPathOf(table));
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
      ObjectName table, ObjectName newName, @Nullable String location) {
    return SparkErrors.guard(() -> new Relocation(spark, table, newName, location))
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
  public void load(
      Flow flow, boolean fromStart, Consumer<Batch> eachBatch, Consumer<String> notes) {
    SparkErrors.run(() -> new SparkLoad(spark, flow, notes).run(fromStart, eachBatch));
  }

  @Override
  public Rows query(BoundQuery query, Consumer<String> notes) {
    return SparkErrors.guard(
        () -> {
          try (Views views = new Views(spark)) {
            views.addFiles(query.files(), notes);
            return views.execute(query.sql());
          }
        });
  }

  @Override
  public int copy(FileCopy copy, Consumer<String> notes) {
    return SparkErrors.guard(() -> new FileCopier(spark, copy, notes).run());
  }

  @Override
  public void stream(String sql, Sink sink) {
    spark.stream(sql, sink);
  }

  @Override
  public Rows execute(String sql) {
    return spark.execute(sql);
  }

  @Override
  public void close() {
    onClose.run();
  }
}
