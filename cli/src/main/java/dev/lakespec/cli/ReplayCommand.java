package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec replay}. */
@Command(
    name = "replay",
    description = "Check quarantined rows again, and load those that now pass.",
    footer = {"  lakespec replay --dry-run", "  lakespec replay silver.orders && lakespec run"})
final class ReplayCommand extends OutcomeCommand {
  @Option(names = "--dry-run", description = "Count the rows that would pass, and change nothing.")
  boolean dryRun;

  @Override
  int execute() throws IOException, Lake.Failure {
    Deployment deployment = deployment();
    Results results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      results = lake.replay(selected(lake), dryRun);
    }
    int status =
        report(results, format.isJson(), "No entity with a quarantine to replay.", terminal());
    if (dryRun && !format.isJson()) {
      terminal().out().println("\nNothing was changed.");
    }
    return status;
  }
}
