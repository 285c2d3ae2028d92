package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanPrinter;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.Lake;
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
  static final String NOTHING_TO_APPLY = "The lake is as the spec says.\n";

  @Mixin AllowOption allow;

  @Option(
      names = "--script",
      paramLabel = "FILE",
      description = "Run this script, from `plan --format sql` or written by hand.")
  @Nullable Path script;

  @Override
  int execute() throws IOException, Lake.Failure {
    Deployment deployment = deployment();
    String[] grants = allow.grants(this);
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      if (script == null) {
        apply(lake, grants, progress, terminal());
      } else {
        lake.applyScript(read(script), grants);
        progress.close();
        terminal().out().println("Ran " + script + ".");
      }
    }
    return ExitStatus.DONE;
  }

  private static String read(Path file) throws IOException {
    try {
      return Files.readString(file);
    } catch (CharacterCodingException other) {
      throw new LakeFailure(file + " is not valid UTF-8", "save it as UTF-8");
    }
  }

  static Plan apply(Lake lake, String[] grants, ProgressLine progress, Terminal terminal)
      throws Lake.Failure {
    Plan plan = lake.migrate(grants);
    progress.close();
    terminal
        .out()
        .print(
            plan.steps().isEmpty()
                ? NOTHING_TO_APPLY
                : PlanPrinter.steps(plan.steps(), terminal.colourOut())
                    + "Applied "
                    + Display.count(plan.steps().size(), "step")
                    + ".\n");
    terminal.out().print(PlanPrinter.followUps(plan));
    return plan;
  }
}
