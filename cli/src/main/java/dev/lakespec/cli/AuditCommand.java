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

/** {@code lakespec audit}. */
@Command(name = "audit", description = "Check the stored rows against the expectations.")
final class AuditCommand extends OutcomeCommand {
  @Override
  int execute() throws IOException {
    Deployment deployment = deployment();
    Set<EntityName> selected = selected(deployment);
    List<Outcome> outcomes;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      outcomes =
          lake.audit(
              deployment.flows().stream()
                  .filter(flow -> selected.contains(flow.entity()))
                  .toList());
    }
    return report(outcomes, format, "No entity with expectations to audit.", terminal());
  }
}
