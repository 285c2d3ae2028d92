package dev.lakespec.cli;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.TextTable;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Style;
import dev.lakespec.compiler.internal.upkeep.Maintenance;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.upkeep.Maintainer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
  int execute() throws IOException {
    Deployment deployment = deployment();
    Set<EntityName> selected = selectors.selected(this, deployment);
    List<Maintenance> tables = new ArrayList<>();
    for (Entity entity : deployment.placement().model().entities().values()) {
      if (selected.contains(entity.name()) && entity.kind().isTable()) {
        if (Placement.isInPipeline(entity, deployment.environment())) {
          terminal().err().println("note: " + entity.name() + ": its pipeline maintains it");
        } else {
          tables.addAll(Maintenance.of(entity, deployment.placement()));
        }
      }
    }
    if (tables.isEmpty()) {
      terminal().out().println("No table to maintain.");
      return ExitStatus.DONE;
    }
    List<Maintainer.Result> results;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      results = new Maintainer(lake, deployment, progress).run(tables, dryRun);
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

  private TextTable sizes(List<Maintainer.Result> results) {
    TextTable table =
        new TextTable(
            dryRun
                ? List.of("Table", "Files", "Size")
                : List.of("Table", "Files before", "Files after", "Size"));
    for (Maintainer.Result result : results) {
      Maintainer.Size last = dryRun ? result.before() : result.after();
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

  private static Cell files(Maintainer.@Nullable Size size) {
    return size == null ? Cell.of("failed").in(Style.RED) : Cell.of(size.files());
  }
}
