package dev.lakespec.cli;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.cli.terminal.BatchLines;
import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.engine.Stop;
import dev.lakespec.runtime.report.Pace;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lakespec run}. */
@Command(
    name = "run",
    description = "Load entities, in dependency order.",
    footer = {
      "  lakespec run",
      "  lakespec run +gold.daily_sales",
      "  lakespec run --continuous --every 10s",
      "  lakespec run silver.orders+ --full-refresh --allow data-loss"
    })
final class RunCommand extends OutcomeCommand {
  static final String NOTHING_TO_LOAD = "No entity with a query to load.";

  @Mixin AllowOption allow;

  @Option(
      names = "--full-refresh",
      description = "Load streamed entities again from the start. Needs --allow data-loss.")
  boolean fullRefresh;

  @Option(
      names = "--continuous",
      description = "Keep loading what is new, until Ctrl-C or SIGTERM.")
  boolean continuous;

  @Option(
      names = "--every",
      paramLabel = "TIME",
      description = "With --continuous, how often to look for what is new. Default: 30s.")
  @Nullable String every;

  @Override
  int execute() throws IOException, Lake.Failure {
    if (continuous ? fullRefresh : every != null) {
      throw wrongUsage(
          continuous
              ? "--continuous cannot go with --full-refresh; refresh first"
              : "--every needs --continuous");
    }
    return continuous ? runContinuously() : runOnce();
  }

  private int runContinuously() throws IOException, Lake.Failure {
    Duration interval;
    try {
      interval = Pace.intervalOf(every);
    } catch (LakeFailure wrong) {
      throw wrongUsage(wrong.getMessage() + "; " + wrong.hint());
    }
    Deployment deployment = deployment();
    String[] grants = allow.grants(this);
    Terminal terminal = terminal();
    try (Stop stop =
            Stop.onSignals(
                () ->
                    terminal
                        .err()
                        .println(
                            "Stopping after this batch. A second Ctrl-C stops at once, and loses nothing either."));
        Lake lake = lake(deployment, Progress.SILENT)) {
      Set<EntityName> selected = selected(lake);
      terminal
          .err()
          .println(
              "Loading what is new every " + requireNonNullElse(every, "30s") + "; Ctrl-C ends.");
      lake.loadContinuously(
          selected, new Pace(interval, stop, new BatchLines(terminal, format.isJson())), grants);
    }
    return ExitStatus.DONE;
  }

  private int runOnce() throws IOException, Lake.Failure {
    Deployment deployment = deployment();
    String[] grants = allow.grants(this);
    Results results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      results =
          fullRefresh ? lake.refresh(selected(lake), grants) : lake.load(selected(lake), grants);
    }
    return report(results, format.isJson(), NOTHING_TO_LOAD, terminal());
  }
}
