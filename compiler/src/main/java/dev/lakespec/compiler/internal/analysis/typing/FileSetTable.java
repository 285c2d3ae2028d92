package dev.lakespec.compiler.internal.analysis.typing;

import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A file set, as Catalyst needs it to keep {@code _metadata} out of {@code *}. */
record FileSetTable(String name, StructType schema) implements SupportsMetadataColumns {
  private static final StructType METADATA =
      new StructType()
          .add("file_path", DataTypes.StringType)
          .add("file_name", DataTypes.StringType)
          .add("file_size", DataTypes.LongType)
          .add("file_block_start", DataTypes.LongType)
          .add("file_block_length", DataTypes.LongType)
          .add("file_modification_time", DataTypes.TimestampType);

  private record Hidden(String name, DataType dataType) implements MetadataColumn {}

  @Override
  @SuppressWarnings("deprecation") // Spark derives its replacement, columns(), from this.
  public StructType schema() {
    return schema;
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {new Hidden("_metadata", METADATA)};
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
  }
}
