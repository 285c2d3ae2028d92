package dev.lakespec.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.TextTable;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.report.Changes;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What {@code restore} and {@code clone} share: their options, and a report of the objects that
 * change.
 */
abstract class ChangingCommand extends ProjectCommand {
  @Mixin SelectorParameters selectors;
  @Mixin AllowOption allow;
  @Mixin FormatOption format;

  @Option(names = "--dry-run", description = "Show what would change, and change nothing.")
  boolean dryRun;

  /** {@code next} says what to do after a change. */
  int report(Changes changes, String ifNone, String next) {
    if (format.isJson()) {
      print(json(changes));
    } else if (changes.objects().isEmpty()) {
      terminal().out().println(ifNone);
    } else {
      int columns = changes.objects().stream().anyMatch(change -> change.version() != null) ? 3 : 2;
      TextTable table = new TextTable(List.of("Object", "Action", "Version").subList(0, columns));
      changes
          .objects()
          .forEach(
              change ->
                  table.add(
                      List.of(
                              Cell.of(change.object().toString()),
                              Cell.of(change.action()),
                              change.version() == null ? Cell.of("") : Cell.of(change.version()))
                          .subList(0, columns)));
      terminal()
          .out()
          .println(
              table.render(terminal().colourOut())
                  + "\n"
                  + (dryRun ? "Nothing was changed." : terminal().sameLake().in(next)));
    }
    changes.notes().forEach(note -> terminal().err().println("note: " + Display.printable(note)));
    return ExitStatus.DONE;
  }

  private ObjectNode json(Changes changes) {
    ObjectNode document = Json.object().put("run_id", changes.id()).put("dry_run", dryRun);
    ArrayNode objects = document.putArray("objects");
    changes
        .objects()
        .forEach(
            change ->
                objects
                    .addObject()
                    .put("name", change.object().toString())
                    .put("action", change.action())
                    .put("version", change.version()));
    changes.notes().forEach(document.putArray("notes")::add);
    return document;
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format.isJson()
        ? Optional.of(json(new Changes(null, List.of(), List.of())))
        : Optional.empty();
  }
}
