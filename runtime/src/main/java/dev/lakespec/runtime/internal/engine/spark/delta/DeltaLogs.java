package dev.lakespec.runtime.internal.engine.spark.delta;

import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.TableVersion;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Protocol;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a table's definition from its Delta log, through Delta Kernel and without a Spark job. */
public final class DeltaLogs {
  private final io.delta.kernel.engine.Engine kernel;

  DeltaLogs(org.apache.hadoop.conf.Configuration settings) {
    this.kernel = DefaultEngine.create(settings);
  }

  /**
   * Reads the table in a folder, and names it {@code imported.<folder name>}. Needs no Spark
   * session.
   */
  public static Table readFolder(String path, String location) {
    ObjectName name =
        new ObjectName(List.of("imported", new org.apache.hadoop.fs.Path(path).getName()));
    return new DeltaLogs(new org.apache.hadoop.conf.Configuration()).read(name, path, location);
  }

  /** Returns the table's id, which changes when the table is dropped and created again. */
  public String idOf(String path) {
    return snapshot(path).getMetadata().getId();
  }

  /**
   * The latest version of the table at {@code path}. The result has {@code folder} as its folder.
   */
  public TableVersion versionOf(String path, String folder) {
    SnapshotImpl snapshot = snapshot(path);
    return new TableVersion(snapshot.getMetadata().getId(), snapshot.getVersion(), folder);
  }

  /**
   * Reads the table at {@code path}. The result has {@code location} as its location, which is null
   * for a managed table.
   */
  public Table read(ObjectName name, String path, @Nullable String location) {
    SnapshotImpl snapshot = snapshot(path);
    Map<String, String> properties = new TreeMap<>(snapshot.getTableProperties());
    Protocol protocol = snapshot.getProtocol();
    properties.put(DeltaProperty.READER_VERSION, String.valueOf(protocol.getMinReaderVersion()));
    properties.put(DeltaProperty.WRITER_VERSION, String.valueOf(protocol.getMinWriterVersion()));
    protocol
        .getImplicitlyAndExplicitlySupportedFeatures()
        .forEach(
            feature ->
                properties.put(DeltaProperty.FEATURE_PREFIX + feature.featureName(), "supported"));
    List<List<String>> clusterBy =
        snapshot.getClusteringColumnInfos().orElse(List.of()).stream()
            .map(column -> List.of(column.getLogicalColumn().getNames()))
            .toList();
    return new DeltaMetadata(
            snapshot.getMetadata().getSchemaString(),
            snapshot.getPartitionColumnNames(),
            clusterBy,
            snapshot.getMetadata().getDescription().orElse(""),
            properties)
        .table(name, location);
  }

  private SnapshotImpl snapshot(String path) {
    try {
      return (SnapshotImpl) io.delta.kernel.Table.forPath(kernel, path).getLatestSnapshot(kernel);
    } catch (TableNotFoundException missing) {
      throw new LakeFailure(
          "there is no Delta log at " + path,
          "check the path; if a table's folder is gone, restore it, or have the catalog forget the table with `lakespec sql 'DROP TABLE ...'`");
    } catch (RuntimeException unreadable) {
      throw new LakeFailure(
          "the Delta log at "
              + path
              + " is damaged, or too new: "
              + Display.shortened(String.valueOf(unreadable.getMessage()), 400),
          "restore the log from a backup, or leave this table out");
    }
  }
}
