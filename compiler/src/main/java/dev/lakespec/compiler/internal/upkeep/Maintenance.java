package dev.lakespec.compiler.internal.upkeep;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.layout.CatalogLayout;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What keeps one table fast and small.
 *
 * @param analyze null on open-source Delta, which refuses it
 * @param vacuum it keeps to the table's own retention
 * @param partitions null if the table has none
 */
public record Maintenance(
    ObjectName table,
    String optimize,
    @Nullable String analyze,
    String vacuum,
    @Nullable PartitionAdvice partitions) {
  /** For each of an entity's tables. */
  public static List<Maintenance> of(Entity entity, Placement placement) {
    Set<String> personal = placement.model().personalColumns(entity);
    return new CatalogLayout(placement)
        .tables(entity).stream()
            .map(table -> of(table, personal, placement.environment()))
            .toList();
  }

  private static Maintenance of(Table table, Set<String> personal, Environment environment) {
    String name = table.name().sql();
    String zorder = table.mark(Marks.ZORDER);
    // The catalog would show the least and greatest value of a personal column.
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
        !environment.isOnDatabricks()
            ? null
            : "ANALYZE TABLE "
                + name
                + " COMPUTE STATISTICS"
                + (analyzed.isEmpty() ? "" : " " + Layout.clause("FOR COLUMNS", analyzed)),
        "VACUUM " + name,
        table.partitionedBy().isEmpty() ? null : new PartitionAdvice(table));
  }

  /** Its one row has {@code numFiles} and {@code sizeInBytes}. */
  public String detail() {
    return "DESCRIBE DETAIL " + table.sql();
  }

  public List<String> statements() {
    return Stream.of(optimize, analyze, vacuum).filter(Objects::nonNull).toList();
  }
}
