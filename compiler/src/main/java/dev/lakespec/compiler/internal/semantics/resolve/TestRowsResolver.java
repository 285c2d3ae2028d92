package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.typing.SparkExpression;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.UnitTest;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.TestStep;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Checks that the rows of a test's step fit its columns. */
record TestRowsResolver(ExpressionResolver expressions, QueryTyping queries, Report report) {
  private static final Map<String, String> FORMATS =
      Map.of(
          "csv", "csv", "json", "json", "jsonl", "json", "ndjson", "json", "parquet", "parquet",
          "avro", "avro", "orc", "orc");

  /** Empty if there is a mistake, which is reported. */
  Optional<UnitTest.Rows> resolve(TestStep.Rows rows, List<Column> columns, boolean ofFileSet) {
    if (rows instanceof TestStep.Rows.Values values) {
      return values(values.rows(), columns);
    }
    return rows instanceof TestStep.Rows.Query query
        ? selected(query.sql(), columns)
        : file(((TestStep.Rows.File) rows).path(), ofFileSet);
  }

  private Optional<UnitTest.Rows> values(List<Span> rows, List<Column> columns) {
    int errors = report.errorCount();
    List<List<String>> values = new ArrayList<>();
    boolean areConstant = true;
    for (Span row : rows) {
      List<Span> cells = cellsOf(row);
      if (cells.size() != columns.size()) {
        wrongWidth(row, "this row has " + Display.count(cells.size(), "value"), columns);
        continue;
      }
      List<String> sql = new ArrayList<>();
      for (int at = 0; at < cells.size(); at++) {
        Span cell = cells.get(at);
        Column column = columns.get(at);
        Optional<ExpressionResolver.Typed> typed = expressions.type(cell, List.of(), "a value");
        typed
            .flatMap(value -> value.expression().inSpark().misfit(column.type().bare()))
            .ifPresent(why -> misfit(cell, column, why));
        typed.ifPresent(value -> sql.add(value.portable().text()));
        areConstant &= typed.filter(value -> value.expression().inSpark().isConstant()).isPresent();
      }
      values.add(sql);
    }
    return report.errorCount() > errors
            || values.stream().anyMatch(row -> row.size() < columns.size())
        ? Optional.empty()
        : Optional.of(new UnitTest.Values(values, areConstant));
  }

  /** The values between the commas of a row. */
  private static List<Span> cellsOf(Span row) {
    Tokens sql = SqlScanner.tokens(row);
    List<Span> cells = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= sql.size(); at++) {
      if (at == sql.size() || sql.is(at, ",")) {
        Tokens cell = sql.slice(start, at).trimmed();
        if (!cell.code().isEmpty()) {
          cells.add(cell.span());
        }
        start = at + 1;
      } else if (sql.is(at, "(")) {
        at = sql.closing(at);
      }
    }
    return cells;
  }

  private Optional<UnitTest.Rows> selected(Span sql, List<Column> columns) {
    int errors = report.errorCount();
    ReadResolver.Reads reads =
        queries.resolver().resolve(AuthoredSql.query(sql), null).orElse(null);
    if (reads == null) {
      return Optional.empty();
    }
    reads.query().reads().stream()
        .filter(read -> read.mode() != TableRead.Mode.WHOLE)
        .forEach(
            read ->
                report.add(
                    Code.TEST.at(
                        read.span(),
                        "the rows of a test can read only whole tables",
                        "remove STREAM")));
    Query query = queries.type(reads, false).query();
    List<Column> given = query.columns();
    if (given.isEmpty()) {
      return Optional.empty();
    }
    if (given.size() != columns.size()) {
      wrongWidth(query.span(), "this query has " + Display.count(given.size(), "column"), columns);
      return Optional.empty();
    }
    List<String> names = given.stream().map(Column::key).toList();
    boolean byName = Column.except(columns, given).isEmpty();
    List<Integer> positions =
        IntStream.range(0, columns.size())
            .mapToObj(at -> byName ? names.indexOf(columns.get(at).key()) : at)
            .toList();
    for (int at = 0; at < columns.size(); at++) {
      Column source = given.get(positions.get(at));
      if (!SparkExpression.canCast(source.type(), columns.get(at).type().bare())) {
        misfit(query.span(), columns.get(at), "the query gives " + source.type().sql());
      }
    }
    return report.errorCount() > errors
        ? Optional.empty()
        : Optional.of(new UnitTest.Selected(query, positions));
  }

  private Optional<UnitTest.Rows> file(Literal path, boolean ofFileSet) {
    String name = Name.key(path.value()).replaceFirst("\\.(gz|bz2|zst)$", "");
    String format = FORMATS.get(name.substring(name.lastIndexOf('.') + 1));
    if (path.value().isBlank() || !Location.isOnLocalDisk(Location.of(path.value()))) {
      report.add(
          Code.TEST.at(
              path.span(),
              "a test reads only files on this machine",
              "keep the file in the project, and give its path from the project folder"));
    } else if (format == null && !ofFileSet) {
      report.add(
          Code.TEST.at(
              path.span(),
              "the name of this file does not show its format",
              "end it with "
                  + Suggestions.oneOf(
                      FORMATS.keySet().stream().sorted().map(ending -> "." + ending).toList())));
    } else {
      return Optional.of(new UnitTest.InFile(path.value(), ofFileSet ? null : format));
    }
    return Optional.empty();
  }

  private void wrongWidth(Span span, String found, List<Column> columns) {
    report.add(
        Code.TEST.at(
            span,
            found
                + ", and must have "
                + columns.size()
                + ": "
                + Display.shortened(Quote.names(Column.names(columns)), 300),
            "give one for each column, or list the columns that you give after the table's name"));
  }

  private void misfit(Span span, Column column, String why) {
    report.add(
        Code.TEST.at(
            span,
            "this does not fit `" + column.name() + " " + column.type().bare().sql() + "`: " + why,
            "give a value of that type"));
  }
}
