package dev.lakespec.compiler.internal.migrate.diff;

import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Compares the shapes of two definitions of a table. Only a change of meaning is a difference. */
final class TableDiffer {
  private final Table from;
  private final Table to;
  private final ColumnDiffer columns;
  private final List<TableChange> changes = new ArrayList<>();

  private TableDiffer(Table from, Table to) {
    this.from = from;
    this.to = to;
    this.columns = new ColumnDiffer(from, to);
  }

  /** The changes, in an order in which Delta accepts them as {@code ALTER} statements. */
  static List<TableChange> changes(Table from, Table to) {
    return new TableDiffer(from, to).compare();
  }

  private List<TableChange> compare() {
    // Properties come first, since other changes need column mapping or type widening to be
    // enabled.
    properties(key -> !key.equals(DeltaProperty.STATISTICS_COLUMNS));
    if (!Objects.equals(from.comment(), to.comment())) {
      changes.add(new TableChange.CommentTable(from.comment(), to.comment()));
    }
    from.checks().keySet().stream()
        .sorted()
        .filter(this::checkChanges)
        .forEach(
            name -> changes.add(new TableChange.DropCheck(name, to.checks().containsKey(name))));
    List<String> partitions =
        from.partitionedBy().stream()
            .map(name -> columns.newNames.getOrDefault(Name.key(name), ""))
            .toList();
    if (!partitions.equals(to.partitionedBy())) {
      changes.add(new TableChange.Partition(from.partitionedBy(), to.partitionedBy()));
    }
    boolean dropsClustering =
        from.clusterBy().stream()
            .anyMatch(
                path -> !path.isEmpty() && columns.changedColumns.contains(Name.key(path.get(0))));
    if (dropsClustering) {
      changes.add(new TableChange.Cluster(from.clusterBy(), List.of()));
    }
    changes.addAll(columns.early);
    properties(DeltaProperty.STATISTICS_COLUMNS::equals);
    changes.addAll(columns.late);
    List<List<String>> clustering = dropsClustering ? List.of() : from.clusterBy();
    if (!Ddl.clustering(clustering).equalsIgnoreCase(Ddl.clustering(to.clusterBy()))) {
      changes.add(new TableChange.Cluster(clustering, to.clusterBy()));
    }
    to.checks()
        .forEach(
            (name, condition) -> {
              if (checkChanges(name)) {
                changes.add(new TableChange.AddCheck(name, condition));
              }
            });
    return List.copyOf(changes);
  }

  /**
   * Whether a check must be dropped, added or both. Delta refuses to change a column that a {@code
   * CHECK} uses, so such a check is dropped and added again even if its condition is the same.
   */
  private boolean checkChanges(String name) {
    String existing = from.checks().getOrDefault(name, "");
    return !NormalSql.of(existing).equals(NormalSql.of(to.checks().getOrDefault(name, "")))
        || !Collections.disjoint(NormalSql.namesIn(existing), columns.changedColumns);
  }

  private void properties(Predicate<String> inThisPass) {
    Predicate<String> compared =
        inThisPass.and(key -> !Marks.isMark(key) || key.equals(Marks.PROPERTIES));
    Map<String, String> set = new LinkedHashMap<>();
    to.properties()
        .forEach(
            (key, value) -> {
              if (compared.test(key) && !DeltaProperty.satisfies(key, from.mark(key), value)) {
                set.put(key, value);
              }
            });
    List<String> removed =
        Lists.plus(Marks.split(from.mark(Marks.PROPERTIES)), Marks.PROPERTIES).stream()
            .filter(
                key ->
                    from.properties().containsKey(key)
                        && !to.properties().containsKey(key)
                        && !DeltaProperty.isProtocol(key))
            // Remove properties in the same pass that updates the mark which lists the spec's
            // properties. Once that mark has changed, nothing says that the spec had set them.
            .filter(key -> inThisPass.test(Marks.PROPERTIES))
            .sorted()
            .toList();
    if (!set.isEmpty() || !removed.isEmpty()) {
      changes.add(new TableChange.SetProperties(set, removed));
    }
  }
}
