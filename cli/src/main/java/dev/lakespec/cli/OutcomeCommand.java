package dev.lakespec.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.OutcomeReport;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.OutcomeJson;
import dev.lakespec.runtime.report.Results;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Mixin;

/**
 * What {@code run}, {@code replay} and {@code audit} share: selectors, and a report of outcomes.
 */
abstract class OutcomeCommand extends ProjectCommand {

  @Mixin SelectorParameters selectors;

  @Mixin FormatOption format;

  Set<EntityName> selected(Lake lake) {
    return selectors.selected(this, lake);
  }

  /** Prints the results, and returns the exit status. */
  static int report(Results results, boolean asJson, String ifNone, Terminal terminal) {
    terminal
        .out()
        .print(
            asJson
                ? Json.write(OutcomeJson.of(results))
                : results.entities().isEmpty() && results.assertions().isEmpty()
                    ? ifNone + "\n"
                    : OutcomeReport.text(results, terminal.colourOut()));
    for (Outcome outcome : results.entities()) {
      outcome
          .notes()
          .forEach(
              note ->
                  terminal
                      .err()
                      .println("note: " + outcome.entity() + ": " + Display.printable(note)));
    }
    for (Results.Problem problem : results.problems()) {
      if (problem.fatal()) {
        terminal.error(problem.failure());
      } else {
        terminal.warning(problem.failure());
      }
    }
    return results.problems().stream().anyMatch(Results.Problem::fatal)
        ? ExitStatus.PROBLEM
        : ExitStatus.DONE;
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format.isJson() ? Optional.of(OutcomeJson.of(Results.NONE)) : Optional.empty();
  }
}
