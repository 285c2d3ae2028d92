package dev.lakespec.runtime;

import dev.lakespec.compiler.internal.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.project.ProjectFiles;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.lake.Engines;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.run.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One environment of a project, open on its engine. It holds the lake's lock until it is closed.
 * The JVM needs Spark's {@code --add-opens} flags, and may have no other Spark session.
 */
public final class Lake implements AutoCloseable {
  private final Deployment deployment;
  private final OpenLake lake;

  private Lake(Deployment deployment, OpenLake lake) {
    this.deployment = deployment;
    this.lake = lake;
  }

  /** A problem in the spec, the data or the lake. */
  public static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    private Failure(String message, @Nullable LakeFailure cause) {
      super(message, cause);
    }

    private static Failure of(LakeFailure cause) {
      return new Failure(
          cause.getMessage() + (cause.hint() == null ? "" : "\nhint: " + cause.hint()), cause);
    }
  }

  /**
   * Checks the project's specs, and opens the lake of one of its environments.
   *
   * @param projectFolder the folder of the specs
   * @param environment its name, such as {@code local}
   * @return the lake, which the caller closes
   * @throws IOException if the folder or a spec cannot be read
   * @throws Failure if a spec has errors, another process holds the lake, or the engine does not
   *     start
   */
  public static Lake open(Path projectFolder, String environment) throws IOException, Failure {
    return open(projectFolder, environment, Engines::start);
  }

  static Lake open(Path projectFolder, String environment, Engine.Starter starter)
      throws IOException, Failure {
    Project project =
        Project.check(ProjectFiles.read(projectFolder), names -> List.of(Name.key(environment)));
    if (project.hasErrors()) {
      throw new Failure(new DiagnosticPrinter(false).print(project.diagnostics()), null);
    }
    Deployment deployment =
        project
            .deployment(Name.key(environment))
            .orElseThrow(() -> new Failure("there is no environment `" + environment + "`", null));
    return new Lake(
        deployment,
        call(
            () ->
                OpenLake.open(
                    projectFolder,
                    deployment.placement(),
                    starter,
                    "a Java program",
                    Progress.SILENT)));
  }

  /**
   * Makes the lake's tables and views what the spec says.
   *
   * @param allow consent, as {@code --allow} takes it, such as {@code rewrite:raw.*} or {@code
   *     rewrite,data-loss}
   * @return the number of steps that it took
   * @throws Failure if the plan is refused or lacks consent, in which case nothing is changed, or a
   *     step fails
   */
  public int apply(String... allow) throws Failure {
    return call(
        () -> {
          Plan plan = lake.plan(deployment);
          lake.applier().apply(plan, new Consent(List.of(allow), deployment.placement()));
          return plan.steps().size();
        });
  }

  /**
   * Loads every entity that it can.
   *
   * @return the rows written to each, by its name
   * @throws Failure for the first entity or assertion that failed, after the others have been
   *     loaded
   */
  public Map<String, Long> run() throws Failure {
    return call(
        () -> {
          OpenLake.requireRunnable(deployment.environment());

          Map<String, Long> rows = new LinkedHashMap<>();
          Results results =
              lake.run(
                  deployment,
                  deployment.job(Set.of()),
                  lake.requireApplied(deployment),
                  deployment.placement().model().entities().keySet(),
                  false);
          for (Results.Problem problem : results.problems()) {
            if (problem.fatal()) {
              throw problem.failure();
            }
          }
          results
              .entities()
              .forEach(outcome -> rows.put(outcome.flow().entity().toString(), outcome.rows()));
          return rows;
        });
  }

  private static <T> T call(Supplier<T> work) throws Failure {
    try {
      return work.get();
    } catch (LakeFailure failure) {
      throw Failure.of(failure);
    }
  }

  /** Stops the engine, and frees the lock. */
  @Override
  public void close() {
    lake.close();
  }
}
