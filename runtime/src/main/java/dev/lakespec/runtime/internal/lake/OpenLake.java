package dev.lakespec.runtime.internal.lake;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.flow.RunLog;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.plan.Rejections;
import dev.lakespec.compiler.internal.plan.RuleChange;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.run.Auditor;
import dev.lakespec.runtime.internal.run.Results;
import dev.lakespec.runtime.internal.run.RunRecorder;
import dev.lakespec.runtime.internal.run.Runner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One environment's lake, locked and with its engine running. */
public final class OpenLake implements AutoCloseable {
  private final List<LakeLock> locks;
  private final Engine engine;
  private final Progress progress;

  private final Placement placement;
  private final Path project;

  private OpenLake(
      List<LakeLock> locks, Engine engine, Path project, Placement placement, Progress progress) {
    this.project = project;
    this.placement = placement;
    this.locks = locks;
    this.engine = engine;
    this.progress = progress;
  }

  /** {@code purpose} is what another process is told that this one does. */
  public static OpenLake open(
      Path projectFolder,
      Placement placement,
      Engine.Starter starter,
      String purpose,
      Progress progress) {
    Environment environment = placement.environment();
    if (environment.isOnDatabricks() && environment.connection() == null) {
      throw new LakeFailure(
          "the environment `" + environment.name() + "` is on Databricks, and has no `connection`",
          "give it one, as in `connection = 'DATABRICKS_URL'`; or use `lakespec plan --from`, and "
              + startingJob(environment));
    }
    List<LakeLock> locks = new ArrayList<>();
    boolean opened = false;
    try {
      Path project = projectFolder.toRealPath();
      Path state = project.resolve(environment.stateFolder());
      locks.add(LakeLock.take(state, purpose));
      Files.writeString(state.resolveSibling(".gitignore"), "*\n");
      // Two projects or clones may share a root of their own choosing.
      String shared = Location.folder(Location.bound(placement.stateFolder(), project.toString()));
      if (environment.hasOwnSession() && environment.root() != null && shared.startsWith("/")) {
        locks.add(LakeLock.take(Path.of(shared), purpose));
      }
      progress.starting(environment.hasOwnSession() ? "starting Spark" : "connecting", 0, 0);
      OpenLake lake =
          new OpenLake(locks, starter.start(project, environment), project, placement, progress);
      opened = true;
      return lake;
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    } finally {
      if (!opened) {
        locks.forEach(LakeLock::close);
      }
    }
  }

  /** Fails for an environment whose loads are a pipeline's. */
  public static void requireRunnable(Environment environment) {
    if (environment.target() == Environment.Target.DLT) {
      throw new LakeFailure(
          "a DLT pipeline loads the environment `" + environment.name() + "`",
          startingJob(environment));
    }
  }

  private static String startingJob(Environment environment) {
    return "start its job with `databricks bundle deploy && databricks bundle run load`, in generated/"
        + environment.name()
        + "/";
  }

  public Engine engine() {
    return engine;
  }

  /** A location as a message shows it. */
  public String shown(String location) {
    return Location.shown(location, project.toString());
  }

  /** The steps from the lake as it is to the spec. */
  public Plan plan(Deployment deployment) {
    progress.starting("reading the lake", 0, 0);
    return deployment.planFrom(engine.read(deployment), engine);
  }

  public Applier applier() {
    return new Applier(engine, placement.folderList(), progress);
  }

  /** Fails unless the lake is as the spec says: a load must never meet a table of another shape. */
  public Plan requireApplied(Deployment deployment) {
    Plan plan = plan(deployment);
    Applier.requireNoRefusals(plan);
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
   * @param applied says which entities wait for a full refresh, and what the tables remember
   */
  public Results run(
      Deployment deployment, Job job, Plan applied, Set<EntityName> selected, boolean fullRefresh) {
    Set<EntityName> replaced =
        job.flows().stream()
            .filter(flow -> selected.contains(flow.entity()) && engine.whyNot(flow).isEmpty())
            .filter(
                flow ->
                    flow.kind() == Entity.Kind.RECOMPUTED
                        || (fullRefresh && flow.kind() == Entity.Kind.STREAMED))
            .map(Flow::entity)
            .collect(toSet());
    return runner(job.with(deployment.records(applied, replaced)), applied)
        .run(selected, fullRefresh);
  }

  /** {@code applied} says which entities wait for a full refresh. */
  public Runner runner(Job job, Plan applied) {
    return new Runner(engine, job, applied.refresh(), progress);
  }

  /** How the rules differ from those of the last run, with the stored rows that new ones reject. */
  public List<RuleChange> ruleChanges(Plan plan) {
    List<RuleChange> changes = new ArrayList<>();
    for (RuleChange change :
        RuleChange.between(RunRecorder.read(engine, RunLog.of(placement)).rules(), placement)) {
      changes.add(
          Rejections.query(change, plan, placement)
              .map(
                  sql -> {
                    progress.starting("checking the rows of " + change.object(), 0, 0);
                    try {
                      return change.violatedBy(engine.execute(sql).values().get(0).get(0).asLong());
                    } catch (LakeFailure failure) {
                      return change.uncounted(failure.hiding(List.of()).getMessage());
                    }
                  })
              .orElse(change));
    }
    return changes;
  }

  public Results audit(Deployment deployment, Set<EntityName> selected) {
    return new Auditor(engine, progress).audit(deployment.job(Set.of()), selected);
  }

  @Override
  public void close() {
    try {
      engine.close();
    } finally {
      locks.forEach(LakeLock::close);
    }
  }
}
