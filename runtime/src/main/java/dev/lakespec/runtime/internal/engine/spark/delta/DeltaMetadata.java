package dev.lakespec.runtime.internal.engine.spark.delta;

import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Hints;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Remarks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.types.Generation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition as its Delta log stores it, whether it was read through Delta Kernel or SQL.
 *
 * @param schema the columns, in Spark's JSON format
 * @param properties the table's properties, including the protocol's versions and features
 */
public record DeltaMetadata(
    String schema,
    List<String> partitionedBy,
    List<List<String>> clusterBy,
    String comment,
    Map<String, String> properties) {
  public Table table(ObjectName name, @Nullable String location) {
    StructType columns = CharVarcharUtils.getRawSchema((StructType) DataType.fromJson(schema));
    Map<String, String> own = new TreeMap<>();
    Map<String, String> checks = new TreeMap<>();
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(DeltaProperty.CONSTRAINT_PREFIX)) {
            checks.put(Name.key(key.substring(DeltaProperty.CONSTRAINT_PREFIX.length())), value);
          } else {
            own.put(key, value);
          }
        });
    String closed = own.get(Marks.CLOSED);
    if (closed != null) {
      // A relocation blocks writers with a CHECK constraint and append-only. Neither is part of the
      // definition, so remove the constraint and restore the earlier append-only value.
      checks.remove(DeltaProperty.CLOSING_CHECK);
      own.compute(
          DeltaProperty.APPEND_ONLY,
          (key, value) -> closed.contains(" ") ? closed.replaceFirst(".* ", "") : null);
    }
    return new Table(
        name,
        Arrays.stream(columns.fields())
            .map(field -> StoredColumns.of(field).withGeneration(generation(field.metadata())))
            .toList(),
        partitionedBy,
        clusterBy,
        location,
        comment.isEmpty() ? null : comment,
        own,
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
}
