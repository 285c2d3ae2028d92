package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.internal.semantics.columns.ListedColumns;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Checks that Delta supports each table's layout: its partitions, clustering, Z-order and Bloom
 * filters.
 */
final class LayoutCheck implements Check {
  private static final int MAX_CLUSTERING_COLUMNS = 4;

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      if (!entity.fields().isEmpty()) {
        checkPartitions(entity, found);
        checkOrdering(entity, entity.storage().clusterBy(), MAX_CLUSTERING_COLUMNS, found);
        checkOrdering(entity, entity.storage().zorderBy(), Limits.COLUMNS, found);
        entity.storage().bloomFilter().forEach(name -> listOf(entity, found).next(name));
      }
    }
    return found;
  }

  private static void checkPartitions(Entity entity, List<Diagnostic> found) {
    ListedColumns seen = listOf(entity, found);
    for (Name name : entity.storage().partitionedBy()) {
      Column column = seen.next(name).orElse(null);
      if (column == null) {
        continue;
      }
      if (!column.type().parts().isEmpty() || column.type().kind() == TypeKind.VARIANT) {
        found.add(
            Code.LAYOUT.at(
                name.span(),
                "a folder cannot be named after the "
                    + column.type().bare().sql()
                    + " of `"
                    + column.name()
                    + "`",
                "partition by a column of a simple type"));
      } else if (column.generation() instanceof Generation.Identity) {
        found.add(
            Code.LAYOUT.at(
                name.span(),
                "Delta cannot partition by the identity column `" + column.name() + "`",
                "use CLUSTER BY"));
      } else if (seen.size() == entity.fields().size()) {
        found.add(
            Code.LAYOUT.at(
                name.span(),
                "every column of `" + entity.name() + "` is a partition column",
                "leave at least one for the files to hold"));
      }
    }
  }

  private static void checkOrdering(
      Entity entity, List<DottedName> names, int maxColumns, List<Diagnostic> found) {
    if (names.isEmpty()) {
      return;
    }
    Map<List<String>, SqlType> leaves = DeltaColumns.leaves(entity.columns());
    List<List<String>> paths = List.copyOf(leaves.keySet());
    ListedColumns seen = listOf(entity, found);
    for (DottedName name : names) {
      SqlType type = leaves.get(name.keys());
      boolean exists =
          paths.stream().anyMatch(path -> Collections.indexOfSubList(path, name.keys()) == 0);
      if (!seen.accepts(
          name, exists, () -> paths.stream().map(path -> String.join(".", path)).toList())) {
        continue;
      }
      if (entity.storage().clusterBy().isEmpty()
          && entity.storage().partitionedBy().stream()
              .anyMatch(each -> name.keys().equals(List.of(each.key())))) {
        found.add(
            Code.LAYOUT.at(
                name.span(),
                "Delta cannot Z-order by the partition column `" + name + "`",
                "remove it from one of the two clauses"));
      } else if (seen.size() == maxColumns + 1) {
        found.add(
            Code.LAYOUT.at(
                name.span(),
                "Delta clusters by at most " + MAX_CLUSTERING_COLUMNS + " columns",
                "keep those that queries filter by most"));
      } else if (type == null || !DeltaColumns.hasStatistics(type)) {
        found.add(
            Code.LAYOUT.at(
                name.span(),
                "Delta cannot cluster by `"
                    + name
                    + "`, which is "
                    + (type == null ? "a struct" : type.bare().sql()),
                "cluster by a number, a date, a timestamp or text"));
      } else if (!hasStatistics(name.keys(), paths, entity.storage().propertyValues())) {
        found.add(
            Code.LAYOUT.at(
                name.span(),
                "Delta keeps no statistics for `" + name + "`, and clustering needs them",
                "move it among the first 32 columns, or name it in the property `"
                    + DeltaProperty.STATISTICS_COLUMNS
                    + "`"));
      }
    }
  }

  private static boolean hasStatistics(
      List<String> path, List<List<String>> paths, Map<String, String> properties) {
    String named = properties.get(DeltaProperty.STATISTICS_COLUMNS);
    if (named != null) {
      return PropertiesCheck.columnPaths(named).stream()
          .anyMatch(prefix -> Collections.indexOfSubList(path, prefix) == 0);
    }
    String count = properties.getOrDefault(DeltaProperty.INDEXED_COLUMNS, "32");
    return !count.matches("\\d{1,9}") || paths.indexOf(path) < Integer.parseInt(count);
  }

  private static ListedColumns listOf(Entity entity, List<Diagnostic> found) {
    return new ListedColumns(entity.columns(), "`" + entity.name() + "`", found::add);
  }
}
