package dev.lakespec.runtime.internal.lake;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.internal.apply.Applier;
import dev.lakespec.runtime.internal.run.Auditor;
import dev.lakespec.runtime.internal.run.Request;
import dev.lakespec.runtime.internal.run.RunRecorder;
import dev.lakespec.runtime.internal.run.Runner;
import dev.lakespec.runtime.report.Results;
import java.util.List;
import java.util.Set;

/** A compiled program, together with the running engine through which its lake is reached. */
public record LiveLake(Program program, Engine engine, Progress progress) {
  public Catalog catalog() {
    return engine.catalog().read(program.catalog(), program.address());
  }

  /** Plans the steps that bring the lake from its current state to the spec. */
  public Plan plan() {
    progress.starting("reading the lake", 0, 0);
    return program.planFrom(catalog(), engine);
  }

  public Applier applier() {
    return new Applier(engine, program, progress);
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
    Set<EntityName> replaced =
        job.flows().stream()
            .filter(
                flow -> request.selected().contains(flow.entity()) && engine.whyNot(flow).isEmpty())
            .filter(
                flow ->
                    flow.kind() == EntityKind.RECOMPUTED
                        || (request.fullRefresh() && flow.kind() == EntityKind.STREAMED))
            .map(Flow::entity)
            .collect(toSet());
    return runner(job, applied, replaced).run(request);
  }

  /** Returns a runner. {@code replaced} are the entities whose rows the run will replace. */
  public Runner runner(Job job, Plan applied, Set<EntityName> replaced) {
    return new Runner(
        engine, job.with(program.records(applied, replaced)), applied.refresh(), progress);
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
    return new Auditor(engine, progress).audit(program.job(Set.of()), selected);
  }
}
