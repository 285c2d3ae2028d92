package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.semantics.typing.Input;
import dev.lakespec.compiler.internal.semantics.typing.PushedFilter;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.types.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Types the query of an entity or an assertion, and gives it the spelling that the model needs. */
record QueryTyping(
    ReadResolver resolver,
    Dialect dialect,
    Typer typer,
    Memo memo,
    Function<Relation, Input> columns,
    boolean oneWatermark) {
  record Typed(Query query, Typer.Result result) {
    static Typed of(Query query, Typer.Result result) {
      return new Typed(
          query.typed(
              result.outputs().stream().map(Typer.Output::column).toList(),
              query.reads().stream()
                  .flatMap(read -> read.entity().stream())
                  .filter(name -> result.rescued().contains(name.toString()))
                  .collect(toSet()),
              result.keepsState(),
              result.uses()),
          result);
    }
  }

  /** The result has no columns if the query, or any of its inputs, has an error. */
  Typed type(ReadResolver.Reads written, boolean merged) {
    Map<List<String>, Input> inputs = inputsOf(written);
    return Optional.of(written)
        .filter(
            reads ->
                reads.valid()
                    && inputs.values().stream().noneMatch(input -> input.columns().isEmpty()))
        .flatMap(reads -> resolver.portable(reads, sql -> typer.probe(sql, inputs, memo)))
        .flatMap(
            portable ->
                typer
                    .query(
                        portable.parsed(), inputs, new Typer.Streaming(merged, oneWatermark), memo)
                    .map(result -> Typed.of(spelled(written.query(), portable.query()), result)))
        .orElseGet(() -> Typed.of(written.query(), Typer.Result.UNKNOWN));
  }

  private Query spelled(Query written, Query portable) {
    return dialect.spelling() == Dialect.Spelling.AS_WRITTEN
            || portable.text().equals(written.text())
        ? written
        : portable.translating(written);
  }

  private Map<List<String>, Input> inputsOf(ReadResolver.Reads reads) {
    Map<List<String>, Input> inputs = new HashMap<>();
    reads.relations().forEach((name, relation) -> inputs.put(name, columns.apply(relation)));
    return inputs;
  }

  /** A filter at one read of a table, and the place of what kept it from there. */
  record Pushed(Relation table, PushedFilter filter, @Nullable Span place) {}

  /**
   * Pushes a filter on these columns of a query that has no error, by their positions, down to each
   * read.
   */
  List<Pushed> pushDown(ReadResolver.Reads written, List<Integer> positions) {
    Map<List<String>, Input> inputs = inputsOf(written);
    ParsedQuery query =
        resolver.portable(written, sql -> typer.probe(sql, inputs, memo)).orElseThrow().parsed();
    Map<String, Relation> tables = new HashMap<>();
    written
        .relations()
        .values()
        .forEach(
            relation -> tables.put(String.join(".", ReadResolver.fullName(relation)), relation));
    return typer.pushDown(query, inputs, positions, memo).orElse(List.of()).stream()
        .map(
            filter ->
                new Pushed(
                    requireNonNull(tables.get(filter.table())),
                    filter,
                    filter.place() == null
                        ? null
                        : query.sql().span(filter.place().first(), filter.place().last())))
        .toList();
  }

  /** The same for a filter on expressions over the columns of a view. */
  List<Pushed> pushDown(Entity view, List<String> values) {
    String query =
        SqlFormat.query(
            "SELECT "
                + IntStream.range(0, values.size())
                    .mapToObj(at -> values.get(at) + " AS _" + at)
                    .collect(joining(", ")),
            "FROM "
                + SqlFormat.block(List.of(requireNonNull(view.query()).text()))
                + " AS v ("
                + Quote.names(Column.names(view.columns()))
                + ")");
    return pushDown(
        resolver.resolve(SqlScanner.tokens(query), view.name().layer()).orElseThrow(),
        IntStream.range(0, values.size()).boxed().toList());
  }
}
