package dev.lakespec.cli.terminal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import dev.lakespec.program.upkeep.Difference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The text report of {@code diff}. */
public final class DifferenceReport {
  private static final int LONGEST_VALUE = 60;

  private DifferenceReport() {}

  public static String text(List<Difference> differences, boolean colour) {
    if (differences.isEmpty()) {
      return "No entity to compare.\n";
    }
    TextTable table = new TextTable(List.of("Entity", "Added", "Removed", "Changed", "Compared"));
    differences.forEach(
        each ->
            table.add(
                List.of(
                    Cell.of(each.entity().toString()),
                    Cell.ofFindings(each.added()),
                    Cell.ofFindings(each.removed()),
                    Cell.ofFindings(each.changed()),
                    Cell.of(
                        each.key().isEmpty()
                            ? "as multisets"
                            : "by " + String.join(", ", each.key())))));
    return Stream.concat(
            Stream.of(table.render(colour)),
            differences.stream().filter(each -> !each.isEmpty()).map(each -> details(each, colour)))
        .collect(joining("\n"));
  }

  private static String details(Difference difference, boolean colour) {
    List<String> lines = new ArrayList<>();
    difference.addedColumns().forEach(column -> lines.add(column + " is new"));
    difference.removedColumns().forEach(column -> lines.add(column + " is gone"));
    difference
        .changesByColumn()
        .forEach((column, rows) -> lines.add(column + " changed in " + Display.count(rows, "row")));
    for (List<JsonNode> example : difference.examples().values()) {
      List<String> values =
          example.stream()
              .map(value -> Display.shortened(value.asText("NULL"), LONGEST_VALUE))
              .toList();
      lines.add(
          example.get(2).isNull()
              ? (values.get(0).equals("added") ? "+ " : "- ") + values.get(1)
              : "~ "
                  + values.get(1)
                  + ": "
                  + values.get(2)
                  + " from "
                  + values.get(3)
                  + " to "
                  + values.get(4));
    }
    return Style.BOLD.apply(difference.entity().toString(), colour)
        + "\n"
        + lines.stream().map(line -> "  " + Display.printable(line) + "\n").collect(joining());
  }
}
