package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.flow.LoadScript.Part;
import dev.lakespec.compiler.internal.flow.LoadScript.Role;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import java.util.List;

/**
 * The statements that put rows into an entity's tables.
 *
 * @param replaces true for a recomputed entity, and for the first batch of a full refresh
 */
record TableWrites(Entity entity, Placement placement, boolean replaces) {
  String nameOf(EntityName table) {
    return placement.nameOf(table).sql();
  }

  /** By name: the order of a `*` over an EXTERNAL table is known only when it runs. */
  Part insert(EntityName table, String rows) {
    // A plain overwrite makes Delta forget the clustering columns; replacing every row does not.
    boolean keepsClustering =
        replaces && table.equals(entity.mainTable()) && !entity.storage().clusterBy().isEmpty();
    return new Part(
        Role.WRITE,
        (replaces ? "INSERT OVERWRITE " : "INSERT INTO ")
            + nameOf(table)
            + (keepsClustering ? " WITH (replaceWhere = 'true')" : "")
            + " BY NAME\n"
            + rows);
  }

  Part merge(EntityName table, String rows, List<Column> on, List<String> actions) {
    List<String> matches =
        Column.quotedNames(on).stream()
            .map(name -> "target." + name + " = source." + name)
            .toList();
    return new Part(
        Role.WRITE,
        "MERGE INTO "
            + nameOf(table)
            + " AS target\n"
            + Layout.list("USING ", List.of(rows))
            + " AS source\n"
            + Layout.condition("ON", "AND", matches)
            + "\n"
            + String.join("\n", actions));
  }
}
