package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.load.Records;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Loads entities in dependency order. A failure skips only what reads the failed entity. */
public final class Runner {
  private final Loader engine;
  private final Job job;
  private final WayBack wayBack;
  private final Progress progress;

  /**
   * For each table that needs a full refresh: why its stream cannot continue from its checkpoint.
   */
  private final Map<ObjectName, String> refreshReasons;

  /** For each entity that failed, or is downstream of a failure: the name of what failed. */
  private final Map<EntityName, String> failureCauses = new HashMap<>();

  /** For each entity that a fatally failed assertion names: that assertion, as messages name it. */
  private final Map<EntityName, String> failedAssertions = new HashMap<>();

  public Runner(
      Loader engine,
      Job job,
      Map<ObjectName, String> refreshReasons,
      WayBack wayBack,
      Progress progress) {
    this.wayBack = wayBack;
    this.engine = engine;
    this.job = job;
    this.refreshReasons = refreshReasons;
    this.progress = progress;
  }

  /** Loads the selected entities, as the run with this id. Call this only once on each instance. */
  public Results run(Request request, String id) {
    RunRecorder recorder = recorder(id);
    return recorder.record(pass(request, Round.ONLY), request.selected());
  }

  RunRecorder recorder(String id) {
    return new RunRecorder(engine, job, id);
  }

  /**
   * Fails if the request is for a full refresh that would need records which a topic no longer has.
   * Call this before anything is changed.
   */
  public void requireRefreshable(Request request) {
    for (Flow flow : job.flows()) {
      if (request.fullRefresh() && request.selected().contains(flow.entity())) {
        try {
          engine.sources().ifPresent(sources -> sources.requireRefreshable(flow));
        } catch (LakeFailure refused) {
          throw refused.in(
              "the full refresh of " + flow.entity() + " is refused, and nothing was changed");
        }
      }
    }
  }

  /** Loads the selected entities, and records nothing. Call this only once on each instance. */
  Results pass(Request request, Round round) {
    Set<EntityName> selected = request.selected();
    int total =
        (int)
            job.flows().stream()
                .filter(flow -> hasWork(flow) && selected.contains(flow.entity()))
                .count();
    Set<EntityName> loadedHere = new HashSet<>(selected);
    job.flows().stream()
        .filter(flow -> engine.whyNot(flow).isPresent())
        .map(Flow::entity)
        .forEach(loadedHere::remove);
    Schedule schedule = new Schedule(job, loadedHere);
    List<Outcome> outcomes = new ArrayList<>();
    List<Verdict> assertions = new ArrayList<>();
    while (!round.isStopped()) {
      schedule.dueAssertions().forEach(assertion -> assertions.add(check(assertion)));
      Flow flow = schedule.next().orElse(null);
      if (flow == null) {
        break;
      }
      Optional<String> cause =
          flow.inputs().stream()
              .map(input -> failureCauses.getOrDefault(input, failedAssertions.get(input)))
              .filter(Objects::nonNull)
              .findFirst();
      cause.ifPresent(failed -> failureCauses.put(flow.entity(), failed));
      if (flow.kind() == EntityKind.WRITTEN_BY_OTHERS && selected.contains(flow.entity())) {
        recordIncomingPersonalData(flow);
      }
      if (!hasWork(flow) || !selected.contains(flow.entity())) {
        continue;
      }
      if (round.waits(flow.entity())) {
        failureCauses.put(flow.entity(), flow.entity().toString());
        continue;
      }
      Optional<String> skipped =
          engine.whyNot(flow).or(() -> cause.map(failed -> failed + " failed"));
      if (skipped.isPresent()) {
        outcomes.add(
            Outcome.withoutRows(
                flow, Outcome.Status.SKIPPED, List.of("skipped, since " + skipped.get()), null));
        continue;
      }
      progress.starting(
          (flow.isRun() ? "loading " : "checking ") + flow.entity(), outcomes.size(), total);
      Outcome outcome =
          flow.isCheckedView()
              ? new Auditor(engine, progress).expectationsOf(flow)
              : flow.load() == null
                  ? copy(flow, round)
                  : load(
                      flow,
                      flow.load(),
                      request.fullRefresh() ? EntityLoad.Scope.ALL : EntityLoad.Scope.CHANGES,
                      request.mayLoseData().test(flow.mainObject()),
                      round);
      outcomes.add(outcome);
      if (outcome.status() == Outcome.Status.FAILED) {
        failureCauses.put(flow.entity(), flow.entity().toString());
      }
    }
    // Check keys last, because a foreign key may refer to an entity that is loaded later.
    outcomes.replaceAll(
        outcome ->
            outcome.status() == Outcome.Status.OK && round.mayHaveChanged(outcome.entity())
                ? Checks.withKeys(outcome, engine, false)
                : outcome);
    return new Results(List.copyOf(outcomes), List.copyOf(assertions), null);
  }

