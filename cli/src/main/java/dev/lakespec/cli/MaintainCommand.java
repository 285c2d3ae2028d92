package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.TextTable;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import dev.lakespec.program.upkeep.Maintenance;
import dev.lakespec.program.upkeep.MaintenancePlan;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Maintained;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lakespec maintain}. */
@Command(
    name = "maintain",
    description = "Compact, analyze and vacuum tables, and judge their partitions.",
    footer = {"  lakespec maintain", "  lakespec maintain 'bronze.*' --dry-run"})
final class MaintainCommand extends ProjectCommand {
  @Mixin SelectorParameters selectors;

  @Option(
      names = "--dry-run",
      description = "Show the statements, the sizes and the advice, and change nothing.")
  boolean dryRun;

  @Override
  int execute() throws IOException, Lake.Failure {
    Deployment deployment = deployment();
    List<Maintenance> tables;
    List<Maintained> results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      MaintenancePlan plan = deployment.maintenance(selectors.selected(this, lake));
      plan.leftToPipeline()
          .forEach(
              entity ->
                  terminal().err().println("note: " + entity + ": its pipeline maintains it"));
      tables = plan.tables();
      if (tables.isEmpty()) {
        terminal().out().println("No table to maintain.");
        return ExitStatus.DONE;
      }
      results =
          lake.maintain(
              tables,
              dryRun,
              warning -> {
                progress.close();
                terminal().warning(new LakeFailure(warning, null));
              });
    }
    if (dryRun) {
      tables.forEach(
          table -> table.statements().forEach(sql -> terminal().out().println(sql + ";")));
      terminal().out().println();
    }
    terminal().out().print(sizes(results).render(terminal().colourOut()));
    List<String> notes =
        results.stream()
            .flatMap(
                result ->
                    result.notes().stream()
                        .map(note -> result.maintenance().table() + ": " + Display.printable(note)))
            .toList();
    if (!notes.isEmpty()) {
      terminal().out().println("\n" + String.join("\n", notes));
    }
    List<LakeFailure> failures =
        results.stream().flatMap(result -> Stream.ofNullable(result.failure())).toList();
    failures.forEach(terminal()::error);
    return failures.isEmpty() ? ExitStatus.DONE : ExitStatus.PROBLEM;
  }

  private TextTable sizes(List<Maintained> results) {
    TextTable table =
        new TextTable(
            dryRun
                ? List.of("Table", "Files", "Size")
                : List.of("Table", "Files before", "Files after", "Size"));
    for (Maintained result : results) {
      Maintained.Size last = dryRun ? result.before() : result.after();
      List<Cell> row = new ArrayList<>(List.of(Cell.of(result.maintenance().table().toString())));
      if (!dryRun) {
        row.add(files(result.before()));
      }
      row.add(files(last));
      row.add(new Cell(last == null ? "" : Display.bytes(last.bytes()), true, null));
      table.add(row);
    }
    return table;
  }

  private static Cell files(Maintained.@Nullable Size size) {
    return size == null ? Cell.of("failed").in(Style.RED) : Cell.of(size.files());
  }
}
