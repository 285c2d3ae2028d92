package dev.lakespec.runner;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.output.StoredJob;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.run.Auditor;
import dev.lakespec.runtime.internal.run.OutcomeJson;
import dev.lakespec.runtime.internal.run.Results;
import dev.lakespec.runtime.internal.run.RunRecorder;
import dev.lakespec.runtime.internal.run.Runner;
import dev.lakespec.runtime.internal.spark.SessionLoader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/**
 * The main class of a JAR task or of {@code spark-submit}. It neither stops the session nor exits:
 * on Databricks both are the platform's.
 */
public final class Main {
  private static final String USAGE =
      "the arguments are STEP[,STEP...] generated/<env> [--full-refresh --allow=data-loss] [SELECTOR...], and a step is ddl, load or assertions";

  private Main() {}

  /** Fails the task, with no stack trace to read past. */
  static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failed(String message) {
      super(message, null, false, false);
    }
  }

  public static void main(String[] arguments) {
    run(List.of(arguments), () -> SparkSession.builder().getOrCreate(), System.out);
  }

  /** Prints the results of each step as JSON. */
  static void run(List<String> arguments, Supplier<SparkSession> session, PrintStream out) {
    try {
      List<String> steps =
          arguments.size() < 2 ? List.of("") : List.of(arguments.get(0).split(",", -1));
      if (!List.of("ddl", "load", "assertions").containsAll(steps)) {
        throw new LakeFailure("wrong usage", USAGE);
      }
      Path folder = Path.of(arguments.get(1)).toAbsolutePath().normalize();
      StoredJob stored = read(folder);
      Selection selection = Selection.of(arguments.subList(2, arguments.size()), stored.job());
      SparkSession spark = session.get();
      SessionLoader.SETTINGS.forEach(spark.conf()::set);
      SessionLoader loader =
          new SessionLoader(spark, folder.resolve("../..").normalize().toString());
      Definitions definitions = new Definitions(stored.definitions(), spark, loader);
      for (String step : steps) {
        switch (step) {
          case "ddl" -> definitions.createMissing(out::println);
          case "load" ->
              report(
                  new Runner(
                          loader,
                          withoutPipeline(stored.job()),
                          definitions.requireAsDefined(),
                          Progress.SILENT)
                      .run(selection.entities(), selection.fullRefresh()),
                  out);
          default ->
              report(
                  new RunRecorder(loader, stored.job())
                      .record(
                          new Auditor(loader, Progress.SILENT).afterLoad(stored.job()), Set.of()),
                  out);
        }
      }
    } catch (LakeFailure failure) {
      throw new Failed(describe(failure));
    }
  }

  /**
   * An assertion about a pipeline's tables must wait for its update, which comes after the load.
   */
  private static Job withoutPipeline(Job job) {
    boolean hasPipeline =
        job.flows().stream().anyMatch(flow -> flow.kind().isLoaded() && !flow.isRun());
    return hasPipeline
        ? new Job(job.flows(), List.of(), job.refreshes(), job.log(), job.records())
        : job;
  }

  private static StoredJob read(Path folder) {
    String hint = "name a folder generated/<env> as `lakespec compile` wrote it";
    JsonNode manifest = Json.read(text(folder.resolve("manifest.json"))).orElseGet(Json::object);
    JsonNode job = manifest.path("job");
    if (Math.max(manifest.path("format").asInt(), job.path("format").asInt()) > StoredJob.FORMAT) {
      throw new LakeFailure(
          "a newer Lakespec compiled " + folder, "use the runner of that version or a later one");
    }
    try {
      if (job.isMissingNode()) {
        throw new IllegalArgumentException("its manifest has no job");
      }
      return StoredJob.read(job, path -> text(folder.resolve(path)));
    } catch (IllegalArgumentException damaged) {
      throw new LakeFailure(folder + " is damaged: " + damaged.getMessage(), hint);
    }
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    }
  }

  private static void report(Results results, PrintStream out) {
    out.print(Json.write(OutcomeJson.of(results)));
    results.problems().stream()
        .filter(problem -> !problem.fatal())
        .forEach(problem -> out.println("warning: " + describe(problem.failure())));
    String errors =
        results.problems().stream()
            .filter(Results.Problem::fatal)
            .map(problem -> describe(problem.failure()))
            .collect(joining("\n"));
    if (!errors.isEmpty()) {
      throw new Failed(errors);
    }
  }

  private static String describe(LakeFailure failure) {
    return failure.getMessage()
        + failure.rows().values().stream()
            .map(row -> "\n  " + Json.line(Json.tree(row)))
            .collect(joining())
        + (failure.hint() == null ? "" : "\nhint: " + failure.hint());
  }
}
