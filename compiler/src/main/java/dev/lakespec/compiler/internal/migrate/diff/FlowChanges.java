package dev.lakespec.compiler.internal.migrate.diff;

import dev.lakespec.program.catalog.FlowMemory;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Compares the queries that feed a streamed table with those that have fed it. */
final class FlowChanges {
  private final ObjectName table;
  private final SortedMap<String, FlowState> removed;
  private final SortedMap<String, String> renamed;
  private final List<String> reasons = new ArrayList<>();
  private final List<Refusal> refusals = new ArrayList<>();

  /** {@code newNames} gives the name that a source has after the plan. */
  FlowChanges(Table stored, Table wanted, UnaryOperator<String> newNames) {
    this.table = wanted.name();

    FlowMemory memory = FlowMemory.in(stored.properties());
    SortedMap<String, FlowState> current = FlowState.allOf(stored);
    SortedMap<String, FlowState> after = FlowState.allOf(wanted);
    this.renamed = new TreeMap<>(memory.renamed());
    this.removed = new TreeMap<>(memory.removed());
    removed.putAll(current);
    removed.replaceAll(
        (name, flow) -> flow.withSources(flow.sources().stream().map(newNames).toList()));
    Map<String, FlowState> added = new TreeMap<>();
    after.forEach(
        (name, flow) -> {
          String old =
              removed.containsKey(name) ? name : wanted.hints().flows().getOrDefault(name, name);
          FlowState earlier = removed.remove(old);
          if (earlier == null) {
            added.put(name, flow);
          } else if (!current.containsKey(old)
              && old.equals(name)
              && !name.equals(Inflow.OWN_QUERY)
              && (flow.once()
                  ? !earlier.equals(flow)
                  : !earlier.sources().equals(flow.sources()))) {
            refusals.add(
                new Refusal(
                    table,
                    "a removed flow `"
                        + name
                        + "` had another query, and its checkpoint is still there",
                    "give this flow another name"));
          } else {
            whyRefresh(name, earlier, flow).ifPresent(reasons::add);
            if (!old.equals(name)) {
              renamed.put(name, old);
            }
          }
        });
    added.forEach(this::checkAdded);
  }

  private static Optional<String> whyRefresh(String name, FlowState earlier, FlowState flow) {
    String subject = name.equals(Inflow.OWN_QUERY) ? "it" : FlowState.shown(name);
    if (earlier.once() || flow.once()) {
      return Optional.of(
              subject
                  + (flow.once()
                      ? " was a stream, and now has ONCE"
                      : " had ONCE, and is now a stream"))
          .filter(any -> earlier.once() != flow.once());
    }
    if (!earlier.sources().equals(flow.sources())) {
      return Optional.of(
          subject
              + " streamed from "
              + String.join(", ", earlier.sources())
              + ", and now streams from "
              + String.join(", ", flow.sources()));
    }
    return Optional.of(
            (name.equals(Inflow.OWN_QUERY) ? "its query" : "the query of " + subject)
                + " changed, and keeps state between batches")
        .filter(any -> (earlier.keepsState() || flow.keepsState()) && !earlier.equals(flow));
  }

  private void checkAdded(String name, FlowState flow) {
    removed.forEach(
        (old, earlier) ->
            earlier.sources().stream()
                .filter(
                    source ->
                        flow.sources().contains(source)
                            && !source.equals(FlowState.THROUGH_CHECKED_ROWS))
                .findFirst()
                .ifPresent(
                    source ->
                        refusals.add(
                            new Refusal(
                                table,
                                FlowState.shown(name)
                                    + " would load every row of "
                                    + source
                                    + " again, which "
                                    + FlowState.shown(old)
                                    + " has read",
                                name.equals(Inflow.OWN_QUERY)
                                    ? "keep the query in " + FlowState.shown(old)
                                    : "to go on from that checkpoint, give the flow `RENAMED FROM "
                                        + (old.equals(Inflow.OWN_QUERY)
                                            ? "<the entity's layer.name>"
                                            : old)
                                        + "`; or remove the old one first, run a full refresh, and then add this one"))));
  }

  /** Why one of the queries cannot go on from its checkpoint, if one cannot. */
  Optional<String> whyRefresh() {
    return reasons.stream().findFirst();
  }

  List<Refusal> refusals() {
    return refusals;
  }

  FlowMemory memory() {
    return new FlowMemory(removed, renamed);
  }
}
