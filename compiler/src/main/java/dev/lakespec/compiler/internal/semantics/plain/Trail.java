package dev.lakespec.compiler.internal.semantics.plain;

import static java.util.stream.Collectors.toCollection;

import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.program.source.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Collects what a query uses while its columns are traced, with or without Catalyst. */
public final class Trail {
  /** Stands for the rows of a table, in place of a column's name. No column has it. */
  private static final String ROWS = "${rows}";

  private final Set<Uses.Condition> conditions = new LinkedHashSet<>();

  /**
   * What a query takes from its inputs.
   *
   * @param columns the origins of each column, in the order of the columns
   */
  public record Trace(List<List<Origin>> columns, Uses uses) {}

  /** The origins of a {@code count(*)} over rows whose columns have these origins. */
  public static Set<Origin> rowsOf(Collection<Set<Origin>> columns) {
    return columns.stream()
        .flatMap(Set::stream)
        .map(origin -> Origin.of(origin.table(), ROWS, Origin.Way.COUNTED))
        .collect(toCollection(LinkedHashSet::new));
  }

  public void note(Uses.Role role, Set<Origin> origins) {
    for (Origin origin : origins) {
      if (!origin.column().equals(ROWS)) {
        conditions.add(new Uses.Condition(role, origin));
      }
    }
  }

  /** The trace of a query whose result columns have these names and origins. */
  public Trace end(List<String> names, List<Set<Origin>> origins) {
    List<List<Origin>> columns = new ArrayList<>();
    Map<String, List<String>> counted = new TreeMap<>();
    for (String name : names) {
      List<Origin> values = new ArrayList<>();
      List<String> tables = new ArrayList<>();
      for (Origin origin : origins.get(columns.size())) {
        if (!origin.column().equals(ROWS)) {
          values.add(origin);
        } else if (!tables.contains(origin.table())) {
          tables.add(origin.table());
        }
      }
      if (!tables.isEmpty()) {
        counted.put(Name.key(name), List.copyOf(tables));
      }
      columns.add(List.copyOf(values));
    }
    return new Trace(columns, new Uses(List.copyOf(conditions), counted));
  }
}
