package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a run needs. It holds no part of the model, so that it can be read back from the
 * generated files.
 *
 * @param flows in dependency order: each flow comes after the flows of the entities that it reads
 * @param refreshes the full refreshes that this job can run, by entity
 */
@Unstable
public record Job(
    List<Flow> flows,
    List<AssertionQuery> assertions,
    Map<EntityName, FullRefresh> refreshes,
    RunLog log,
    Records records) {
  /** The deepest nesting that the compiler accepts in a query. */
  public static final int DEEPEST_NESTING = 200;

  public Job with(Records newRecords) {
    return new Job(flows, assertions, refreshes, log, newRecords);
  }

  public Dependencies dependencies() {
    Map<EntityName, List<EntityName>> inputs = new LinkedHashMap<>();
    // A file set that other programs fill has no flow, so it is known only as an input.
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
