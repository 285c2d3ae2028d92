package dev.lakespec.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.DifferenceReport;
import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.upkeep.Difference;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Compared;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lakespec diff}. */
@Command(
    name = "diff",
    description = "Count the rows that differ on the way from another environment to this one.",
    footer = {
      "  lakespec diff -e dev --from prod",
      "  lakespec diff -e dev --from prod 'gold.*' --format markdown"
    })
final class DiffCommand extends ProjectCommand {
  enum Format {
    TEXT,
    JSON,
    MARKDOWN
  }

  @Mixin SelectorParameters selectors;

  @Option(
      names = "--from",
      required = true,
      paramLabel = "ENV",
      description = "The environment to compare with.")
  String from = "";

  @Option(
      names = "--format",
      paramLabel = "text|json|markdown",
      description = "Default: text. markdown is a comment for a pull request.")
  Format format = Format.TEXT;

  @Option(names = "--exit-code", description = "Exit with 3 if anything differs.")
  boolean exitCode;

  @Option(
      names = "--dry-run",
      description = "The same as without: this command never changes anything.")
  boolean dryRun;

  @Override
  int execute() throws IOException, Lake.Failure {
    Both both = deploymentsWith(from);
    Compared compared;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(both.here(), progress)) {
      compared = lake.diffFrom(both.there(), selectors.selected(this, lake));
    }
    terminal()
        .out()
        .print(
            switch (format) {
              case TEXT -> DifferenceReport.text(compared.entities(), terminal().colourOut());
              case JSON -> Json.write(json(compared));
              case MARKDOWN ->
                  both.here().markdown(compared.entities(), both.there().address().environment());
            });
    compared.notes().forEach(note -> terminal().err().println("note: " + Display.printable(note)));
    return exitCode && !compared.entities().stream().allMatch(Difference::isEmpty)
        ? ExitStatus.DIFFERENCES
        : ExitStatus.DONE;
  }

  private static ObjectNode json(Compared compared) {
    ObjectNode document = Json.object();
    ArrayNode entities = document.putArray("entities");
    for (Difference each : compared.entities()) {
      ObjectNode entity =
          entities
              .addObject()
              .put("name", each.entity().toString())
              .put("added", each.added())
              .put("removed", each.removed())
              .put("changed", each.changed());
      entity.set("key", Json.tree(each.key()));
      ArrayNode columns = entity.putArray("columns");
      each.changesByColumn()
          .forEach((name, rows) -> columns.addObject().put("name", name).put("changed", rows));
      entity.set("added_columns", Json.tree(each.addedColumns()));
      entity.set("removed_columns", Json.tree(each.removedColumns()));
      entity.set("examples", each.examples().objects());
    }
    compared.notes().forEach(document.putArray("notes")::add);
    return document;
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format == Format.JSON
        ? Optional.of(json(new Compared(List.of(), List.of())))
        : Optional.empty();
  }
}
