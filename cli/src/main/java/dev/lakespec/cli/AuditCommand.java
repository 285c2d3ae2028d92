package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.run.Results;
import java.io.IOException;
import java.util.Set;
import picocli.CommandLine.Command;

/** {@code lakespec audit}. */
@Command(
    name = "audit",
    description = "Check the stored rows against the expectations, keys and assertions.",
    footer = {"  lakespec audit", "  lakespec audit 'silver.*' --format json"})
final class AuditCommand extends OutcomeCommand {
  @Override
  int execute() throws IOException {
    Deployment deployment = deployment();
    Set<EntityName> selected = selected(deployment);
    Results results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      results = lake.audit(deployment, selected);
    }
    return report(results, format, "No expectation, key or assertion to audit.", terminal());
  }
}
