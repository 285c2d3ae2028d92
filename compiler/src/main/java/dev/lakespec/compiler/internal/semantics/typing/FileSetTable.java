package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.files.FileSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Presents a file set to Catalyst as a table with metadata columns, so that {@code *} does not
 * select the hidden columns.
 */
record FileSetTable(String name, StructType schema, StructType hidden)
    implements SupportsMetadataColumns {

  private record Hidden(String name, DataType dataType) implements MetadataColumn {}

  @Override
  @SuppressWarnings("deprecation") // Spark derives its replacement, columns(), from this.
  public StructType schema() {
    return schema;
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return Arrays.stream(hidden.fields())
        .map(field -> new Hidden(field.name(), field.dataType()))
        .toArray(MetadataColumn[]::new);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
  }

  /** The names of the file sets whose {@code _rescued_data} a resolved plan uses. */
  static Set<String> rescuedIn(LogicalPlan plan) {
    Set<ExprId> used = new HashSet<>();
    Map<ExprId, String> owners = new HashMap<>();
    for (TreeNode<?> node : Catalyst.everythingIn(plan)) {
      Table table =
          node instanceof DataSourceV2Relation whole
              ? whole.table()
              : node instanceof StreamingRelationV2 stream ? stream.table() : null;
      if (table != null) {
        Catalyst.list(((LogicalPlan) node).output()).stream()
            .filter(column -> column.name().equals(FileSource.RESCUED_DATA))
            .forEach(column -> owners.put(column.exprId(), table.name()));
      } else if (node instanceof LogicalPlan operator) {
        Catalyst.list(operator.references().toSeq()).forEach(column -> used.add(column.exprId()));
      }
    }
    owners.keySet().retainAll(used);
    return Set.copyOf(owners.values());
  }
}
