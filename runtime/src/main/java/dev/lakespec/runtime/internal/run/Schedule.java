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
 * Decides the order of a run. An assertion is checked as soon as all the entities that it names are
 * loaded. If the assertion can fail the run, the readers of those entities wait for the check,
 * except for those that must be loaded before the assertion can be checked.
 */
final class Schedule {
  private final Map<EntityName, Flow> waiting = new LinkedHashMap<>();

  /**
   * The assertions that are still to be checked, each with the entities that must be loaded first.
   */
  private final Map<AssertionQuery, Set<EntityName>> pendingAssertions = new LinkedHashMap<>();

  /** {@code selected} are the entities that will be loaded. */
  Schedule(Job job, Set<EntityName> selected) {
    job.flows().forEach(flow -> waiting.put(flow.entity(), flow));
    Dependencies graph = job.dependencies();
    // An unselected entity downstream of a selected one will be out of date. An assertion that
    // depends on it could fail although the data is right, and so is not checked.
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
        pendingAssertions.put(assertion, needed);
      }
    }
  }

  /** Removes and returns the assertions that are ready to be checked. */
  List<AssertionQuery> dueAssertions() {
    List<AssertionQuery> due =
        pendingAssertions.keySet().stream()
            .filter(assertion -> assertion.entities().stream().noneMatch(waiting::containsKey))
            .toList();
    due.forEach(pendingAssertions::remove);
    return due;
  }

  /** Removes and returns the next flow, whether or not it is selected. */
  Optional<Flow> next() {
    Optional<Flow> next =
        waiting.values().stream()
            .filter(
                flow ->
                    flow.inputs().stream().noneMatch(waiting::containsKey)
                        && !waitsForAssertion(flow))
            .findFirst()
            // Break a deadlock: two assertions may each hold back an entity that the other needs.
            .or(
                () ->
                    waiting.values().stream()
                        .filter(
                            flow ->
                                pendingAssertions.values().stream()
                                    .anyMatch(needed -> needed.contains(flow.entity())))
                        .findFirst());
    next.ifPresent(flow -> waiting.remove(flow.entity()));
    return next;
  }

  private boolean waitsForAssertion(Flow flow) {
    return pendingAssertions.entrySet().stream()
        .anyMatch(
            each ->
                each.getKey().fails()
                    && !each.getValue().contains(flow.entity())
                    && !Collections.disjoint(each.getKey().entities(), flow.inputs()));
  }
}
