package dev.lakespec.compiler.internal.migrate.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Markdown;
import dev.lakespec.program.upkeep.Difference;
import java.util.List;

/** Writes the differences between two environments' rows as a comment for a pull request. */
public final class DifferenceComment {
  private static final int LONGEST_VALUE = 100;

  /** GitHub takes 65,536 characters in a comment. */
  private static final int LONGEST = 60_000;

  private DifferenceComment() {}

  public static String write(List<Difference> differences, String from, String to) {
    List<Difference> differing = differences.stream().filter(each -> !each.isEmpty()).toList();
    StringBuilder text =
        new StringBuilder(
            "### Rows, from "
                + Markdown.code(from)
                + " to "
                + Markdown.code(to)
                + "\n\n"
                + differing.size()
                + " of "
                + differences.size()
                + (differences.size() == 1 ? " entity" : " entities")
                + (differing.size() == 1 ? " differs" : " differ")
                + ".\n");
    if (!differing.isEmpty()) {
      text.append(
          "\n| Entity | Added | Removed | Changed | Compared |\n| --- | ---: | ---: | ---: | --- |\n");
    }
    List<String> parts =
        Lists.concat(
            differing.stream()
                .map(
                    each ->
                        "| "
                            + Markdown.cell(each.entity().toString())
                            + " | "
                            + each.added()
                            + " | "
                            + each.removed()
                            + " | "
                            + each.changed()
                            + " | "
                            + (each.key().isEmpty()
                                ? "as multisets"
                                : "by " + Markdown.cell(String.join(", ", each.key())))
                            + " |\n")
                .toList(),
            differing.stream().map(DifferenceComment::details).toList());
    for (String part : parts) {
      if (text.length() + part.length() > LONGEST) {
        return text + "\nThe rest is left out, to fit a comment. `lakespec diff` shows it.\n";
      }
      text.append(part);
    }
    return text.toString();
  }

  private static String details(Difference difference) {
    StringBuilder text =
        new StringBuilder("\n#### " + Markdown.code(difference.entity().toString()) + "\n\n");
    difference
        .addedColumns()
        .forEach(column -> text.append("- ").append(Markdown.code(column)).append(" is new\n"));
    difference
        .removedColumns()
        .forEach(column -> text.append("- ").append(Markdown.code(column)).append(" is gone\n"));
    difference
        .changesByColumn()
        .forEach(
            (column, rows) ->
                text.append("- ")
                    .append(Markdown.code(column))
                    .append(" changed in ")
                    .append(Display.count(rows, "row"))
                    .append("\n"));
    if (!difference.examples().isEmpty()) {
      text.append(
          "\n| Example | Row | Column | Before | After |\n| --- | --- | --- | --- | --- |\n");
    }
    for (List<JsonNode> example : difference.examples().values()) {
      boolean isChange = !example.get(2).isNull();
      text.append(
          example.stream()
              .skip(1)
              .map(
                  value ->
                      value.isNull()
                          ? (isChange ? "NULL" : "")
                          : value.asText().isEmpty()
                              ? "empty"
                              : Markdown.cell(Display.shortened(value.asText(), LONGEST_VALUE)))
              .collect(joining(" | ", "| " + example.get(0).asText() + " | ", " |\n")));
    }
    return text.toString().replace("\n\n\n", "\n\n");
  }
}
