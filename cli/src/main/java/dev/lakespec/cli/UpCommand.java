package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.run.Results;
import java.io.IOException;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code lakespec up}. */
@Command(
    name = "up",
    description = "Compile, apply and run, in one process.",
    footer = {"  lakespec up", "  lakespec up -p samples/shop --allow rewrite"})
final class UpCommand extends ProjectCommand {
  @Mixin AllowOption allow;

  @Override
  int execute() throws IOException {

    Project project = requireValid(checkAll());
    Deployment deployment = deploymentOf(project);
    Consent consent = allow.consent(this, deployment);
    terminal()
        .out()
        .println(
            new GeneratedFolder(folder.resolve("generated"), project, environment == null).write());
    OpenLake.requireRunnable(deployment.environment());
    Results results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      Plan applied = ApplyCommand.apply(lake, deployment, consent, progress, terminal());
      results =
          lake.run(
              deployment,
              deployment.job(Set.of()),
              applied,
              project.model().entities().keySet(),
              false);
    }
    terminal().out().println();
    return OutcomeCommand.report(
        results, OutcomeCommand.Format.TEXT, RunCommand.NOTHING_TO_LOAD, terminal());
  }
}
