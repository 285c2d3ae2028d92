package dev.lakespec.compiler.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.diff.Change;
import dev.lakespec.compiler.internal.diff.Differ;
import dev.lakespec.compiler.internal.model.Companion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the streams whose checkpoints cannot go on after a plan. */
final class Refreshes {
  /** What a change does to the streams that read the table. */
  enum Disruption {
    /** Rows from before it cannot be read after it. */
    CUTS_OFF_OLD_ROWS,
    /** That, and state that was built from the old types is useless. */
    CHANGES_TYPES
  }

  private final Map<ObjectName, String> reasons = new LinkedHashMap<>();
  private final List<Step> first = new ArrayList<>();
  private final List<Step> last = new ArrayList<>();

  Refreshes(
      Differ.Diff diff, Catalog to, Map<ObjectName, Disruption> disruptions, Plan.Facts facts) {
    Map<ObjectName, String> noted = new HashMap<>();
    for (Change change : diff.changes()) {
      if (change instanceof Change.ChangeLoad load && load.set().containsKey(Marks.REFRESH)) {
        noted.put(load.table().name(), load.set().get(Marks.REFRESH));
      } else if (change instanceof Change.AdoptTable adoption
          && adoption.marks().containsKey(Marks.REFRESH)) {
        noted.put(adoption.table().name(), adoption.marks().get(Marks.REFRESH));
      }
    }
    for (Table wanted : to.tables()) {
      Table reader = diff.earlier().get(wanted.name());
      List<String> sources = Marks.split(wanted.mark(Marks.STREAMS));
      if (reader == null || sources.isEmpty()) {
        continue;
      }
      String reason = noted.getOrDefault(wanted.name(), reader.mark(Marks.REFRESH));
      for (Map.Entry<ObjectName, Disruption> source : disruptions.entrySet()) {
        if (reason == null && sources.contains(source.getKey().toString())) {
          if (source.getValue() == Disruption.CHANGES_TYPES
              && String.valueOf(wanted.mark(Marks.QUERY)).startsWith(Marks.STATEFUL)) {
            reason =
                "it keeps state between batches, and the types of " + source.getKey() + " changed";
          } else if (facts.hasUnreadRows(
              reader, requireNonNull(diff.earlier().get(source.getKey())))) {
            reason = source.getKey() + " changed shape while it had rows that were not loaded yet";
          }
          if (reason != null) {
            (reader.registered() ? first : last)
                .add(
                    Step.of(
                        reader.name(),
                        Step.Kind.ALTER,
                        "note that it needs a full refresh",
                        List.of(),
                        Ddl.changeProperties(
                            reader.name(), Map.of(Marks.REFRESH, reason), List.of())));
          }
        }
      }
      if (reason == null) {
        // Its own mark is set when that refresh happens.
        reason =
            reasons.keySet().stream()
                .filter(
                    table ->
                        sources.contains(table.toString())
                            || Arrays.stream(Companion.values())
                                .anyMatch(
                                    companion -> sources.contains(table + companion.suffix())))
                .findFirst()
                .map(table -> "it streams from " + table + ", once that has been refreshed")
                .orElse(null);
      }
      if (reason != null) {
        reasons.put(wanted.name(), reason);
      }
    }
  }

  Map<ObjectName, String> reasons() {
    return Collections.unmodifiableMap(reasons);
  }

  /**
   * A note goes before the change that is its cause, since after a crash no plan would see that
   * change.
   */
  List<Step> around(List<Step> steps) {
    return Stream.of(first, steps, last).flatMap(List::stream).toList();
  }
}
