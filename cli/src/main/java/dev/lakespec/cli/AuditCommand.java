package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code lakespec audit}. */
@Command(
    name = "audit",
    description = "Check the stored rows against the expectations, keys and assertions.",
    footer = {"  lakespec audit", "  lakespec audit 'silver.*' --format json"})
final class AuditCommand extends OutcomeCommand {

  @Override
  int execute() throws IOException, Lake.Failure {
    Deployment deployment = deployment();
    Results results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      results = lake.audit(selected(lake));
    }
    return report(
        results, format.isJson(), "No expectation, key or assertion to audit.", terminal());
  }
}
