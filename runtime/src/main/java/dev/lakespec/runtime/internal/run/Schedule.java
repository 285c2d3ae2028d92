package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The order of a run. An assertion is checked as soon as all that it names is loaded, and what an
 * assertion could stop waits for it, unless the assertion itself needs that entity first.
 */
final class Schedule {
  private final Map<EntityName, Flow> waiting = new LinkedHashMap<>();

  /** The assertions that are still to be checked, each with all that must be loaded before it. */
  private final Map<AssertionQuery, Set<EntityName>> open = new LinkedHashMap<>();

  /** {@code selected} are the entities that will be loaded. */
  Schedule(Job job, Set<EntityName> selected) {
    job.flows().forEach(flow -> waiting.put(flow.entity(), flow));
    Dependencies graph = job.dependencies();
    // What reads a selected entity and is not selected itself lags behind, through no fault of the
    // data.
    Set<EntityName> behind = graph.withDownstream(selected);
    behind.removeIf(
        entity ->
            selected.contains(entity)
                || !waiting.containsKey(entity)
                || !requireNonNull(waiting.get(entity)).isRun());
    for (AssertionQuery assertion : job.assertions()) {
      Set<EntityName> needed = graph.withUpstream(assertion.entities());
      boolean guardsSelected =
          assertion.fails()
              && !Collections.disjoint(graph.withDownstream(assertion.entities()), selected);
      if ((assertion.isAbout(selected) || guardsSelected) && Collections.disjoint(needed, behind)) {
        open.put(assertion, needed);
      }
    }
  }

  /** Takes the assertions that can be checked now. */
  List<AssertionQuery> dueAssertions() {
    List<AssertionQuery> due =
        open.keySet().stream()
            .filter(assertion -> assertion.entities().stream().noneMatch(waiting::containsKey))
            .toList();
    due.forEach(open::remove);
    return due;
  }

  /** Takes the next flow, whether it is selected or not. */
  Optional<Flow> next() {
    Optional<Flow> next =
        waiting.values().stream()
            .filter(flow -> flow.inputs().stream().noneMatch(waiting::containsKey) && !isHeld(flow))
            .findFirst()
            // Two assertions may each hold up what the other needs.
            .or(
                () ->
                    waiting.values().stream()
                        .filter(
                            flow ->
                                open.values().stream()
                                    .anyMatch(needed -> needed.contains(flow.entity())))
                        .findFirst());
    next.ifPresent(flow -> waiting.remove(flow.entity()));
    return next;
  }

  private boolean isHeld(Flow flow) {
    return open.entrySet().stream()
        .anyMatch(
            each ->
                each.getKey().fails()
                    && !each.getValue().contains(flow.entity())
                    && !Collections.disjoint(each.getKey().entities(), flow.inputs()));
  }
}
