package dev.lakespec.compiler.internal.upkeep;

import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.upkeep.Maintenance;
import dev.lakespec.program.upkeep.MaintenancePlan;
import dev.lakespec.program.upkeep.PartitionAdvice;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes the statements of {@code maintain}. */
public final class MaintenanceWriter {
  private MaintenanceWriter() {}

  public static MaintenancePlan plan(Set<EntityName> selected, Placement placement) {
    List<Maintenance> tables = new ArrayList<>();
    List<EntityName> leftToPipeline = new ArrayList<>();
    for (Entity entity : placement.model().entities().values()) {
      if (!selected.contains(entity.name()) || !entity.kind().isTable()) {
        continue;
      }
      if (placement.environment().isInPipeline(entity)) {
        leftToPipeline.add(entity.name());
      } else {
        tables.addAll(of(entity, placement));
      }
    }
    return new MaintenancePlan(tables, leftToPipeline);
  }

  /** The maintenance of each of an entity's tables. */
  private static List<Maintenance> of(Entity entity, Placement placement) {
    Set<String> personal = placement.model().personalColumns(entity);
    return new CatalogBuilder(placement)
        .tables(entity).stream()
            .map(table -> of(table, personal, placement.environment()))
            .toList();
  }

  private static Maintenance of(Table table, Set<String> personal, Environment environment) {
    String name = table.name().sql();
    String zorder = table.mark(Marks.ZORDER);
    // Personal columns are not analyzed, since the catalog would show their minimum and maximum
    // values.
    List<String> analyzed =
        Column.quotedNames(
            table.columns().stream()
                .filter(
                    column ->
                        DeltaColumns.hasStatistics(column.type())
                            && !personal.contains(column.key()))
                .toList());
    return new Maintenance(
        table.name(),
        "OPTIMIZE " + name + (zorder == null ? "" : " ZORDER BY (" + zorder + ")"),
        !environment.can(Capability.ANALYZE_TABLE)
            ? null
            : "ANALYZE TABLE "
                + name
                + " COMPUTE STATISTICS"
                + (analyzed.isEmpty() ? "" : " " + SqlFormat.clause("FOR COLUMNS", analyzed)),
        "VACUUM " + name,
        table.partitionedBy().isEmpty() ? null : new PartitionAdvice(table));
  }
}
