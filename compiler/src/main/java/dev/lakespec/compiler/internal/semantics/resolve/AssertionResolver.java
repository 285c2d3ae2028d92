package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.internal.sql.EvidenceSql;
import dev.lakespec.compiler.model.Assertion;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Types;
import java.util.List;
import java.util.Optional;

/** Types assertions, and the queries that show why one does not hold. */
record AssertionResolver(Macros macros, QueryTyping queries, Report report) {
  /** Returns nothing if the assertion has an error. */
  Optional<Assertion> resolve(Statement.Assertion syntax) {
    return queries
        .resolver()
        .resolve(AuthoredSql.selecting(syntax.condition(), "holds"), null)
        .flatMap(reads -> resolve(syntax, reads));
  }

  private Optional<Assertion> resolve(Statement.Assertion syntax, ReadResolver.Reads reads) {
    Optional<TableRead> stream =
        reads.query().reads().stream().filter(TableRead::stream).findFirst();
    QueryTyping.Typed checked =
        stream.isPresent()
            ? QueryTyping.Typed.of(reads.query(), Typer.Result.UNKNOWN)
            : queries.type(reads, false);
    Query query = checked.query();
    Diagnostic problem = null;
    if (stream.isPresent()) {
      problem =
          Code.STREAM.at(
              stream.get().span(),
              "an assertion checks whole tables, so it cannot read a stream",
              "remove STREAM");
    } else if (query.columns().isEmpty()) {
      return Optional.empty();
    } else if (query.reads().isEmpty()) {
      problem =
          Code.EXPRESSION.at(
              syntax.name().span(),
              "this assertion reads no table",
              "use subqueries, as in `(SELECT count(*) FROM raw.orders) > 0`");
    } else if (!query.columns().get(0).type().equals(Types.BOOLEAN)) {
      problem =
          Code.EXPRESSION.at(
              syntax.condition(),
              "an assertion is a BOOLEAN, and this is " + query.columns().get(0).type().sql(),
              "compare it with something, or use EXISTS");
    }
    if (problem != null) {
      report.add(problem);
      return Optional.empty();
    }
    return Optional.of(
        new Assertion(
            syntax.name().key(),
            query,
            checked.result().outputs().get(0).origins(),
            syntax.fails(),
            syntax.notes(),
            report.quietly(() -> evidenceOf(syntax))));
  }

  /** A query that Spark would refuse is left out, since the assertion itself is valid. */
  private List<Assertion.Evidence> evidenceOf(Statement.Assertion syntax) {
    return macros.expand(AuthoredSql.expression(syntax.condition())).stream()
        .flatMap(condition -> EvidenceSql.of(condition).stream())
        .flatMap(sql -> queries.resolver().resolve(sql, null).stream())
        .map(reads -> queries.type(reads, false))
        .filter(typed -> !typed.query().columns().isEmpty())
        .map(
            typed ->
                new Assertion.Evidence(
                    typed.query(),
                    typed.result().outputs().stream()
                        .collect(
                            toMap(
                                output -> output.column().key(),
                                Typer.Output::origins,
                                Lists::concat))))
        .toList();
  }
}
