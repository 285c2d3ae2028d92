package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Types the flows of one entity, and checks that they give what its first query gives. */
final class FlowResolver {
  private final QueryTyping queries;
  private final EntityName entity;
  private final Statement.Entity syntax;
  private final Report report;
  private final List<Typer.Output> outputs = new ArrayList<>();

  FlowResolver(QueryTyping queries, EntityName entity, Statement.Entity syntax, Report report) {
    this.queries = queries;
    this.entity = entity;
    this.syntax = syntax;
    this.report = report;
  }

  /** The columns of all flows, once they are resolved. */
  List<Typer.Output> outputs() {
    return outputs;
  }

  /** {@code first} is the entity's own query or, if it has none, that of its first flow. */
  List<Feeder> resolve(
      QueryTyping.Typed first,
      Map<Statement.Flow, ReadResolver.Reads> flows,
      List<Entity.Field> fields,
      List<Constraint> constraints) {
    List<Feeder> feeders = new ArrayList<>();
    if (!syntax.flows().isEmpty() && syntax.hasOwnQuery()) {
      feeders.add(
          new Feeder(
              Inflow.OWN_QUERY, syntax.name().span(), false, null, first.query(), List.of()));
    }
    flows.forEach(
        (flow, reads) -> {
          QueryTyping.Typed typed = queries.type(reads, syntax.clauses().has(Clause.MERGE_BY));
          Contract contract = new Contract(entity, typed.result().outputs(), report);
          outputs.addAll(typed.result().outputs());
          if (!typed.query().columns().isEmpty()
              && !first.query().columns().isEmpty()
              && !fields.isEmpty()
              && !flow.query().equals(syntax.query())
              && contract.checkNames(true, false)) {
            if (syntax.clauses().has(Clause.CONFORM)
                || !syntax.repairs().isEmpty()
                || constraints.stream().anyMatch(rule -> rule.action() != null)) {
              checkSameColumns(flow, typed.result().outputs(), first.query().columns());
            } else {
              contract.check(fields, Set.of(), null);
            }
          }
          feeders.add(
              new Feeder(
                  flow.name().key(),
                  flow.name().span(),
                  flow.once(),
                  FlowDeclarations.earlierName(flow).orElse(null),
                  typed.query(),
                  flow.notes()));
        });
    feeders.forEach(this::checkStreams);
    return List.copyOf(feeders);
  }

  /**
   * The rows of all queries go through the same conversions and expectations, and into the same
   * companion tables.
   */
  private void checkSameColumns(
      Statement.Flow flow, List<Typer.Output> given, List<Column> wanted) {
    String other =
        syntax.hasOwnQuery()
            ? "the query of `" + entity + "`"
            : "the flow `" + syntax.flows().get(0).name().text() + "`";
    String why =
        "; where rows are repaired, converted, checked or merged, all queries give the same columns";
    for (Typer.Output output : given) {
      Column column = output.column();
      Optional<Column> same = Column.find(wanted, column.name());
      if (same.isEmpty()) {
        report.add(
            Code.CONTRACT.at(
                output.span(),
                other + " gives no column `" + column.name() + "`",
                "leave it out, or select it there too" + why));
      } else if (!same.get().type().equals(column.type())) {
        report.add(
            Code.CONTRACT.at(
                output.span(),
                "`"
                    + column.name()
                    + "` is "
                    + column.type().sql()
                    + " here, and "
                    + same.get().type().sql()
                    + " in "
                    + other,
                "CAST one of them" + why));
      }
    }
    Column.except(wanted, given.stream().map(Typer.Output::column).toList())
        .forEach(
            missing ->
                report.add(
                    Code.CONTRACT.at(
                        flow.name().span(),
                        "this flow lacks the column `"
                            + missing.name()
                            + "`, which "
                            + other
                            + " gives",
                        "select `CAST(NULL AS "
                            + missing.type().sql()
                            + ") AS "
                            + Quote.name(missing.name())
                            + "`"
                            + why)));
  }

  private void checkStreams(Feeder feeder) {
    Optional<TableRead> stream =
        feeder.query().reads().stream().filter(TableRead::stream).findFirst();
    if (feeder.once() && stream.isPresent()) {
      report.add(
          Code.STREAM.at(
              stream.get().span(),
              "a flow with ONCE reads its sources whole",
              "remove STREAM, or ONCE"));
    } else if (!feeder.once() && stream.isEmpty() && !feeder.query().columns().isEmpty()) {
      report.add(
          Code.STREAM.at(
              feeder.span(),
              "this query has no STREAM, so each run would add all its rows again",
              feeder.name().equals(Inflow.OWN_QUERY)
                  ? "read a source with STREAM, or make the query a flow with ONCE"
                  : "read a source with STREAM, or add ONCE"));
    }
  }
}
