package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.run.RefreshRules;
import dev.lakespec.runtime.internal.run.Results;
import java.io.IOException;
import java.util.Set;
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
  int execute() throws IOException {
    Deployment deployment = deployment();
    Consent consent = allow.consent(this, deployment);
    Set<EntityName> selected = selected(deployment);
    OpenLake.requireRunnable(deployment.environment());
    Job job =
        deployment.job(
            fullRefresh
                ? deployment.placement().model().dependencies().withDownstream(selected)
                : Set.of());
    if (fullRefresh) {
      RefreshRules.require(job, selected, consent::lacking);
    }
    Results results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      results = lake.run(deployment, job, lake.requireApplied(deployment), selected, fullRefresh);
    }
    return report(results, format, NOTHING_TO_LOAD, terminal());
  }
}
