package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.flow.AssertionQuery;
import dev.lakespec.compiler.internal.flow.FileCopy;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.FullRefresh;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.compiler.internal.flow.RunLog;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Loads entities in dependency order. A failure skips only what reads the failed entity. */
public final class Runner {
  private final Engine engine;
  private final Deployment deployment;
  private final Progress progress;

  /** Why each of these entities cannot go on from its checkpoint. */
  private final Map<EntityName, String> stale = new HashMap<>();

  /** For each entity that has no fresh rows: what failed. */
  private final Map<EntityName, String> spoiled = new HashMap<>();

  /** For each entity that a failed assertion names: that assertion. */
  private final Map<EntityName, String> distrusted = new HashMap<>();

  public Runner(
      Engine engine, Deployment deployment, Map<ObjectName, String> refresh, Progress progress) {
    this.engine = engine;
    this.deployment = deployment;
    this.progress = progress;
    refresh.forEach((table, reason) -> stale.put(deployment.placement().ownerOf(table), reason));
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

  /** A runner runs once. */
  public Results run(Set<EntityName> selected, boolean fullRefresh) {
    Instant start = Instant.now();
    int total =
        (int)
            deployment.flows().stream()
                .filter(flow -> flow.isRun() && selected.contains(flow.entity()))
                .count();
    Schedule schedule = new Schedule(deployment, selected);
    List<Outcome> outcomes = new ArrayList<>();
    List<Verdict> assertions = new ArrayList<>();
    while (true) {
      schedule.dueAssertions().forEach(assertion -> assertions.add(check(assertion)));
      Flow flow = schedule.next().orElse(null);
      if (flow == null) {
        break;
      }
      Optional<String> cause =
          flow.inputs().stream()
              .map(input -> spoiled.getOrDefault(input, distrusted.get(input)))
              .filter(Objects::nonNull)
              .findFirst();
      cause.ifPresent(failed -> spoiled.put(flow.entity(), failed));
      if (!flow.isRun() || !selected.contains(flow.entity())) {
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
      Outcome outcome = flow.load() == null ? copy(flow) : load(flow, flow.load(), fullRefresh);
      outcomes.add(outcome);
      if (outcome.status() == Outcome.Status.FAILED) {
        spoiled.put(flow.entity(), flow.entity().toString());
      }
    }
    // Last, since a foreign key may refer to an entity that is loaded later.
    outcomes.replaceAll(
        outcome ->
            outcome.status() == Outcome.Status.OK ? outcome.withKeys(engine, false) : outcome);
    return logged(new Results(List.copyOf(outcomes), List.copyOf(assertions), null), start);
  }

  private Verdict check(AssertionQuery assertion) {
    if (assertion.entities().stream().anyMatch(spoiled::containsKey)) {
      return Verdict.of(assertion.name(), Verdict.State.SKIPPED);
    }
    progress.starting("checking " + assertion.name(), 0, 0);
    Verdict verdict = Verdict.ofAssertion(assertion, engine, assertion.fails());
    if (verdict.fatal()) {
      assertion
          .entities()
          .forEach(
              entity -> distrusted.putIfAbsent(entity, "the assertion `" + assertion.name() + "`"));
    }
    return verdict;
  }

  private Results logged(Results results, Instant start) {
    RunLog log = new RunLog(deployment.placement());
    List<RunLog.Entry> entries = results.entries();
    try {
      if (!entries.isEmpty()) {
        log.create().forEach(engine::execute);
        engine.execute(log.append(UUID.randomUUID().toString(), start, entries));
      }
      return results;
    } catch (LakeFailure failure) {
      return new Results(
          results.entities(),
          results.assertions(),
          failure.in("the counts of this run are not in " + log.table()));
    }
  }

  private Outcome copy(Flow flow) {
    FileCopy copy = requireNonNull(flow.copy());
    List<String> notes = new ArrayList<>();
    try {
      int files = engine.copy(copy, notes::add);
      if (files > 0) {
        notes.add("copied " + Display.count(files, "file") + " from " + copy.source());
      }
      return Outcome.withoutRows(flow, Outcome.Status.OK, notes, null);
    } catch (LakeFailure failure) {
      return Outcome.withoutRows(flow, Outcome.Status.FAILED, notes, failure);
    }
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
