package dev.lakespec.compiler.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.diff.Differ;
import dev.lakespec.compiler.internal.diff.FieldMatch;
import dev.lakespec.compiler.internal.diff.TableChange;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Widening;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out the versions of a table with history again when its columns change. A load does that
 * only for the keys of its batch, so without this step the other keys would keep versions that the
 * new columns no longer tell apart.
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
      Merge merge = entity.loading().merge();
      boolean hasHistory = merge != null && merge.history() != null && !refreshed.contains(name);
      ObjectName events = placement.nameOf(Companion.EVENTS.of(entity.name()));
      boolean begun = earlier.mark(Marks.REBUILD) != null;
      if (hasHistory
          && (begun
              || changesVersions(diff, name)
              || changesVersions(diff, events)
              || !emptied(diff, name, events).isEmpty())) {
        if (!begun && earlier.registered()) {
          first.add(
              Step.of(
                  earlier.name(),
                  Step.Kind.ALTER,
                  "note that its versions must be worked out again",
                  List.of(),
                  Ddl.changeProperties(earlier.name(), Map.of(Marks.REBUILD, "true"), List.of())));
        }
        last.add(rebuild(Flow.of(entity, placement), events, emptied(diff, name, events)));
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

  /** The stored columns that the query now gives, and of which the old events know nothing. */
  private static List<String> emptied(Differ.Diff diff, ObjectName table, ObjectName events) {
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

  /** It is the load's own MERGE, with all events in place of those of one batch. */
  private static Step rebuild(Flow flow, ObjectName events, List<String> emptied) {
    ObjectName table = flow.stored().get(0);
    List<LoadScript.Part> parts = requireNonNull(flow.load()).parts();
    int merge = parts.stream().map(LoadScript.Part::role).toList().indexOf(LoadScript.Role.WRITE);
    String view = Quote.name(requireNonNull(parts.get(merge - 1).label()));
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
            Lists.concat(
                List.of(
                    "CREATE OR REPLACE TEMPORARY VIEW "
                        + view
                        + " AS SELECT * FROM "
                        + events.sql(),
                    parts.get(merge).sql(),
                    "DROP VIEW " + view),
                unmark(table)))
        .withDetails(details);
  }

  private static List<String> unmark(ObjectName table) {
    return Ddl.changeProperties(table, Map.of(), List.of(Marks.REBUILD));
  }
}