  private static boolean hasWork(Flow flow) {
    return flow.isRun() || flow.isCheckedView();
  }

  /** Recomputes one entity whole for an erasure, and checks no key or assertion. */
  public Outcome recompute(Flow flow) {
    return load(flow, requireNonNull(flow.load()), EntityLoad.Scope.ERASURE, false, Round.ONLY);
  }

  private Verdict check(AssertionQuery assertion) {
    if (assertion.entities().stream().anyMatch(failureCauses::containsKey)
        || (!assertion.query().files().isEmpty() && engine.sources().isEmpty())) {
      return Checks.verdict(assertion.name(), Verdict.State.SKIPPED);
    }
    progress.starting("checking " + assertion.name(), 0, 0);
    Verdict verdict = Checks.ofAssertion(assertion, engine, assertion.fails());
    if (verdict.fatal()) {
      assertion
          .entities()
          .forEach(
              entity ->
                  failedAssertions.putIfAbsent(entity, "the assertion `" + assertion.name() + "`"));
    }
    return verdict;
  }

  private Outcome copy(Flow flow, Round round) {
    FileCopy copy = requireNonNull(flow.copy());
    NoticeList notices = new NoticeList(flow, wayBack);
    try {
      int files = engine.sources().orElseThrow().copy(copy, notices);
      if (files > 0) {
        notices.note("copied " + Display.count(files, "file") + " from " + copy.source());
        round.wrote(Outcome.withoutRows(flow, Outcome.Status.OK, notices.notes(), null));
      }
      return Outcome.withoutRows(flow, Outcome.Status.OK, notices.notes(), null);
    } catch (LakeFailure failure) {
      return Outcome.withoutRows(flow, Outcome.Status.FAILED, notices.notes(), failure);
    }
  }

  private Outcome load(
      Flow flow, LoadScript script, EntityLoad.Scope scope, boolean mayLoseData, Round round) {
    boolean refreshes = scope == EntityLoad.Scope.ALL && flow.streams();
    String reason = refreshReasons.get(flow.mainObject());
    try {
      if (reason != null && !refreshes) {
        throw LakeFailure.needsRefresh(flow.entity(), reason);
      }
      recordIncomingPersonalData(flow);
      Outcome outcome =
          new EntityLoad(
                  flow,
                  script,
                  !refreshes
                      ? null
                      : flow.sink() != null
                          ? FullRefresh.OF_SINK
                          : requireNonNull(job.refreshes().get(flow.entity())),
                  mayLoseData,
                  new NoticeList(flow, wayBack))
              .on(engine, scope, round);
      // Update the record of personal data once all rows are replaced. A job without records does
      // not know what the new rows hold, so it leaves the record alone.
      if (outcome.failure() == null
          && (refreshes || flow.kind() == EntityKind.RECOMPUTED)
          && !job.records().equals(Records.NONE)) {
        flow.stored()
            .forEach(
                table ->
                    new PersonalRecords(engine).replace(table, job.records().personalIn(table)));
      }
      return outcome;
    } catch (LakeFailure failure) {
      return Outcome.withoutRows(flow, Outcome.Status.FAILED, List.of(), failure);
    }
  }

  private void recordIncomingPersonalData(Flow flow) {
    flow.stored()
        .forEach(table -> new PersonalRecords(engine).add(table, job.records().personalIn(table)));
  }
}
