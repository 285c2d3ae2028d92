package dev.lakespec.program.catalog;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a table's marks say about one of the queries that feed it.
 *
 * @param sources the tables and folders that it streams, in the order of its checkpoint; with
 *     {@code once}, those that it reads
 * @param query a digest of the query, without the names of the streamed sources
 * @param keepsState whether the query keeps state between batches
 */
public record FlowState(List<String> sources, String query, boolean keepsState, boolean once) {
  /** Ends the sources of a pipeline's query that fills a private table. It is no source of rows. */
  public static final String THROUGH_CHECKED_ROWS = "through a table of checked rows";

  /** Each query of a table, by the name of its flow. The entity's own query has the empty name. */
  public static SortedMap<String, FlowState> allOf(Table table) {
    SortedMap<String, FlowState> all = new TreeMap<>();
    StreamState.of(table)
        .filter(StreamState::hasQuery)
        .ifPresent(
            own ->
                all.put(
                    "", new FlowState(own.sources(), own.queryDigest(), own.keepsState(), false)));
    Optional.ofNullable(table.mark(Marks.FLOWS))
        .flatMap(Json::read)
        .ifPresent(
            flows ->
                flows
                    .properties()
                    .forEach(
                        flow ->
                            all.put(flow.getKey(), Json.value(flow.getValue(), FlowState.class))));
    return all;
  }

  public FlowState withSources(List<String> others) {
    return new FlowState(others, query, keepsState, once);
  }

  /** What a change of a table's marks does to its flows, for a plan. */
  public static List<String> describeChanges(Table before, Table after) {
    SortedMap<String, FlowState> earlier = allOf(before);
    SortedMap<String, FlowState> later = allOf(after);
    Map<String, String> renamed = FlowMemory.in(after.properties()).renamed();
    List<String> changes = new ArrayList<>();
    later.forEach(
        (name, flow) -> {
          FlowState old = earlier.remove(name);
          if (old == null) {
            boolean isRenamed =
                renamed.containsKey(name) && earlier.remove(renamed.get(name)) != null;
            changes.add(
                isRenamed
                    ? shown(name) + " goes on from " + shown(requireNonNull(renamed.get(name)))
                    : "add " + shown(name));
          } else if (!old.query().equals(flow.query()) && after.mark(Marks.REFRESH) == null) {
            changes.add(
                (name.isEmpty() ? "the query" : shown(name))
                    + " changed, which "
                    + (flow.once() ? "has no effect once it has run" : "affects new rows only"));
          }
        });
    earlier.keySet().forEach(name -> changes.add("remove " + shown(name) + ", and keep its rows"));
    return changes;
  }

  /** A query as messages name it. */
  public static String shown(String name) {
    return name.isEmpty() ? "its own query" : "the flow `" + name + "`";
  }
}
