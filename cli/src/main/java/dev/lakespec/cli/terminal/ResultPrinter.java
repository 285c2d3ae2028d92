package dev.lakespec.cli.terminal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Statements;
import java.util.List;

/** Prints the result of {@code lakespec sql}. */
public final class ResultPrinter implements Statements.Sink {
  /**
   * CSV and JSON are printed row by row. A table is printed after its last row, so that its columns
   * line up.
   */
  public enum Format {
    TABLE,
    CSV,
    JSON
  }

  private final Format format;
  private final Terminal terminal;
  private final Runnable beforePrinting;
  private List<String> names = List.of();
  private TextTable table = new TextTable(List.of());

  public ResultPrinter(Format format, Terminal terminal, Runnable beforePrinting) {
    this.format = format;
    this.terminal = terminal;
    this.beforePrinting = beforePrinting;
  }

  @Override
  public void columns(List<String> columns) {
    beforePrinting.run();
    names = columns;
    table = new TextTable(columns);
    if (format == Format.CSV && !columns.isEmpty()) {
      terminal.out().println(columns.stream().map(ResultPrinter::csv).collect(joining(",")));
    }
  }

  @Override
  public void row(List<JsonNode> values) {
    switch (format) {
      case TABLE -> table.add(values.stream().map(TextTable.Cell::of).toList());
      case CSV ->
          terminal
              .out()
              .println(
                  values.stream()
                      .map(value -> value.isNull() ? "" : csv(Json.plain(value)))
                      .collect(joining(",")));
      case JSON -> terminal.out().println(Json.line(Rows.objectOf(names, values)));
    }
  }

  public void finish() {
    if (format == Format.TABLE && !names.isEmpty()) {
      terminal.out().print(table.render(terminal.colourOut()));
    }
  }

  /** A CSV field, quoted as in RFC 4180. Empty text is quoted, to tell it from NULL. */
  private static String csv(String value) {
    return value.matches("[^\",\r\n]+") ? value : "\"" + value.replace("\"", "\"\"") + "\"";
  }
}
