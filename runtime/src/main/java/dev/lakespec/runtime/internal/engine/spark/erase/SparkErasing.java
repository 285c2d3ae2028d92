package dev.lakespec.runtime.internal.engine.spark.erase;

import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.runtime.engine.Erasing;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.migrate.AbandonedFolders;
import dev.lakespec.runtime.internal.engine.spark.migrate.StreamOffsets;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/**
 * An erasure on a Spark session that Lakespec started. The values to erase are the rows of a view,
 * and never appear in SQL text.
 */
public final class SparkErasing implements Erasing {
  private static final Map<String, String> SETTINGS =
      Map.of(
          HistoryEntry.LABEL_SETTING,
          HistoryEntry.ERASURE,
          "spark.databricks.delta.retentionDurationCheck.enabled",
          "false");

  private final SparkMetastore metastore;
  private final SparkStatements spark;
  private final List<String> values;
  private final Views views;
  private final SessionSettings settings;

  public SparkErasing(SparkMetastore metastore, List<String> values) {
    this.metastore = metastore;
    this.spark = metastore.spark();
    this.values = values;
    this.views = new Views(spark);

    views.add(
        Erasure.VALUES,
        spark
            .session()
            .createDataFrame(
                values.stream()
                    .map(value -> org.apache.spark.sql.RowFactory.create(value))
                    .toList(),
                StructType.fromDDL("value STRING")));
    this.settings = new SessionSettings(spark.session(), SETTINGS);
  }

  @Override
  public boolean passOver(String checkpoint, ObjectName source) {
    return SparkErrors.guard(
        () -> new StreamOffsets(metastore, spark.qualified(checkpoint)).passChangesOfShape(source));
  }

  @Override
  public Optional<String> traceInLog(Erasure.Cleaning table) {
    return SparkErrors.guard(() -> new LogSearch(metastore, table, values).run());
  }

  @Override
  public List<String> abandonedFolders(Erasure.InUse inUse, LakeAddress address) {
    return SparkErrors.guard(() -> new AbandonedFolders(metastore).find(inUse, address));
  }

  @Override
  public void close() {
    views.close();
    settings.close();
  }
}
