package dev.lakespec.runtime.internal.run;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.FullRefresh;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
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
  private final Deployment deployment;
  private final Progress progress;

  /** Why each of these entities cannot go on from its checkpoint. */
  private final Map<EntityName, String> stale = new HashMap<>();

  public Runner(
      Engine engine, Deployment deployment, Map<ObjectName, String> refresh, Progress progress) {
    this.engine = engine;
    this.deployment = deployment;
    this.progress = progress;
    refresh.forEach(
        (table, reason) -> stale.put(deployment.placement().entityNameOf(table), reason));
  }

  /** Fails unless every streamed entity among {@code selected} may lose its rows. */
  public static void requireRefreshable(
      Deployment deployment, Set<EntityName> selected, Consent consent) {
    List<Consent.Need> needs = new ArrayList<>();
    for (Entity entity : deployment.placement().model().entities().values()) {
      if (entity.kind() == Entity.Kind.STREAMED && selected.contains(entity.name())) {
        if ("false"
            .equalsIgnoreCase(entity.storage().propertyValues().get(FullRefresh.RESET_ALLOWED))) {
          throw new LakeFailure(
              entity.name()
                  + " refuses a full refresh: its `"
                  + FullRefresh.RESET_ALLOWED
                  + "` is false",
              "select only the other entities, or remove that property");
        }
        needs.add(
            new Consent.Need(Consent.DATA_LOSS, deployment.placement().nameOf(entity.name())));
      }
    }
    consent
        .lacking(needs)
        .ifPresent(
            flag -> {
              throw new LakeFailure(
                  "a full refresh discards the rows of streamed entities, and keeps only what their sources still have; nothing was changed",
                  "if that is what you want, add " + flag);
            });
  }

  public List<Outcome> run(Set<EntityName> selected, boolean fullRefresh) {
    int total =
        (int)
            deployment.flows().stream()
                .filter(flow -> flow.load() != null && selected.contains(flow.entity()))
                .count();
    List<Outcome> outcomes = new ArrayList<>();
    // From each entity that has no fresh rows to the one whose failure is the cause.
    Map<EntityName, EntityName> spoiled = new HashMap<>();
    for (Flow flow : deployment.flows()) {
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
      Outcome outcome = load(flow, flow.load(), fullRefresh);
      outcomes.add(outcome);
      if (outcome.status() == Outcome.Status.FAILED) {
        spoiled.put(flow.entity(), flow.entity());
      }
    }
    return List.copyOf(outcomes);
  }

  private Outcome load(Flow flow, LoadScript script, boolean fullRefresh) {
    if (fullRefresh && flow.kind() == Entity.Kind.STREAMED) {
      return new EntityLoad(flow, script, deployment.fullRefreshOf(flow.entity())).on(engine);
    }
    String reason = stale.get(flow.entity());
    return reason == null
        ? new EntityLoad(flow, script, null).on(engine)
        : Outcome.withoutRows(
            flow,
            Outcome.Status.FAILED,
            List.of(),
            LakeFailure.needsRefresh(flow.entity(), reason));
  }
}
