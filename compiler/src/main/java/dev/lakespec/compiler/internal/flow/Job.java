package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.internal.model.Dependencies;
import dev.lakespec.compiler.internal.model.EntityName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a run needs. It holds no part of the model, so that it can be read back from the
 * generated files.
 *
 * @param flows each after those that it reads
 * @param refreshes those that are at hand, by entity
 */
public record Job(
    List<Flow> flows,
    List<AssertionQuery> assertions,
    Map<EntityName, FullRefresh> refreshes,
    RunLog log,
    Records records) {
  /** A manifest may have no records. */
  public Job {
    records = requireNonNullElse(records, Records.NONE);
  }

  public Job with(Records newRecords) {
    return new Job(flows, assertions, refreshes, log, newRecords);
  }

  public Dependencies dependencies() {
    Map<EntityName, List<EntityName>> inputs = new LinkedHashMap<>();
    // A file set that others fill has no flow.
    flows.forEach(flow -> flow.inputs().forEach(input -> inputs.putIfAbsent(input, List.of())));
    assertions.forEach(
        assertion -> assertion.entities().forEach(named -> inputs.putIfAbsent(named, List.of())));
    for (Flow flow : flows) {
      inputs.remove(flow.entity());
      inputs.put(flow.entity(), flow.inputs());
    }
    return new Dependencies(inputs);
  }
}
