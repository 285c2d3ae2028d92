package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.TextTable;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.program.upkeep.Leftover;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.report.Erased;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code lakespec erase}. It never prints a value that identifies a person, because its output may
 * go to a CI log.
 */
@Command(
    name = "erase",
    description = "Remove a person from every table, down to its files and history.",
    footer = {
      "  lakespec erase customer 1003 --dry-run",
      "  lakespec erase customer - --allow data-loss < requests.txt"
    })
final class EraseCommand extends ProjectCommand {
  @Parameters(
      index = "0",
      paramLabel = "SUBJECT",
      description = "The name after SUBJECT in the spec, such as customer.")
  String subject = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "VALUE",
      description =
          "What identifies each person. With `-`, they are read from standard input, one a line.")
  List<String> given = new ArrayList<>();

  @Option(names = "--dry-run", description = "Show the tables and row counts, and change nothing.")
  boolean dryRun;

  @Mixin AllowOption allow;

  @Override
  int execute() throws IOException, Lake.Failure {
    Deployment deployment = deployment();
    List<String> subjects = deployment.model().subjects().names();
    if (!subjects.contains(Name.key(subject))) {
      throw wrongUsage(
          "the first argument is not a subject of the spec; "
              + (subjects.isEmpty()
                  ? "put `SUBJECT name` on the column that identifies a person"
                  : "use " + Suggestions.oneOf(subjects)));
    }
    List<String> values = values();
    Erasure erasure = deployment.erasure(Name.key(subject), Catalog.EMPTY);
    for (String value : values) {
      SqlType type = erasure.blurring(value).orElse(null);
      if (type != null) {
        throw wrongUsage(
            "a value is not an exact "
                + type.sql()
                + ", so it could match a different person; give it exactly as it is stored");
      }
    }
    String[] grants = allow.grants(this);
    Erased result;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        Lake lake = lake(deployment, progress)) {
      result =
          dryRun
              ? lake.previewErasure(Name.key(subject), values)
              : lake.erase(Name.key(subject), values, grants);
    }
    print(result);
    if (dryRun) {
      terminal().out().println("\nNothing was changed.");
    } else if (!result.leftovers().isEmpty()) {
      throw new LakeFailure(
          "the person may still be in " + Display.count(result.leftovers().size(), "place"), null);
    }
    return ExitStatus.DONE;
  }

  private List<String> values() throws IOException {
    List<String> values =
        given.equals(List.of("-"))
            ? new String(terminal().in().readAllBytes(), UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList()
            : given;
    if (values.isEmpty() || values.stream().anyMatch(String::isBlank)) {
      throw wrongUsage("a value is empty, and identifies nobody");
    }
    return values.stream().distinct().toList();
  }

  private void print(Erased result) {
    TextTable table = new TextTable(List.of("Table", "Rows", "Action"));
    for (Erased.Cleaned each : result.tables()) {
      table.add(
          List.of(
              Cell.of(each.table().toString()),
              each.rows() == null ? Cell.of("") : Cell.of(each.rows()),
              Cell.of(
                  (each.recomputed()
                          ? "recompute, "
                          : requireNonNullElse(each.rows(), 0L) > 0 ? "delete, " : "")
                      + "vacuum")));
    }
    terminal().out().print(table.render(terminal().colourOut()));
    if (result.tables().stream().allMatch(each -> requireNonNullElse(each.rows(), 0L) == 0)) {
      terminal().out().println("\nNo current row has such a value.");
    }
    if (!result.leftovers().isEmpty()) {
      terminal()
          .out()
          .println(
              "\n"
                  + Style.YELLOW.apply(
                      dryRun ? "Would not be cleaned:" : "Not cleaned:", terminal().colourOut()));
    }
    for (Leftover leftover : result.leftovers()) {
      terminal()
          .out()
          .println(
              "  "
                  + Style.BOLD.apply(Display.printable(leftover.place()), terminal().colourOut())
                  + ": "
                  + Display.printable(leftover.reason())
                  + "\n    "
                  + Style.BLUE.apply("=", terminal().colourOut())
                  + " hint: "
                  + terminal().sameLake().in(leftover.remedy()));
    }
  }
}
