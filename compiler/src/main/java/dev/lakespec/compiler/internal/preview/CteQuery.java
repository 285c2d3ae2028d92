package dev.lakespec.compiler.internal.preview;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.semantics.typing.Input;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.preview.Preview;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** An entity's query, cut after one of its CTEs and made to select from that. */
record CteQuery(Query query) {
  static CteQuery of(Entity entity, String name) {
    Set<String> known = new LinkedHashSet<>();
    for (Query query : entity.queries()) {
      Tokens sql = SqlScanner.tokens(query.text());
      Map<String, Integer> ends = endsOfCtes(sql);
      known.addAll(ends.keySet());
      Integer end = ends.get(Name.key(name));
      if (end != null) {
        return new CteQuery(
            query.cut(sql.offsetOf(end + 1), "\nSELECT * FROM " + Quote.name(name)));
      }
    }
    throw new LakeFailure(
        "the query of `" + entity.name() + "` has no CTE `" + name + "`",
        known.isEmpty()
            ? "it does not start with WITH; leave --cte out"
            : "use " + Suggestions.oneOf(known));
  }

  /** The closing parenthesis of each CTE of the outermost WITH, by the CTE's name. */
  private static Map<String, Integer> endsOfCtes(Tokens sql) {
    Map<String, Integer> ends = new LinkedHashMap<>();
    for (int at = sql.next(-1); sql.is(at, ends.isEmpty() ? "with" : ","); at = sql.next(at)) {
      at =
          sql.next(
              sql.is(sql.next(at), "recursive") && !sql.is(sql.next(sql.next(at)), "as")
                  ? sql.next(at)
                  : at);
      String name = sql.get(at).key();
      // A list of columns is followed by the query, with or without AS.
      do {
        at = sql.is(sql.next(at), "(") ? sql.closing(sql.next(at)) : sql.next(at);
      } while (!sql.is(at, ")") || sql.is(sql.next(at), "as") || sql.is(sql.next(at), "max"));
      ends.put(name, at);
    }
    return ends;
  }

  /**
   * The origins of each column, by its name in lower case. If the query cannot be typed on its own,
   * as when it calls an external function, any column may derive from all that it reads.
   */
  Map<String, List<Origin>> columns(Model model) {
    Report report = new Report();
    List<Input> inputs = query.reads().stream().map(read -> inputOf(read, model)).toList();
    return ParsedQuery.of(SqlScanner.tokens(query.text()), Memo.empty(), report)
        .filter(parsed -> parsed.references().size() == inputs.size())
        .flatMap(
            parsed ->
                new Typer(List.of(), report)
                    .query(
                        parsed,
                        IntStream.range(0, inputs.size())
                            .boxed()
                            .collect(
                                toMap(
                                    at -> parsed.references().get(at).name(),
                                    inputs::get,
                                    (one, same) -> one)),
                        Typer.Streaming.USUAL,
                        Memo.empty()))
        .map(
            typed ->
                typed.outputs().stream()
                    .collect(
                        toMap(
                            output -> output.column().key(), Typer.Output::origins, Lists::concat)))
        .orElseGet(
            () ->
                Map.of(
                    Preview.ANY_COLUMN,
                    inputs.stream()
                        .flatMap(
                            input ->
                                input.columns().stream()
                                    .map(
                                        column ->
                                            Origin.of(
                                                String.join(".", input.name()),
                                                column.name(),
                                                Origin.Way.DERIVED)))
                        .toList()));
  }

  private static Input inputOf(TableRead read, Model model) {
    Entity entity = model.entityBehind(read).orElse(null);
    return read.relation() instanceof Relation.Own own && entity != null
        ? new Input(
            List.of(own.table().layer(), own.table().name()),
            entity.columnsOf(own.table()),
            entity.hiddenColumns())
        : new Input(
            ((Relation.External) read.relation()).name().keys(),
            List.copyOf(
                requireNonNull(model.lineages().byTable().get(Name.key(read.relation().toString())))
                    .columns()
                    .values()));
  }
}
