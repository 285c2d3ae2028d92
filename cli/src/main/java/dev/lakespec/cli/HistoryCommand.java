package dev.lakespec.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.TextTable;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Style;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.PastCommand;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lakespec history}. */
@Command(
    name = "history",
    description = "List the runs, applies and other commands that changed the lake.",
    footer = {"  lakespec history --limit 10", "  lakespec history -e prod --format json"})
final class HistoryCommand extends ProjectCommand {
  private static final int MOST_NAMED = 3;

  @Mixin FormatOption format;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "List only the latest N. Default: all.")
  int limit = Integer.MAX_VALUE;

  @Option(
      names = "--dry-run",
      description = "The same as without: this command never changes anything.")
  boolean dryRun;

  @Override
  int execute() throws IOException, Lake.Failure {
    if (limit < 1) {
      throw wrongUsage("--limit takes a number from 1 up");
    }
    Deployment deployment = deployment();
    List<PastCommand> commands;
    try (ProgressLine progress = new ProgressLine(terminal(), false);
        Lake lake = lake(deployment, progress)) {
      commands = lake.history().stream().limit(limit).toList();
    }
    terminal()
        .out()
        .print(
            format.isJson()
                ? Json.write(json(commands))
                : commands.isEmpty() ? "Nothing has changed this lake yet.\n" : text(commands));
    return ExitStatus.DONE;
  }

  private String text(List<PastCommand> commands) {
    int columns = commands.stream().anyMatch(command -> command.commit() != null) ? 7 : 6;
    TextTable table =
        new TextTable(
            List.of("Id", "Time (UTC)", "Command", "Status", "Rows", "Entities", "Commit")
                .subList(0, columns));
    for (PastCommand command : commands) {
      int others = command.entities().size() - MOST_NAMED;
      table.add(
          List.of(
                  Cell.of(command.id()),
                  Cell.of(timeOf(command).replace("T", " ").replace("Z", "")),
                  Cell.of(command.kind()),
                  command.restorable()
                      ? Cell.of(command.status())
                          .in(command.status().equals("ok") ? Style.GREEN : Style.RED)
                      : Cell.of("no restore point").in(Style.DIM),
                  Cell.of(command.rows()),
                  Cell.of(
                      command.entities().keySet().stream()
                              .limit(MOST_NAMED)
                              .map(EntityName::toString)
                              .collect(joining(", "))
                          + (others > 0 ? " and " + others + " more" : "")),
                  Cell.of(requireNonNullElse(command.commit(), "")))
              .subList(0, columns));
    }
    return table.render(terminal().colourOut());
  }

  private static String timeOf(PastCommand command) {
    return command.time().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static ObjectNode json(List<PastCommand> commands) {
    ObjectNode document = Json.object();
    ArrayNode runs = document.putArray("runs");
    for (PastCommand command : commands) {
      ArrayNode entities =
          runs.addObject()
              .put("id", command.id())
              .put("kind", command.kind())
              .put("time", timeOf(command))
              .put("status", command.restorable() ? command.status() : null)
              .put("restorable", command.restorable())
              .put("rows", command.rows())
              .put("commit", command.commit())
              .putArray("entities");
      command
          .entities()
          .forEach(
              (entity, rows) ->
                  entities.addObject().put("name", entity.toString()).put("rows", rows));
    }
    return document;
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format.isJson() ? Optional.of(json(List.of())) : Optional.empty();
  }
}
