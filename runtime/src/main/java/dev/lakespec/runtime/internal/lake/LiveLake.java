package dev.lakespec.runtime.internal.lake;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.upkeep.Replay;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.internal.apply.Applier;
import dev.lakespec.runtime.internal.history.Hindsight;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.history.Restorer;
import dev.lakespec.runtime.internal.run.Auditor;
import dev.lakespec.runtime.internal.run.ContinuousRun;
import dev.lakespec.runtime.internal.run.ReplayRunner;
import dev.lakespec.runtime.internal.run.Request;
import dev.lakespec.runtime.internal.run.RunRecorder;
import dev.lakespec.runtime.internal.run.Runner;
import dev.lakespec.runtime.report.Changes;
import dev.lakespec.runtime.report.Pace;
import dev.lakespec.runtime.report.Results;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A compiled program, together with the running engine through which its lake is reached. */
public record LiveLake(Program program, Engine engine, History history, Progress progress) {
  /**
   * Fails if a restore was interrupted, and finishes a replay that was. Call this before anything
   * else that changes the lake.
   */
  public LiveLake settled() {
    engine.expectWrites();
    history.requireNoUnfinishedRestore();
    try {
      engine.replayer().ifPresent(any -> replays().finish());
    } catch (LakeFailure failure) {
      throw failure.in("an interrupted replay cannot be finished");
    }
    return this;
  }

  private ReplayRunner replays() {
    return new ReplayRunner(engine, program.address(), progress);
  }

  public Results replay(Set<EntityName> selected, boolean dryRun) {
    ReplayRunner runner = replays();
    Plan applied = (dryRun ? this : settled()).requireApplied();
    List<Replay> replays = program.replays(selected);
    Job job = program.job(Set.of()).with(program.records(applied, Set.of()));
    if (dryRun) {
      return runner.run(replays, job, applied, null);
    }
    History.Open open =
        history.beginReplay(applied, replays.stream().map(Replay::entity).collect(toSet()));
    Results results = runner.run(replays, job, applied, open.id());
    open.end(results);
    return results;
  }

  /** With a null {@code consent}, it only reports what it would do. */
  public Changes restore(Restorer.Request request, @Nullable Consent consent) {
    boolean isStuck = false;
    try {
      if (consent != null && engine.replayer().isPresent()) {
        replays().finish();
      }
    } catch (LakeFailure cannotBeFinished) {
      isStuck = true;
    }
    Changes changes = new Restorer(history, program, engine, progress, request).restore(consent);
    if (isStuck) {
      engine
          .replayer()
          .orElseThrow()
          .discardIfAmong(
              ReplayRunner.folderOf(program.address()),
              changes.objects().stream().map(Changes.Change::object).collect(toSet()));
    }
    return changes;
  }

  public Hindsight hindsight() {
    return new Hindsight(history, program, engine);
  }

  public Catalog catalog() {
    return engine.catalog().read(program.catalog(), program.address());
  }

  /** Plans the steps that bring the lake from its current state to the spec. */
  public Plan plan() {
    progress.starting("reading the lake", 0, 0);
    return program.planFrom(catalog(), engine);
  }

  public Applier applier() {
    return new Applier(engine, program, history, progress);
  }

  /**
   * Fails unless the lake matches the spec, because a load must never write to a table with another
   * definition. Returns the plan, which has no steps.
   */
  public Plan requireApplied() {
    Plan plan = plan();
    plan.requireNoRefusals();
    if (!plan.steps().isEmpty()) {
      throw new LakeFailure(
          "the lake is " + Display.count(plan.steps().size(), "step") + " behind the spec",
          "run `lakespec apply` first, or `lakespec up` for both");
    }
    return plan;
  }

  /**
   * Loads the selected entities.
   *
   * @param applied the last plan, which says which entities need a full refresh and what personal
   *     data each table has recorded
   */
  public Results run(Job job, Plan applied, Request request) {
    Runner runner = runner(job, applied, replacedBy(request, job));
    runner.requireRefreshable(request);
    History.Open open = history.beginRun(applied, request.selected());
    Results results = runner.run(request, open.id());
    open.end(results);
    return hindsight().explained(results, job);
  }

  /** The history has the whole of it as one run. */
  public Results runContinuously(Job job, Plan applied, Request request, Pace pace) {
    History.Open open = history.beginRun(applied, request.selected());
    Job recording = job.with(program.records(applied, replacedBy(request, job)));
    Results results =
        new ContinuousRun(engine, () -> runner(recording, applied), pace).run(request, open.id());
    open.end(results);
    return results;
  }

  private Set<EntityName> replacedBy(Request request, Job job) {
    return job.flows().stream()
        .filter(flow -> request.selected().contains(flow.entity()) && engine.whyNot(flow).isEmpty())
        .filter(
            flow ->
                flow.kind() == EntityKind.RECOMPUTED
                    || (request.fullRefresh() && flow.kind() == EntityKind.STREAMED))
        .map(Flow::entity)
        .collect(toSet());
  }

  /** Returns a runner. {@code replaced} are the entities whose rows the run will replace. */
  public Runner runner(Job job, Plan applied, Set<EntityName> replaced) {
    return runner(job.with(program.records(applied, replaced)), applied);
  }

  private Runner runner(Job job, Plan applied) {
    return new Runner(
        engine,
        job,
        applied.refresh(),
        (flow, files) ->
            applied.to().tables().stream()
                .filter(table -> table.name().equals(flow.mainObject()))
                .findFirst()
                .flatMap(table -> hindsight().wayBack(table, files)),
        progress);
  }

  /**
   * How the load rules differ from those of the last run, with the number of stored rows that each
   * new rule rejects.
   */
  public List<RuleChange> ruleChanges(Plan plan) {
    return program.ruleChangesFrom(RunRecorder.read(engine, program.runLog()).rules()).stream()
        .map(
            change ->
                program
                    .rejectedRowsQuery(change, plan)
                    .map(sql -> counted(change, sql))
                    .orElse(change))
        .toList();
  }

  private RuleChange counted(RuleChange change, String query) {
    progress.starting("checking the rows of " + change.object(), 0, 0);
    try {
      return change.violatedBy(engine.execute(query).values().get(0).get(0).asLong());
    } catch (LakeFailure failure) {
      return change.uncounted(failure.hiding(List.of()).getMessage());
    }
  }

  public Results audit(Set<EntityName> selected) {
    Job job = program.job(Set.of());
    return hindsight().explained(new Auditor(engine, progress).audit(job, selected), job);
  }
}
