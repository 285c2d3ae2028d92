package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.plan.PlanPrinter;
import dev.lakespec.compiler.internal.plan.PlanScript;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.lake.OpenLake;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lakespec apply}. */
@Command(
    name = "apply",
    description = "Make the lake's tables and views what the spec says.",
    footer = {
      "  lakespec apply",
      "  lakespec apply --allow rewrite:raw.*,data-loss:raw.old",
      "  lakespec apply --script change.sql"
    })
final class ApplyCommand extends ProjectCommand {
  @Mixin AllowOption allow;

  @Option(
      names = "--script",
      paramLabel = "FILE",
      description = "Run this script, from `plan --format sql` or written by hand.")
  @Nullable Path script;

  @Override
  int execute() throws IOException {
    Deployment deployment = deployment();
    Consent consent = allow.consent(this, deployment);
    PlanScript given = script == null ? null : read(script);
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      if (given == null) {
        apply(lake, deployment, consent, progress, terminal());
      } else {
        lake.applier().apply(given, deployment, consent);
        progress.close();
        terminal().out().println("Ran " + script + ".");
      }
    }
    return ExitStatus.DONE;
  }

  private static PlanScript read(Path file) throws IOException {
    try {
      return PlanScript.read(Files.readString(file));
    } catch (CharacterCodingException other) {
      throw new LakeFailure(file + " is not valid UTF-8", "save it as UTF-8");
    }
  }

  static Plan apply(
      OpenLake lake,
      Deployment deployment,
      Consent consent,
      ProgressLine progress,
      Terminal terminal) {
    Plan plan = lake.plan(deployment);
    lake.applier().apply(plan, consent);
    progress.close();
    terminal
        .out()
        .print(
            plan.steps().isEmpty()
                ? "The lake is as the spec says.\n"
                : PlanPrinter.steps(plan.steps(), terminal.colourOut())
                    + "Applied "
                    + Display.count(plan.steps().size(), "step")
                    + ".\n");
    terminal.out().print(PlanPrinter.followUps(plan));
    return plan;
  }
}
