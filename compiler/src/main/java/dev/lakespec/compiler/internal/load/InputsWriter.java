package dev.lakespec.compiler.internal.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.load.source.FileViews;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.delta.PartitionValues;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.PartialRefresh;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Increment;
import dev.lakespec.program.load.Inputs;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lists what a recomputed entity's rows depend on, and writes the queries for the changed values of
 * {@code REFRESH BY}.
 */
final class InputsWriter {
  private InputsWriter() {}

  /**
   * Null if a run cannot tell whether the rows would change. The last two arguments are for the
   * {@link Increment}.
   */
  static @Nullable Inputs of(
      Entity entity,
      Placement placement,
      Function<PartialRefresh, List<String>> partialWrites,
      @Nullable String partialCount) {
    Model model = placement.model();
    if (entity.kind() != EntityKind.RECOMPUTED
        || (!entity.loading().repeatable() && entity.loading().partialRefresh() == null)
        || placement.readsThroughPolicies(entity)) {
      return null;
    }
    Set<ObjectName> tables = new LinkedHashSet<>();
    List<String> externals = new ArrayList<>();
    List<String> context = new ArrayList<>(SqlFormat.settings(placement.environment().settings()));
    for (Relation relation : model.readThroughViews(entity)) {
      if (relation instanceof Relation.Own own) {
        Entity source = requireNonNull(model.entities().get(own.entity()));
        if (source.kind() == EntityKind.VIEW) {
          context.add(
              Column.names(source.columns())
                  + FileViews.bind(requireNonNull(source.query()), placement).sql());
        } else if (source.kind().isTable()) {
          tables.add(placement.nameOf(model.storedIn(own)));
        }
      } else {
        externals.add(placement.sqlOf(relation));
      }
    }
    PartialRefresh refresh = entity.loading().partialRefresh();
    return new Inputs(
        List.copyOf(tables),
        externals,
        context.isEmpty() ? "" : Marks.digest(String.join("\n", context)),
        refresh == null
            ? null
            : new Increment(
                refresh.followed().stream()
                    .map(
                        input ->
                            new Increment.Feed(
                                placement.sqlOf(input.table()),
                                changedValues(entity, refresh, input)))
                    .toList(),
                partialWrites.apply(refresh),
                partialCount));
  }

  private static String changedValues(
      Entity entity, PartialRefresh refresh, PartialRefresh.Followed input) {

    return input.values().stream()
        .map(
            values ->
                SqlFormat.clause(
                        "SELECT DISTINCT",
                        IntStream.range(0, values.size())
                            .mapToObj(at -> item(values.get(at), refresh.columns().get(at), entity))
                            .toList())
                    + "\nFROM "
                    + Increment.CHANGES)
        .collect(joining("\nUNION\n"));
  }

  /**
   * Delta stores some values of a partition column as NULL. If one of those has changed, the rows
   * of all of them are replaced.
   */
  private static String item(String value, Column column, Entity entity) {
    String name = Quote.name(column.name());
    String values =
        PartitionValues.lost(column.type())
            .filter(
                any ->
                    entity.storage().partitionedBy().stream()
                        .anyMatch(partition -> partition.key().equals(column.key())))
            .map(
                lost ->
                    "explode(IF("
                        + value
                        + " NOT IN "
                        + lost
                        + ", array("
                        + value
                        + "), array_append(array"
                        + lost
                        + ", NULL)))")
            .orElse(value);
    return values.equals(name) ? name : values + " AS " + name;
  }
}
