package dev.lakespec.compiler.model;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the columns that {@code SENSITIVE} values reach, and the path by which they get there. */
public final class Sensitivity {
  private final Lineages lineages;
  private final Set<Lineages.Id> reached = new HashSet<>();

  /** For each sensitive column that is not labelled itself, the origin that makes it sensitive. */
  private final Map<Lineages.Id, Origin> previous = new HashMap<>();

  /** The upstream columns that a column labelled {@code SENSITIVE} is computed from. */
  private final Set<Lineages.Id> feeding = new HashSet<>();

  public Sensitivity(Lineages lineages) {
    this.lineages = lineages;
    for (Lineage lineage : lineages.all()) {
      lineage
          .labels()
          .sensitive()
          .forEach(key -> reached.add(new Lineages.Id(lineage.name(), key)));
      // Repeat until nothing is added, since a generated or backfilled column may be computed from
      // a later column of the same table.
      for (int known = 0; known < reached.size(); ) {
        known = reached.size();
        lineage.origins().keySet().forEach(key -> follow(lineage, key));
      }
    }
    for (int at = lineages.all().size() - 1; at >= 0 && !reached.isEmpty(); at--) {
      Lineage lineage = lineages.all().get(at);
      lineage.origins().keySet().stream()
          .filter(
              key ->
                  lineage.labels().sensitive().contains(key)
                      || feeding.contains(new Lineages.Id(lineage.name(), key)))
          .flatMap(key -> lineage.of(key).stream())
          .filter(origin -> origin.way() != Origin.Way.COUNTED)
          .toList()
          .forEach(origin -> feeding.add(lineages.idOf(origin)));
    }
  }

  private void follow(Lineage lineage, String key) {
    Lineages.Id id = new Lineages.Id(lineage.name(), key);
    if (!reached.contains(id) && !lineage.labels().declassified().contains(key)) {
      lineage.of(key).stream()
          .filter(this::carries)
          .findFirst()
          .ifPresent(
              origin -> {
                reached.add(id);
                previous.put(id, origin);
              });
    }
  }

  /** Whether sensitive values arrive from this origin. */
  public boolean carries(Origin origin) {
    return origin.way() != Origin.Way.COUNTED && reached.contains(lineages.idOf(origin));
  }

  /** The sensitive columns, in lower case and in their order. */
  public List<String> of(Lineage lineage) {
    return lineage.columns().keySet().stream()
        .filter(key -> reached.contains(new Lineages.Id(lineage.name(), key)))
        .toList();
  }

  /**
   * The sensitive columns, and the columns that a labelled column downstream is computed from,
   * which hold its values too.
   */
  public List<String> withSources(Lineage lineage) {
    return lineage.columns().keySet().stream()
        .filter(
            key ->
                Stream.of(reached, feeding)
                    .anyMatch(ids -> ids.contains(new Lineages.Id(lineage.name(), key))))
        .toList();
  }

  /**
   * The path of columns from the column labelled {@code SENSITIVE} to the given column. Empty if
   * the given column is labelled itself.
   */
  public List<Origin> pathTo(Lineage lineage, String columnKey) {
    Deque<Origin> path = new ArrayDeque<>();
    for (Origin step = previous.get(new Lineages.Id(lineage.name(), columnKey));
        step != null;
        step = previous.get(lineages.idOf(step))) {
      path.addFirst(step);
    }
    return List.copyOf(path);
  }
}
