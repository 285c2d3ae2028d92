package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.run.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lakespec run}. */
@Command(name = "run", description = "Load entities, in dependency order.")
final class RunCommand extends OutcomeCommand {
  static final String NOTHING_TO_LOAD = "No entity with a query to load.";

  @Mixin Consent consent;

  @Option(names = "--full-refresh", hidden = true)
  boolean fullRefresh;

  @Override
  int execute() throws IOException {
    consent.requireNone(this);
    if (fullRefresh) {
      throw wrongUsage("`--full-refresh` is not supported yet");
    }
    Deployment deployment = deployment();
    Set<EntityName> selected = selected(deployment);
    List<Outcome> outcomes;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      lake.requireApplied(deployment);
      outcomes = lake.run(deployment.flows(), selected);
    }
    return report(outcomes, format, NOTHING_TO_LOAD, terminal());
  }
}
