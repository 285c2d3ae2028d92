package dev.lakespec.lsp.scopes;

import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that can be used at one place in a query. */
public final class Scope {
  private final @Nullable Scope outer;
  final Map<String, Source> ctes = new LinkedHashMap<>();
  final List<Source> sources = new ArrayList<>();

  /** The columns that {@code USING} has made one, each as the side that gives its value has it. */
  final List<Output> joined = new ArrayList<>();

  /** Names from the select list, which count if no source has such a column. */
  final List<Output> aliases = new ArrayList<>();

  Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  /** The scope of an expression over one row. */
  public static Scope of(List<Output> columns) {
    return new Scope(null).with(columns);
  }

  /** An inner scope, in which these names win. */
  Scope with(List<Output> columns) {
    Scope inner = new Scope(this);
    inner.sources.add(Source.unnamed(columns));
    return inner;
  }

  @Nullable Scope outer() {
    return outer;
  }

  private Stream<Scope> outwards() {
    return Stream.iterate(this, Objects::nonNull, scope -> scope.outer);
  }

  Optional<Source> cte(String key) {
    return outwards().flatMap(scope -> Stream.ofNullable(scope.ctes.get(key))).findFirst();
  }

  public Optional<Source> source(List<String> qualifier) {
    return sourcesInSight().stream().filter(source -> source.answersTo(qualifier)).findFirst();
  }

  public Optional<Output> column(String key) {
    return outwards()
        .flatMap(
            scope ->
                Stream.of(
                    Stream.of(scope.joined),
                    scope.sources.stream().map(Source::allColumns),
                    Stream.of(scope.aliases)))
        .flatMap(lists -> lists)
        .flatMap(columns -> Output.find(columns, key).stream())
        .findFirst();
  }

  /** The innermost first. */
  public List<Source> sourcesInSight() {
    return outwards().flatMap(scope -> scope.sources.stream()).toList();
  }

  public List<Output> aliasesInSight() {
    return outwards().flatMap(scope -> scope.aliases.stream()).toList();
  }

  public List<String> ctesInSight() {
    return outwards().flatMap(scope -> scope.ctes.keySet().stream()).toList();
  }

  /** The sources whose columns a bare {@code *} gives. */
  List<Source> underStar() {
    List<Source> own =
        outwards()
            .map(scope -> scope.sources)
            .filter(each -> !each.isEmpty())
            .findFirst()
            .orElse(List.of());
    if (joined.isEmpty()) {
      return own;
    }
    return Lists.concat(
        List.of(Source.unnamed(joined)),
        own.stream()
            .map(
                each ->
                    new Source(
                        each.name(),
                        each.symbol(),
                        each.columns().stream()
                            .filter(column -> Output.find(joined, column.key()).isEmpty())
                            .toList(),
                        List.of()))
            .toList());
  }
}
