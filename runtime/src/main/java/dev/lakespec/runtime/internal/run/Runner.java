package dev.lakespec.runtime.internal.run;

import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Loads entities in dependency order. A failure skips only what reads the failed entity. */
public final class Runner {
  private final Engine engine;
  private final Progress progress;

  public Runner(Engine engine, Progress progress) {
    this.engine = engine;
    this.progress = progress;
  }

  public List<Outcome> run(List<Flow> all, Set<EntityName> selected) {
    int total =
        (int)
            all.stream()
                .filter(flow -> flow.load() != null && selected.contains(flow.entity()))
                .count();
    List<Outcome> outcomes = new ArrayList<>();
    // From each entity that has no fresh rows to the one whose failure is the cause.
    Map<EntityName, EntityName> spoiled = new HashMap<>();
    for (Flow flow : all) {
      Optional<EntityName> cause =
          flow.inputs().stream().map(spoiled::get).filter(Objects::nonNull).findFirst();
      cause.ifPresent(failed -> spoiled.put(flow.entity(), failed));
      if (flow.load() == null || !selected.contains(flow.entity())) {
        continue;
      }
      if (cause.isPresent()) {
        outcomes.add(
            Outcome.withoutRows(
                flow,
                Outcome.Status.SKIPPED,
                List.of("skipped, since " + cause.get() + " failed"),
                null));
        continue;
      }
      progress.starting("loading " + flow.entity(), outcomes.size(), total);
      Outcome outcome = new EntityLoad(flow, flow.load()).on(engine);
      outcomes.add(outcome);
      if (outcome.status() == Outcome.Status.FAILED) {
        spoiled.put(flow.entity(), flow.entity());
      }
    }
    return List.copyOf(outcomes);
  }
}
