package dev.lakespec.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows in columns that line up. Columns of numbers are aligned to the right. */
public final class TextTable {
  private final List<List<Cell>> rows = new ArrayList<>();

  /** One value, and how it is shown. */
  public record Cell(String text, boolean number, @Nullable Style style) {
    public static Cell of(String text) {
      return new Cell(Display.printable(text), false, null);
    }

    public static Cell of(long number) {
      return new Cell(String.format(Locale.ROOT, "%,d", number), true, null);
    }

    /** A count that stands out unless it is zero. */
    static Cell ofFindings(long count) {
      return of(count).in(count > 0 ? Style.YELLOW : Style.DIM);
    }

    public static Cell of(JsonNode value) {
      return value.isNull()
          ? new Cell("NULL", false, Style.DIM)
          : new Cell(Display.printable(Json.plain(value)), value.isNumber(), null);
    }

    public Cell in(@Nullable Style newStyle) {
      return new Cell(text, number, newStyle);
    }
  }

  public TextTable(List<String> headings) {
    add(headings.stream().map(heading -> Cell.of(heading).in(Style.BOLD)).toList());
  }

  /** A few rows inside a report, with long values cut short. */
  public static TextTable ofSample(Rows sample) {
    TextTable table = new TextTable(sample.columns());
    sample
        .values()
        .forEach(
            row ->
                table.add(
                    row.stream()
                        .map(Cell::of)
                        .map(
                            cell ->
                                new Cell(
                                    Display.shortened(cell.text(), 40),
                                    cell.number(),
                                    cell.style()))
                        .toList()));
    return table;
  }

  public void add(List<Cell> row) {
    rows.add(row);
  }

  public String render(boolean colour) {
    int count = rows.get(0).size();
    int[] widths =
        IntStream.range(0, count)
            .map(
                at ->
                    rows.stream()
                        .mapToInt(row -> Display.width(row.get(at).text()))
                        .max()
                        .orElse(0))
            .toArray();
    List<Boolean> numbers =
        IntStream.range(0, count)
            .mapToObj(at -> rows.stream().anyMatch(row -> row.get(at).number()))
            .toList();
    StringBuilder text = new StringBuilder();
    for (List<Cell> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int at = 0; at < count; at++) {
        Cell cell = row.get(at);
        String padding = " ".repeat(widths[at] - Display.width(cell.text()));
        String styled =
            cell.style() == null ? cell.text() : cell.style().apply(cell.text(), colour);
        line.add(numbers.get(at) ? padding + styled : styled + padding);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
