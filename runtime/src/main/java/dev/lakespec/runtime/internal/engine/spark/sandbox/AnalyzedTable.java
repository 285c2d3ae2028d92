package dev.lakespec.runtime.internal.engine.spark.sandbox;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * What Spark's analyzer sees of a table of a test: some of its columns, or its change feed. {@link
 * SandboxSession} puts rows in its place and carries out the writes, so Spark never scans or writes
 * it.
 */
final class AnalyzedTable implements SupportsRowLevelOperations, SupportsMetadataColumns {
  static final String ROW_ID = "__lakespec_row";
  private static final StructType FEED =
      StructType.fromDDL(
          "_change_type STRING, _commit_version BIGINT, _commit_timestamp TIMESTAMP");

  private final TestTable table;
  private final StructType schema;
  private final boolean isFeed;

  private AnalyzedTable(TestTable table, StructType schema, boolean isFeed) {
    this.table = table;
    this.schema = schema;
    this.isFeed = isFeed;
  }

  static AnalyzedTable of(TestTable table) {
    return new AnalyzedTable(table, table.schema(), false);
  }

  AnalyzedTable without(Set<String> columns) {
    return new AnalyzedTable(
        table,
        new StructType(
            Arrays.stream(schema.fields())
                .filter(field -> !columns.contains(field.name()))
                .toArray(StructField[]::new)),
        isFeed);
  }

  AnalyzedTable feed() {
    return new AnalyzedTable(table, schema.merge(FEED, true), true);
  }

  TestTable table() {
    return table;
  }

  boolean isFeed() {
    return isFeed;
  }

  /**
   * A stored row with these columns. {@code others} has the values of those that the table does not
   * store.
   */
  InternalRow project(InternalRow row, List<Attribute> columns, Map<String, Object> others) {
    Object[] values = new Object[columns.size()];
    for (int at = 0; at < values.length; at++) {
      Attribute column = columns.get(at);
      values[at] =
          others.containsKey(column.name())
              ? others.get(column.name())
              : row.get(table.schema().fieldIndex(column.name()), column.dataType());
    }
    return new GenericInternalRow(values);
  }

  @Override
  public String name() {
    return table.shape().name().toString();
  }

  @Override
  public Column[] columns() {
    return CatalogV2Util.structTypeToV2Columns(schema);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(
        TableCapability.BATCH_READ,
        TableCapability.MICRO_BATCH_READ,
        TableCapability.BATCH_WRITE,
        TableCapability.TRUNCATE);
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {new RowId()};
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new SingleRows(info.command());
  }

  private static final class RowId implements MetadataColumn {
    @Override
    public String name() {
      return ROW_ID;
    }

    @Override
    public DataType dataType() {
      return DataTypes.LongType;
    }

    @Override
    public boolean isNullable() {
      return false;
    }
  }

  /** Makes Spark rewrite a {@code MERGE} into a query for the rows to insert, update and delete. */
  private record SingleRows(RowLevelOperation.Command command) implements SupportsDelta {
    @Override
    public NamedReference[] rowId() {
      return new NamedReference[] {Expressions.column(ROW_ID)};
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      throw new UnsupportedOperationException("only analyzed");
    }

    @Override
    public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
      throw new UnsupportedOperationException("only analyzed");
    }
  }
}
