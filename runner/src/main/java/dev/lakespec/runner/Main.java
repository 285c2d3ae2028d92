package dev.lakespec.runner;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.stored.JobReader;
import dev.lakespec.program.stored.StoredJob;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Stop;
import dev.lakespec.runtime.job.JobTasks;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.OutcomeJson;
import dev.lakespec.runtime.report.Pace;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.RunListener;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/**
 * The main class of a JAR task or of {@code spark-submit}. It neither stops the Spark session nor
 * exits the JVM, because on Databricks the platform owns both.
 */
public final class Main {
  private static final String USAGE =
      "the arguments are TASK[,TASK...] generated/<env> [--full-refresh] [--allow=data-loss] [--continuous [--every=30s]] [SELECTOR...], and a task is ddl, load, assertions or maintain";

  private Main() {}

  /** Fails the job with a message only. It has no stack trace, which would bury the message. */
  static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failed(String message) {
      super(message, null, false, false);
    }
  }

  public static void main(String[] arguments) {
    run(List.of(arguments), () -> SparkSession.builder().getOrCreate(), System.out);
  }

  /**
   * Runs the tasks that the first argument names, and prints the results of {@code load} and {@code
   * assertions} as JSON.
   */
  static void run(List<String> arguments, Supplier<SparkSession> session, PrintStream out) {
    try {
      List<String> tasks =
          arguments.size() < 2 ? List.of("") : List.of(arguments.get(0).split(",", -1));
      if (!List.of("ddl", "load", "assertions", "maintain").containsAll(tasks)) {
        throw new LakeFailure("wrong usage", USAGE);
      }
      Path folder = Path.of(arguments.get(1)).toAbsolutePath().normalize();
      StoredJob stored = JobReader.read(folder.toString(), path -> text(folder.resolve(path)));
      Selection selection = Selection.of(arguments.subList(2, arguments.size()), stored.job());
      if (tasks.contains("maintain") && !Files.exists(folder.resolve(GeneratedFile.MAINTAIN))) {
        throw new LakeFailure(
            folder + " has no " + GeneratedFile.MAINTAIN,
            "only an environment on Databricks has that file; elsewhere, use `lakespec maintain`");
      }
      try (JobTasks job =
          new JobTasks(
              stored,
              session.get(),
              folder.resolve("../..").normalize().toString(),
              out::println)) {
        for (String task : tasks) {
          switch (task) {
            case "ddl" -> job.define(out::println);
            case "load" -> load(job, selection, out);
            case "maintain" -> job.execute(text(folder.resolve(GeneratedFile.MAINTAIN)));
            default -> report(job.check(), out);
          }
        }
      }
    } catch (LakeFailure failure) {
      throw new Failed(describe(failure));
    }
  }

  private static void load(JobTasks job, Selection selection, PrintStream out) {
    if (selection.every() == null) {
      report(job.load(selection.entities(), selection.fullRefresh(), selection.mayLoseData()), out);
      return;
    }
    try (Stop stop = Stop.onSignals(() -> out.println("stopping after this batch"))) {
      job.loadContinuously(
          selection.entities(),
          selection.mayLoseData(),
          new Pace(selection.every(), stop, new Log(out)));
    }
  }

  private record Log(PrintStream out) implements RunListener {
    @Override
    public void wrote(Outcome batch) {
      out.println(Json.line(OutcomeJson.ofBatch(batch, Instant.now())));
    }

    @Override
    public void note(String text) {
      out.println("note: " + text);
    }

    @Override
    public void problem(Results.Problem problem) {
      out.println((problem.fatal() ? "error: " : "warning: ") + describe(problem.failure()));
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
