package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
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
      "  lakespec run silver.orders+ --full-refresh --allow data-loss"
    })
final class RunCommand extends OutcomeCommand {
  static final String NOTHING_TO_LOAD = "No entity with a query to load.";

  @Mixin AllowOption allow;

  @Option(
      names = "--full-refresh",
      description = "Load streamed entities again from the start. Needs --allow data-loss.")
  boolean fullRefresh;

  @Override
  int execute() throws IOException, Lake.Failure {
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
