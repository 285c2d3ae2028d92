package dev.lakespec.runtime.internal.engine.spark.migrate;

import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.Migrator;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Migrates tables on a Spark session that Lakespec started. */
public final class SparkMigrator implements Migrator {
  private final SparkMetastore metastore;
  private final SparkStatements spark;

  public SparkMigrator(SparkMetastore metastore) {
    this.metastore = metastore;
    this.spark = metastore.spark();
  }

  @Override
  public void deleteFolderOfInterruptedCreate(ObjectName table) {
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
    for (String suffix : List.of(Inflow.FOLDER_SUFFIX, "")) {
      SparkErrors.run(
          () ->
              new Folders(spark)
                  .move(spark.qualified(from + suffix), spark.qualified(to + suffix)));
    }
  }

  @Override
  public void noteFolders(String list, List<String> locations) {
    SparkErrors.run(() -> new AbandonedFolders(metastore).note(list, locations));
  }
}
