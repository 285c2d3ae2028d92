package dev.lakespec.compiler.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.load.write.KeepHistory;
import dev.lakespec.compiler.internal.load.write.TableWrites;
import dev.lakespec.compiler.internal.load.write.WriteStrategy;
import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.diff.FieldMatch;
import dev.lakespec.compiler.internal.migrate.diff.TableChange;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rebuilds the versions of a table with {@code HISTORY} when its columns change. A load rebuilds
 * only the keys in its batch, so without this step the other keys would keep versions that no
 * longer differ in any tracked column.
 */
final class HistoryPlanner {
  private final List<Step> first = new ArrayList<>();
  private final List<Step> last = new ArrayList<>();

  /** The {@code refreshed} tables are loaded again from the start, and so need no such step. */
  HistoryPlanner(Differ.Diff diff, Placement placement, Set<ObjectName> refreshed) {
    for (Entity entity : placement.model().entities().values()) {
      ObjectName name = placement.nameOf(entity.mainTable());
      Table earlier = diff.earlier().get(name);
      if (earlier == null) {
        continue;
      }

      ObjectName events = placement.nameOf(Companion.EVENTS.of(entity.name()));
      boolean begun = earlier.mark(Marks.REBUILD) != null;
      if (WriteStrategy.of(new TableWrites(entity, placement, false)) instanceof KeepHistory history
          && !refreshed.contains(name)
          && (begun
              || changesVersions(diff, name)
              || changesVersions(diff, events)
              || !columnsMissingFromEvents(diff, name, events).isEmpty())) {
        if (!begun && earlier.registered()) {
          first.add(
              Step.of(
                  earlier.name(),
                  Step.Kind.ALTER,
                  "note that its versions must be worked out again",
                  List.of(),
                  Ddl.changeProperties(earlier.name(), Map.of(Marks.REBUILD, "true"), List.of())));
        }
        last.add(rebuild(name, history, events, columnsMissingFromEvents(diff, name, events)));
      } else if (begun) {
        last.add(Step.of(name, Step.Kind.ALTER, "update the marks", List.of(), unmark(name)));
      }
    }
  }

  List<Step> around(List<Step> steps) {
    return Stream.of(first, steps, last).flatMap(List::stream).toList();
  }

  private static boolean changesVersions(Differ.Diff diff, ObjectName table) {
    return diff.reshapeOf(table).stream()
        .anyMatch(
            reshape ->
                reshape.changes().stream()
                    .anyMatch(
                        change ->
                            change instanceof TableChange.DropColumn
                                || (change instanceof TableChange.Retype retype
                                    && (retype.byBackfill()
                                        || !Widening.isLossless(retype.from(), retype.to())))
                                || (change instanceof TableChange.AddColumn add
                                    && FieldMatch.filling(
                                            add.column(), reshape.to().hints().columns())
                                        .isPresent())));
  }

  /**
   * The existing columns that the query starts to give, and for which the stored events have no
   * value. A rebuild sets them to NULL in old versions.
   */
  private static List<String> columnsMissingFromEvents(
      Differ.Diff diff, ObjectName table, ObjectName events) {
    return diff.reshapeOf(events).stream()
        .flatMap(
            reshape ->
                reshape.changes().stream()
                    .flatMap(
                        change ->
                            change instanceof TableChange.AddColumn add
                                    && add.parent().isEmpty()
                                    && FieldMatch.filling(
                                            add.column(), reshape.to().hints().columns())
                                        .isEmpty()
                                ? Stream.of(add.column().name())
                                : Stream.empty()))
        .filter(
            column ->
                Column.find(requireNonNull(diff.earlier().get(table)).columns(), column)
                    .isPresent())
        .toList();
  }

  private static Step rebuild(
      ObjectName table, KeepHistory history, ObjectName events, List<String> emptied) {
    List<String> details =
        new ArrayList<>(
            List.of("neighbouring versions that no tracked column tells apart become one"));
    if (!emptied.isEmpty()) {
      details.add(
          "old events have no value for "
              + Quote.names(emptied)
              + ", so old versions get NULL there, unless it has a BACKFILL");
    }
    return Step.of(
            table,
            Step.Kind.ALTER,
            "work out the versions of every key again, from " + events,
            Risk.DATA_LOSS.when(!emptied.isEmpty()),
            Lists.concat(history.rebuild(), unmark(table)))
        .withDetails(details);
  }

  private static List<String> unmark(ObjectName table) {
    return Ddl.changeProperties(table, Map.of(), List.of(Marks.REBUILD));
  }
}
