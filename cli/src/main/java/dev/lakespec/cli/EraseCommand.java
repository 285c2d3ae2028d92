package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.cli.terminal.TextTable;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Style;
import dev.lakespec.compiler.internal.upkeep.Erasure;
import dev.lakespec.compiler.internal.upkeep.ErasureWriter;
import dev.lakespec.compiler.internal.upkeep.Leftover;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.lake.OpenLake;
import dev.lakespec.runtime.internal.upkeep.Eraser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec erase}. It never prints a value: its output may go to a CI log. */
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
  int execute() throws IOException {
    Deployment deployment = deployment();
    List<String> subjects = deployment.placement().model().subjects().names();
    if (!subjects.contains(Name.key(subject))) {
      throw wrongUsage(
          "the first argument is no subject of the spec; "
              + (subjects.isEmpty()
                  ? "put `SUBJECT name` on the column that identifies a person"
                  : "use " + Suggestions.oneOf(subjects)));
    }
    List<String> values = values();
    Eraser.requirePossible(deployment.environment());
    Erasure erasure =
        new ErasureWriter(deployment.placement(), Name.key(subject), Catalog.EMPTY).erasure();
    for (String value : values) {
      SqlType type = erasure.blurring(value).orElse(null);
      if (type != null) {
        throw wrongUsage(
            "a value is no exact "
                + type.sql()
                + ", and would be taken for somebody else's; give it as it is stored");
      }
    }
    Consent consent = allow.consent(this, deployment);
    if (!dryRun) {
      requireConsent(erasure, consent);
    }
    Eraser.Result result;
    try (ProgressLine progress = new ProgressLine(terminal(), true);
        OpenLake lake = open(deployment.placement(), progress)) {
      // The tables may remember personal values of which the spec no longer knows.
      Erasure whole =
          new ErasureWriter(
                  deployment.placement(), Name.key(subject), lake.engine().read(deployment))
              .erasure();
      if (!dryRun) {
        requireConsent(whole, consent);
      }
      Eraser eraser = new Eraser(lake, deployment, whole, progress);
      result = dryRun ? eraser.preview(values) : eraser.erase(values);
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

  private static void requireConsent(Erasure erasure, Consent consent) {
    List<Consent.Need> needs =
        erasure.targets().stream()
            .flatMap(target -> target.tables().stream())
            .map(table -> new Consent.Need(Consent.DATA_LOSS, table.table()))
            .toList();
    if (consent.lacking(needs).isPresent()) {
      throw new LakeFailure(
          "an erasure cannot be undone, and ends time travel in "
              + Display.count(needs.size(), "table")
              + "; nothing was changed",
          "see them with --dry-run; if that is what you want, add --allow data-loss");
    }
  }

  private void print(Eraser.Result result) {
    TextTable table = new TextTable(List.of("Table", "Rows", "Action"));
    for (Eraser.Cleaned each : result.tables()) {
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
                  + leftover.remedy());
    }
  }
}
