package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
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
  int execute() throws IOException, Lake.Failure {
    Compilation project = requireValid(checkAll());
    Deployment deployment = deploymentOf(project);
    String[] grants = allow.grants(this);
    terminal()
        .out()
        .println(project.generatedIn(folder.resolve("generated"), environment == null).write());
    deployment.requireRunnable();
    Results results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      results = lake.runIfNothingIsNew().orElse(null);
      if (results == null) {
        results = lake.runAfter(ApplyCommand.apply(lake, grants, progress, terminal()));
      } else {
        terminal().out().print(ApplyCommand.NOTHING_TO_APPLY);
      }
    }
    terminal().out().println();
    return OutcomeCommand.report(results, false, RunCommand.NOTHING_TO_LOAD, terminal());
  }
}
