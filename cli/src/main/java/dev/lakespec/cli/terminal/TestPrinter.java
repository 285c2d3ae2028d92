package dev.lakespec.cli.terminal;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.testing.TestResult;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Shows the results of unit tests. */
public record TestPrinter(boolean colour) {
  private static final int MOST_ROWS = 20;

  public String of(TestResult result) {
    return (result.passed()
            ? Style.GREEN.apply("passed", colour)
            : Style.RED.apply("FAILED", colour))
        + " "
        + result.name()
        + "\n"
        + details(result).indent(2);
  }

  /** Why a test failed. */
  public String details(TestResult result) {
    return result.problems().stream()
        .map(
            problem ->
                Display.printable(problem.place())
                    + ": "
                    + (problem instanceof TestResult.Mismatch mismatch
                        ? of(mismatch)
                        : of(((TestResult.Failure) problem).failure())))
        .collect(joining());
  }

  private String of(LakeFailure failure) {
    return failure.getMessage().lines().map(Display::printable).collect(joining("\n"))
        + "\n"
        + (failure.rows().isEmpty()
            ? ""
            : TextTable.ofSample(
                    new Rows(
                        failure.rows().columns(),
                        failure.rows().values().stream().limit(MOST_ROWS).toList()))
                .render(colour)
                .indent(2))
        + (failure.hint() == null ? "" : "  = hint: " + failure.hint() + "\n");
  }

  /** Each missing row stands above the unexpected row that is most like it, if there is one. */
  private String of(TestResult.Mismatch mismatch) {
    TextTable table = new TextTable(Lists.concat(List.of(""), mismatch.missing().columns()));
    List<List<JsonNode>> missing = mismatch.missing().values();
    List<List<JsonNode>> unexpected = new ArrayList<>(mismatch.unexpected().values());
    for (List<JsonNode> row : missing.subList(0, Math.min(MOST_ROWS, missing.size()))) {
      List<JsonNode> nearest =
          unexpected.stream()
              .max(comparingLong(other -> sharedCells(row, other)))
              .filter(
                  other ->
                      sharedCells(row, other) > 0
                          || missing.size() == mismatch.unexpected().values().size())
              .orElse(null);
      if (nearest == null) {
        table.add(line("missing", row, row, Style.GREEN));
      } else {
        unexpected.remove(nearest);
        table.add(line("expected", row, nearest, Style.GREEN));
        table.add(line("got", nearest, row, Style.RED));
      }
    }
    unexpected.stream()
        .limit(MOST_ROWS)
        .forEach(row -> table.add(line("unexpected", row, row, Style.RED)));
    int hidden =
        Math.max(0, missing.size() - MOST_ROWS) + Math.max(0, unexpected.size() - MOST_ROWS);
    return mismatch.table()
        + " has other rows than expected"
        + (mismatch.same() == 0 ? "" : ", besides " + Display.count(mismatch.same(), "right row"))
        + "\n"
        + table.render(colour).indent(2)
        + (hidden == 0 ? "" : "  and " + hidden + " more\n");
  }

  private static long sharedCells(List<JsonNode> row, List<JsonNode> other) {
    return IntStream.range(0, row.size()).filter(at -> row.get(at).equals(other.get(at))).count();
  }

  /** Text stands in quotes, so that spaces and an empty string can be seen. */
  private static List<TextTable.Cell> line(
      String label, List<JsonNode> row, List<JsonNode> other, Style style) {
    List<TextTable.Cell> cells = new ArrayList<>(List.of(TextTable.Cell.of(label).in(style)));
    for (int at = 0; at < row.size(); at++) {
      JsonNode value = row.get(at);
      String text =
          value.isNull()
              ? "NULL"
              : value.isTextual() ? Quote.string(value.asText()) : Json.plain(value);
      cells.add(
          value.equals(other.get(at))
              ? TextTable.Cell.of(Display.shortened(text, 40))
              : TextTable.Cell.of("»" + text + "«").in(style));
    }
    return cells;
  }

  public String summary(List<TestResult> results) {
    List<String> failed =
        results.stream().filter(result -> !result.passed()).map(TestResult::name).toList();
    return results.isEmpty()
        ? "The spec has no TEST.\n"
        : (results.size() - failed.size())
            + " passed, "
            + failed.size()
            + " failed"
            + (failed.isEmpty() ? "." : ": " + String.join(", ", failed))
            + "\n";
  }
}
