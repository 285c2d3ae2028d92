package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.semantics.typing.Input;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Types the query of a {@code CREATE TABLE ... AS} that reads no table, or only known tables. */
final class QueryColumns {
  private QueryColumns() {}

  static List<Column> of(Tokens sql, KnownTables known) {
    Report report = new Report();
    return ParsedQuery.of(sql, Memo.empty(), report)
        .flatMap(
            query ->
                new Typer(List.of(), report)
                    .query(query, inputs(query, known), Typer.Streaming.USUAL, Memo.empty()))
        .map(result -> result.outputs().stream().map(Typer.Output::column).toList())
        .orElseThrow(
            () ->
                new LeftOut(
                    "its columns come from a query that Spark cannot type"
                        + report.sorted().stream()
                            .findFirst()
                            .map(problem -> " (" + problem.message() + ")")
                            .orElse("")
                        + "; import the table itself, or its SHOW CREATE TABLE"));
  }

  private static Map<List<String>, Input> inputs(ParsedQuery query, KnownTables known) {
    Map<List<String>, Input> inputs = new HashMap<>();
    for (ParsedQuery.Reference read : query.references()) {
      TableDraft table =
          known
              .find(known.nameOf(read.name()))
              .orElseThrow(
                  () ->
                      new LeftOut(
                          "its columns come from `"
                              + String.join(".", read.name())
                              + "`, which no earlier statement defines;"
                              + " import the table itself, or its SHOW CREATE TABLE"));
      inputs.put(read.name(), new Input(read.name(), List.copyOf(table.columns)));
    }
    return inputs;
  }
}
