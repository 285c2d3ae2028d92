package dev.lakespec.compiler.internal.objects;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.model.Storage;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps personal columns out of Delta's statistics, which would write their minimum and maximum
 * values to the transaction log.
 */
final class Statistics {
  private static final int INDEXED_BY_DEFAULT = 32;

  private Statistics() {}

  /**
   * Adds the table property that limits the statistics, if the table has a personal column and the
   * spec does not list the statistics columns itself.
   *
   * @param storage the table's partitions and ordering; null for a table that has neither
   */
  static void exclude(
      Set<String> personal,
      List<Column> columns,
      @Nullable Storage storage,
      Map<String, String> properties) {
    if (properties.containsKey(DeltaProperty.STATISTICS_COLUMNS)
        || columns.stream().noneMatch(column -> personal.contains(column.key()))) {
      return;
    }
    Set<String> partitions =
        storage == null
            ? Set.of()
            : storage.partitionedBy().stream().map(Name::key).collect(toSet());
    long indexed =
        Long.parseLong(
            properties.getOrDefault(
                DeltaProperty.INDEXED_COLUMNS, String.valueOf(INDEXED_BY_DEFAULT)));
    List<List<String>> kept =
        DeltaColumns.leaves(columns).entrySet().stream()
            .filter(leaf -> !partitions.contains(leaf.getKey().get(0)))
            .limit(indexed < 0 ? Long.MAX_VALUE : indexed)
            .filter(leaf -> DeltaColumns.hasStatistics(leaf.getValue()))
            .map(Map.Entry::getKey)
            .filter(
                path ->
                    !personal.contains(path.get(0))
                        || (storage != null && storage.orderedBy().contains(path)))
            .map(path -> CatalogBuilder.spelledAsIn(columns, path))
            .toList();
    if (kept.isEmpty()) {
      properties.put(DeltaProperty.INDEXED_COLUMNS, "0");
    } else {
      properties.put(
          DeltaProperty.STATISTICS_COLUMNS,
          kept.stream().map(Quote::dottedName).collect(joining(",")));
    }
  }
}
