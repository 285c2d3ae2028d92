package dev.lakespec.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.OutcomeReport;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Selector;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.runtime.internal.run.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code audit} share: selectors, and a report of outcomes. */
abstract class OutcomeCommand extends ProjectCommand {
  enum Format {
    TEXT,
    JSON
  }

  @Parameters(
      paramLabel = "SELECTOR",
      description = "raw.orders, raw.*, +x (and upstream) or x+ (and downstream). Default: all.")
  List<String> selectors = new ArrayList<>();

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  Format format = Format.TEXT;

  Set<EntityName> selected(Deployment deployment) {
    Model model = deployment.placement().model();
    Set<EntityName> selected =
        new HashSet<>(selectors.isEmpty() ? model.entities().keySet() : Set.of());
    for (String text : selectors) {
      Selector selector = new Selector(text);
      Set<EntityName> found = selector.select(model);
      if (found.isEmpty()) {
        throw wrongUsage("no entity matches `" + text + "`; " + selector.hint(model));
      }
      selected.addAll(found);
    }
    return selected;
  }

  /** Prints the outcomes, and returns the exit status. */
  static int report(List<Outcome> outcomes, Format format, String ifNone, Terminal terminal) {
    terminal
        .out()
        .print(
            format == Format.JSON
                ? Json.write(OutcomeReport.json(outcomes))
                : outcomes.isEmpty()
                    ? ifNone + "\n"
                    : OutcomeReport.text(outcomes, terminal.colourOut()));
    for (Outcome outcome : outcomes) {
      outcome
          .notes()
          .forEach(
              note ->
                  terminal
                      .err()
                      .println(
                          "note: " + outcome.flow().entity() + ": " + Display.printable(note)));
      if (outcome.failure() != null) {
        terminal.error(outcome.failure().in(outcome.flow().entity().toString()));
      }
    }
    return outcomes.stream().allMatch(outcome -> outcome.status() == Outcome.Status.OK)
        ? ExitStatus.DONE
        : ExitStatus.PROBLEM;
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format == Format.JSON ? Optional.of(OutcomeReport.json(List.of())) : Optional.empty();
  }
}
