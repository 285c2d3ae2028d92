package dev.lakespec.runtime.job;

import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Scripts;
import dev.lakespec.program.stored.StoredJob;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.Lease;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.stream.SessionLoader;
import dev.lakespec.runtime.internal.run.Auditor;
import dev.lakespec.runtime.internal.run.ContinuousRun;
import dev.lakespec.runtime.internal.run.Request;
import dev.lakespec.runtime.internal.run.RunRecorder;
import dev.lakespec.runtime.internal.run.Runner;
import dev.lakespec.runtime.internal.run.WayBack;
import dev.lakespec.runtime.report.Pace;
import dev.lakespec.runtime.report.Results;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The runner's tasks , on the Spark session of a JAR task or of {@code spark-submit}. */
public final class JobTasks implements AutoCloseable {
  private final Job job;
  private final SessionLoader loader;
  private final Definitions definitions;
  private final SparkStatements spark;
  private final @Nullable Lease lease;

  /** Takes the lake's lease, if it has one. {@code log} is told about any wait for it. */
  public JobTasks(
      StoredJob stored, SparkSession session, String projectFolder, Consumer<String> log) {
    SessionLoader.SETTINGS.forEach(session.conf()::set);
    this.job = stored.job();
    boolean readersOnly = stored.storage().readersOnly();
    // On Databricks the project's files lie in the workspace, and a path with no scheme would mean
    // DBFS.
    this.spark =
        new SparkStatements(
            session, readersOnly ? "file:" + projectFolder : projectFolder, readersOnly);
    this.loader = new SessionLoader(spark);
    this.definitions = new Definitions(stored.definitions(), session, loader);
    String folder = stored.storage().lease();
    this.lease =
        folder == null
            ? null
            : Lease.take(
                spark, folder, "the runner", (activity, done, total) -> log.accept(activity));
  }

  /** Runs the statements of a generated file, such as that of {@code maintain}. */
  public void execute(String script) {
    Scripts.split(script).forEach(loader::execute);
  }

  /**
   * Fails early, and with the reason, if the cluster cannot open a folder that Spark's readers and
   * writers cannot stand in for.
   */
  private void requireOwnFolders(Set<EntityName> selected) {
    job.flows().stream()
        .filter(flow -> selected.contains(flow.entity()))
        .flatMap(
            flow ->
                flow.copy() != null
                    ? Stream.of(flow.copy().from(), flow.copy().to(), flow.copy().list())
                    : Stream.ofNullable(flow.load())
                        .flatMap(load -> Stream.ofNullable(load.checkpoint())))
        .filter(location -> !spark.opensDirectly(location) && Location.isAbsolute(location))
        .forEach(
            location -> {
              try {
                SparkErrors.guard(() -> new Folders(spark).exists(spark.qualified(location)));
              } catch (LakeFailure refused) {
                throw new LakeFailure(
                    "the cluster cannot open " + location + ": " + refused.getMessage(),
                    "under Unity Catalog, the environment's `state` and the paths of COPY FROM must be volumes, unless the cluster has credentials of its own");
              }
            });
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.close();
    }
  }

  /** Creates the objects that are missing. {@code log} receives a line about each of them. */
  public void define(Consumer<String> log) {
    definitions.createMissing(log);
  }

  /** {@code mayLoseData} lets a snapshot delete more than half of the keys. */
  public Results load(Set<EntityName> selected, boolean fullRefresh, boolean mayLoseData) {
    requireOwnFolders(selected);
    Runner runner = runner(definitions.requireAsDefined());
    Request request = new Request(selected, fullRefresh, table -> mayLoseData);
    runner.requireRefreshable(request);
    return runner.run(request, RunLog.newId());
  }

  public void loadContinuously(Set<EntityName> selected, boolean mayLoseData, Pace pace) {
    requireOwnFolders(selected);
    Map<ObjectName, String> refreshReasons = definitions.requireAsDefined();
    new ContinuousRun(loader, () -> runner(refreshReasons), pace)
        .run(new Request(selected, false, table -> mayLoseData), RunLog.newId());
  }

  private Runner runner(Map<ObjectName, String> refreshReasons) {
    return new Runner(
        loader, withoutChecksIfPipeline(job), refreshReasons, WayBack.NONE, Progress.SILENT);
  }

  /** Checks the keys and the assertions, and records the results. */
  public Results check() {
    return new RunRecorder(loader, job, RunLog.newId())
        .record(new Auditor(loader, Progress.SILENT).afterLoad(job), Set.of());
  }

  /**
   * Removes the assertions and the views from a job that has a DLT pipeline. Their checks must wait
   * for the pipeline's update, which runs after the {@code load} task.
   */
  private static Job withoutChecksIfPipeline(Job job) {
    boolean hasPipeline =
        job.flows().stream().anyMatch(flow -> flow.kind().isLoaded() && !flow.isRun());
    return hasPipeline
        ? new Job(
            job.flows().stream().filter(flow -> !flow.isCheckedView()).toList(),
            List.of(),
            job.refreshes(),
            job.log(),
            job.records())
        : job;
  }
}
