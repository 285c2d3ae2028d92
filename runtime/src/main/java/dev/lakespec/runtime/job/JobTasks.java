package dev.lakespec.runtime.job;

import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.stored.StoredJob;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.internal.engine.spark.stream.SessionLoader;
import dev.lakespec.runtime.internal.run.Auditor;
import dev.lakespec.runtime.internal.run.RunRecorder;
import dev.lakespec.runtime.internal.run.Runner;
import dev.lakespec.runtime.report.Results;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;

/**
 * The runner's tasks ({@code ddl}, {@code load} and {@code assertions}), on the Spark session of a
 * JAR task or of {@code spark-submit}.
 */
public final class JobTasks {
  private final Job job;
  private final SessionLoader loader;
  private final Definitions definitions;

  public JobTasks(StoredJob stored, SparkSession session, String projectFolder) {
    SessionLoader.SETTINGS.forEach(session.conf()::set);
    this.job = stored.job();
    this.loader = new SessionLoader(session, projectFolder);
    this.definitions = new Definitions(stored.definitions(), session, loader);
  }

  /** Creates the objects that are missing. {@code log} receives a line about each of them. */
  public void define(Consumer<String> log) {
    definitions.createMissing(log);
  }

  public Results load(Set<EntityName> selected, boolean fullRefresh) {
    return new Runner(
            loader,
            withoutAssertionsIfPipeline(job),
            definitions.requireAsDefined(),
            Progress.SILENT)
        .run(selected, fullRefresh);
  }

  /** Checks the keys and the assertions, and records the results. */
  public Results check() {
    return new RunRecorder(loader, job)
        .record(new Auditor(loader, Progress.SILENT).afterLoad(job), Set.of());
  }

  /**
   * Removes the assertions from a job that has a DLT pipeline. They must wait for the pipeline's
   * update, which runs after the {@code load} task.
   */
  private static Job withoutAssertionsIfPipeline(Job job) {
    boolean hasPipeline =
        job.flows().stream().anyMatch(flow -> flow.kind().isLoaded() && !flow.isRun());
    return hasPipeline
        ? new Job(job.flows(), List.of(), job.refreshes(), job.log(), job.records())
        : job;
  }
}
