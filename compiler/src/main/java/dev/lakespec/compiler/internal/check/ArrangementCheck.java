package dev.lakespec.compiler.internal.check;

import dev.lakespec.compiler.internal.delta.DeltaColumns;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.text.DottedName;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds the clauses that arrange a table's files to what Delta can do. */
final class ArrangementCheck implements Check {
  private static final int CLUSTERING_COLUMNS = 4;

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      if (!entity.fields().isEmpty()) {
        checkPartitions(entity, found);
        checkOrdering(entity, entity.storage().clusterBy(), CLUSTERING_COLUMNS, found);
        checkOrdering(entity, entity.storage().zorderBy(), Limits.COLUMNS, found);
        entity.storage().bloomFilter().stream()
            .filter(name -> Column.find(entity.columns(), name.text()).isEmpty())
            .forEach(
                name ->
                    found.add(
                        unknown(entity, name.text(), name.span(), Column.names(entity.columns()))));
      }
    }
    return found;
  }

  private static void checkPartitions(Entity entity, List<Diagnostic> found) {
    Set<String> seen = new HashSet<>();
    for (Name name : entity.storage().partitionedBy()) {
      Column column = Column.find(entity.columns(), name.text()).orElse(null);
      if (column == null) {
        found.add(unknown(entity, name.text(), name.span(), Column.names(entity.columns())));
      } else if (!seen.add(name.key())) {
        found.add(repeated(name.text(), name.span()));
      } else if (!column.type().parts().isEmpty() || column.type().sql().equals("VARIANT")) {
        found.add(
            Code.ARRANGEMENT.at(
                name.span(),
                "a folder cannot be named after the "
                    + column.type().bare().sql()
                    + " of `"
                    + column.name()
                    + "`",
                "partition by a column of a simple type"));
      } else if (column.generation() instanceof Generation.Identity) {
        found.add(
            Code.ARRANGEMENT.at(
                name.span(),
                "Delta cannot partition by the identity column `" + column.name() + "`",
                "use CLUSTER BY"));
      } else if (seen.size() == entity.fields().size()) {
        found.add(
            Code.ARRANGEMENT.at(
                name.span(),
                "every column of `" + entity.name() + "` is a partition column",
                "leave at least one for the files to hold"));
      }
    }
  }

  private static void checkOrdering(
      Entity entity, List<DottedName> names, int most, List<Diagnostic> found) {
    if (names.isEmpty()) {
      return;
    }
    Map<List<String>, SqlType> leaves = DeltaColumns.leaves(entity.columns());
    List<List<String>> paths = List.copyOf(leaves.keySet());
    Set<List<String>> seen = new HashSet<>();
    for (DottedName name : names) {
      SqlType type = leaves.get(name.keys());
      if (paths.stream().noneMatch(path -> Collections.indexOfSubList(path, name.keys()) == 0)) {
        found.add(
            unknown(
                entity,
                name.toString(),
                name.span(),
                paths.stream().map(path -> String.join(".", path)).toList()));
      } else if (!seen.add(name.keys())) {
        found.add(repeated(name.toString(), name.span()));
      } else if (entity.storage().clusterBy().isEmpty()
          && entity.storage().partitionedBy().stream()
              .anyMatch(each -> name.keys().equals(List.of(each.key())))) {
        found.add(
            Code.ARRANGEMENT.at(
                name.span(),
                "Delta cannot Z-order by the partition column `" + name + "`",
                "remove it from one of the two clauses"));
      } else if (seen.size() == most + 1) {
        found.add(
            Code.ARRANGEMENT.at(
                name.span(),
                "Delta clusters by at most " + CLUSTERING_COLUMNS + " columns",
                "keep those that queries filter by most"));
      } else if (type == null || !DeltaColumns.hasStatistics(type)) {
        found.add(
            Code.ARRANGEMENT.at(
                name.span(),
                "Delta cannot cluster by `"
                    + name
                    + "`, which is "
                    + (type == null ? "a struct" : type.bare().sql()),
                "cluster by a number, a date, a timestamp or text"));
      } else if (!hasStatistics(name.keys(), paths, entity.storage().propertyValues())) {
        found.add(
            Code.ARRANGEMENT.at(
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

  private static Diagnostic unknown(Entity entity, String name, Span span, List<String> columns) {
    return Code.UNKNOWN_NAME.at(
        span,
        "`" + entity.name() + "` has no column `" + name + "`",
        Suggestions.didYouMean(name, columns, "use " + Suggestions.oneOf(columns)));
  }

  private static Diagnostic repeated(String name, Span span) {
    return Code.REPEATED.at(span, "`" + name + "` is given twice", "keep one of them");
  }
}
