package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Changes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec restore}. */
@Command(
    name = "restore",
    description = "Put tables and checkpoints back to just before a run or an apply.",
    footer = {
      "  lakespec restore --before 20250131-020000-5f3a9c --dry-run",
      "  lakespec restore --before 20250131-020000-5f3a9c raw.orders --allow data-loss"
    })
final class RestoreCommand extends ChangingCommand {
  @Option(
      names = "--before",
      required = true,
      paramLabel = "RUN",
      description = "The first command to undo, by its id in `lakespec history`.")
  String before = "";

  @Option(
      names = "--without",
      paramLabel = "PATH",
      description =
          "Give up the rows of a loaded file that is gone. The path starts at the project folder.")
  List<String> without = new ArrayList<>();

  @Override
  int execute() throws IOException, Lake.Failure {
    Deployment deployment = deployment();
    String[] grants = allow.grants(this);
    Changes changes;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      changes = lake.restore(before, selectors.selectors, without, dryRun, grants);
    }
    return report(
        changes, "No table has changed since then.", "The next run loads all that has come since.");
  }
}
