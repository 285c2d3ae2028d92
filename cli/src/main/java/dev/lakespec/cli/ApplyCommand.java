package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.plan.PlanPrinter;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.lake.OpenLake;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lakespec apply}. */
@Command(name = "apply", description = "Make the lake's tables and views what the spec says.")
final class ApplyCommand extends ProjectCommand {
  @Mixin Consent consent;

  @Option(names = "--script", hidden = true)
  @Nullable Path script;

  @Override
  int execute() throws IOException {
    consent.requireNone(this);
    if (script != null) {
      throw wrongUsage("`--script` is not supported yet");
    }
    Deployment deployment = deployment();
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      apply(lake, deployment, progress, terminal());
    }
    return ExitStatus.DONE;
  }

  static void apply(
      OpenLake lake, Deployment deployment, ProgressLine progress, Terminal terminal) {
    Plan plan = lake.plan(deployment);
    lake.apply(plan);
    progress.close();
    terminal
        .out()
        .print(
            plan.steps().isEmpty()
                ? "The lake is as the spec says.\n"
                : PlanPrinter.steps(plan, terminal.colourOut())
                    + "Applied "
                    + Display.count(plan.steps().size(), "step")
                    + ".\n");
  }
}
