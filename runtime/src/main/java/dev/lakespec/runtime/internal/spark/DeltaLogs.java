package dev.lakespec.runtime.internal.spark;

import dev.lakespec.compiler.internal.analysis.typing.SparkTypes;
import dev.lakespec.compiler.internal.catalog.Hints;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Remarks;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.plan.Directive;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Protocol;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads a table's definition from its log, with no Spark job. The one class on Delta Kernel. */
public final class DeltaLogs {
  private final io.delta.kernel.engine.Engine kernel;

  DeltaLogs(org.apache.hadoop.conf.Configuration settings) {
    this.kernel = DefaultEngine.create(settings);
  }

  /** The table in a folder, named {@code imported.<folder name>}. It takes no Spark session. */
  public static Table readFolder(String path, String location) {
    ObjectName name =
        new ObjectName(List.of("imported", new org.apache.hadoop.fs.Path(path).getName()));
    return new DeltaLogs(new org.apache.hadoop.conf.Configuration()).read(name, path, location);
  }

  /** Changes when the table is dropped and made again. */
  String idOf(String path) {
    return snapshot(path).getMetadata().getId();
  }

  /** The last batch of a stream that the table has taken, or -1. */
  long lastBatchOf(String stream, String path) {
    return snapshot(path).getLatestTransactionVersion(kernel, stream).orElse(-1L);
  }

  /** {@code location} is what the definition says of {@code path}. */
  Table read(ObjectName name, String path, @Nullable String location) {
    SnapshotImpl snapshot = snapshot(path);
    StructType schema =
        CharVarcharUtils.getRawSchema(
            (StructType) DataType.fromJson(snapshot.getMetadata().getSchemaString()));
    Map<String, String> properties = new TreeMap<>();
    Map<String, String> checks = new TreeMap<>();
    snapshot
        .getTableProperties()
        .forEach(
            (key, value) -> {
              if (key.startsWith(DeltaProperty.CONSTRAINT_PREFIX)) {
                checks.put(
                    Name.key(key.substring(DeltaProperty.CONSTRAINT_PREFIX.length())), value);
              } else {
                properties.put(key, value);
              }
            });
    String closed = properties.get(Marks.CLOSED);
    if (closed != null) {
      // How a relocation keeps writers out is no part of the definition.
      checks.remove(Directive.CLOSING_CHECK);
      properties.compute(
          DeltaProperty.APPEND_ONLY,
          (key, value) -> closed.contains(" ") ? closed.replaceFirst(".* ", "") : null);
    }
    Protocol protocol = snapshot.getProtocol();
    properties.put(DeltaProperty.READER_VERSION, String.valueOf(protocol.getMinReaderVersion()));
    properties.put(DeltaProperty.WRITER_VERSION, String.valueOf(protocol.getMinWriterVersion()));
    protocol
        .getImplicitlyAndExplicitlySupportedFeatures()
        .forEach(
            feature ->
                properties.put(DeltaProperty.FEATURE_PREFIX + feature.featureName(), "supported"));
    String comment =
        snapshot.getMetadata().getDescription().filter(text -> !text.isEmpty()).orElse(null);
    List<List<String>> clusterBy =
        snapshot.getClusteringColumnInfos().orElse(List.of()).stream()
            .map(column -> List.of(column.getLogicalColumn().getNames()))
            .toList();
    return new Table(
        name,
        Arrays.stream(schema.fields())
            .map(field -> SparkTypes.fromSpark(field).withGeneration(generation(field.metadata())))
            .toList(),
        snapshot.getPartitionColumnNames(),
        clusterBy,
        location,
        comment,
        properties,
        checks,
        Remarks.NONE,
        Hints.NONE,
        true);
  }

  private static @Nullable Generation generation(Metadata column) {
    if (column.contains("delta.identity.start")) {
      return new Generation.Identity(
          !column.getBoolean("delta.identity.allowExplicitInsert"),
          column.getLong("delta.identity.start"),
          column.getLong("delta.identity.step"));
    }
    if (column.contains("delta.generationExpression")) {
      return new Generation.Computed(column.getString("delta.generationExpression"));
    }
    return column.contains("CURRENT_DEFAULT")
        ? new Generation.Default(column.getString("CURRENT_DEFAULT"))
        : null;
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
