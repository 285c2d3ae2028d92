package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Changes;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec clone}. */
@Command(
    name = "clone",
    description =
        "Make shallow clones of another environment's tables, with their streams' positions.",
    footer = {
      "  lakespec clone -e dev --from prod && lakespec up -e dev",
      "  lakespec clone -e dev --drop"
    })
final class CloneCommand extends ChangingCommand {
  @Option(names = "--from", paramLabel = "ENV", description = "The environment to clone.")
  @Nullable String from;

  @Option(names = "--drop", description = "Remove the clones.")
  boolean drop;

  @Override
  int execute() throws IOException, Lake.Failure {
    if (from == null && !drop) {
      throw wrongUsage(
          "name the environment to clone with --from, or remove the clones with --drop");
    }
    Both both = from == null ? null : deploymentsWith(from);
    String[] grants = allow.grants(this);
    Changes changes;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(both == null ? deployment() : both.here(), progress)) {
      Set<EntityName> selected = selectors.selected(this, lake);
      changes =
          both == null || drop
              ? lake.dropClones(selected, dryRun)
              : lake.cloneFrom(both.there(), selected, dryRun, grants);
    }
    return report(
        changes,
        "There is no clone to drop.",
        drop ? "The clones are gone." : "`lakespec up` now migrates the clones, and loads them.");
  }
}
