package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Inserts;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import java.util.List;

/**
 * The statements that put rows into an entity's tables.
 *
 * @param replaces true for a recomputed entity, and for the first batch of a full refresh
 */
public record TableWrites(Entity entity, Placement placement, boolean replaces) {
  String nameOf(EntityName table) {
    return placement.nameOf(table).sql();
  }

  public BatchOperation insert(EntityName table, String rows) {
    if (placement.environment().can(Capability.GOVERNANCE)
        && !entity.access().policiesOf(table).isEmpty()) {
      return new BatchOperation.Write(
          Inserts.byMerge(placement.nameOf(table), replaces, rows, insertAction(table)));
    }
    boolean clustered =
        table.equals(entity.mainTable())
            && (!entity.storage().clusterBy().isEmpty() || placement.clustersAutomatically(entity));
    return new BatchOperation.Write(
        replaces
            ? Inserts.overwrite(placement.nameOf(table), clustered, rows)
            : Inserts.append(placement.nameOf(table), rows));
  }

  /** {@code INSERT *} needs every column, so the columns are listed if Delta fills in some. */
  private String insertAction(EntityName table) {
    List<Column> columns = entity.columnsOf(table);
    List<Column> given =
        columns.stream()
            .filter(
                column ->
                    column.generation() == null
                        || Column.find(entity.written(), column.name()).isPresent())
            .toList();
    return given.size() == columns.size() ? "INSERT *" : MergeSql.insert(given);
  }

  BatchOperation merge(EntityName table, String rows, List<Column> on, List<String> actions) {
    List<String> matches =
        Column.quotedNames(on).stream()
            .map(name -> "target." + name + " = source." + name)
            .toList();
    return new BatchOperation.Write(
        "MERGE INTO "
            + nameOf(table)
            + " AS target\n"
            + SqlFormat.list("USING ", List.of(rows))
            + " AS source\n"
            + SqlFormat.condition("ON", "AND", matches)
            + "\n"
            + String.join("\n", actions));
  }
}
