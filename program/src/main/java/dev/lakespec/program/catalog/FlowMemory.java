package dev.lakespec.program.catalog;

import dev.lakespec.program.text.Json;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a table remembers of the queries that have fed it since its last full refresh.
 *
 * @param removed the queries whose rows it still has, by the names of their flows
 * @param renamed for a flow, the name under which its checkpoint may still lie. The next run moves
 *     it
 */
public record FlowMemory(SortedMap<String, FlowState> removed, SortedMap<String, String> renamed) {
  public static FlowMemory in(Map<String, String> properties) {
    return Optional.ofNullable(properties.get(Marks.EARLIER_FLOWS))
        .flatMap(Json::read)
        .map(stored -> Json.value(stored, FlowMemory.class))
        .orElseGet(() -> new FlowMemory(new TreeMap<>(), new TreeMap<>()));
  }

  /** The value of the mark, if there is anything to remember. */
  public Optional<String> mark() {
    return removed.isEmpty() && renamed.isEmpty()
        ? Optional.empty()
        : Optional.of(Marks.json(Json.tree(this)));
  }
}
