package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.typing.Input;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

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
              result.keepsState()),
          result);
    }
  }

  /** The result has no columns if the query, or any of its inputs, has an error. */
  Typed type(ReadResolver.Reads written, boolean merged) {
    Map<List<String>, Input> inputs = new HashMap<>();
    written.relations().forEach((name, relation) -> inputs.put(name, columns.apply(relation)));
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
}
