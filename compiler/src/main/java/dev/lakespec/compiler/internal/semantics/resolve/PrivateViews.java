package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.references.LayerReads;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.internal.sql.Margins;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the query of each {@code PRIVATE VIEW} in place of its name. Several threads share one
 * instance.
 */
record PrivateViews(
    Declarations declared,
    Macros macros,
    Function<Tokens, Optional<ParsedQuery>> parser,
    Report report) {

  /** The query with every private view inlined. It is empty after an error. */
  Optional<ParsedQuery> inlinedIn(ParsedQuery query, @Nullable String layer) {
    return query.references().stream().anyMatch(table -> viewNamed(table, layer).isPresent())
        ? inlined(query, layer, List.of()).flatMap(parser)
        : Optional.of(query);
  }

  /** The query of one view, with the views that it reads inlined. */
  Optional<ParsedQuery> queryOf(EntityName view) {
    return queryOf(view, List.of());
  }

  private Optional<ParsedQuery> queryOf(EntityName view, List<EntityName> readers) {
    return macros
        .expand(AuthoredSql.query(requireNonNull(declared.privateViews.get(view)).query()))
        .flatMap(parser)
        .flatMap(query -> inlined(query, view.layer(), Lists.plus(readers, view)))
        .flatMap(parser);
  }

  private Optional<EntityName> viewNamed(ParsedQuery.Reference table, @Nullable String layer) {
    List<String> name = table.name().stream().map(Name::key).toList();
    if (declared.privateViews.isEmpty() || name.size() > 2 || (name.size() == 1 && layer == null)) {
      return Optional.empty();
    }
    if (name.size() == 2
        && name.get(0).equals(ReadResolver.LIVE)
        && !declared.layers.containsKey(ReadResolver.LIVE)) {
      List<EntityName> named =
          Stream.concat(
                  declared.privateViews.keySet().stream(), declared.entities.keySet().stream())
              .filter(each -> each.name().equals(name.get(1)))
              .toList();
      return named.stream()
          .filter(only -> named.size() == 1 && declared.privateViews.containsKey(only))
          .findFirst();
    }
    return Optional.of(
            new EntityName(
                name.size() == 1 ? requireNonNull(layer) : name.get(0), Lists.last(name)))
        .filter(declared.privateViews::containsKey);
  }

  /**
   * {@code views} are those whose queries hold this one, if any. In a view, each name gets its
   * layer, since a reader may have another layer or a CTE of that name.
   */
  private Optional<Tokens> inlined(
      ParsedQuery query, @Nullable String layer, List<EntityName> views) {
    Tokens sql = query.sql();
    List<Token> tokens = new ArrayList<>();
    int copied = 0;
    for (ParsedQuery.Reference table : query.references()) {
      EntityName view = viewNamed(table, layer).orElse(null);
      Token name = sql.get(table.first());
      if (view == null) {
        if (!views.isEmpty()) {
          tokens.addAll(sql.slice(copied, table.first()).all());
          copied = table.first();
          qualifyInView(
              table, requireNonNull(layer), sql.span(table.first(), table.last()), name, tokens);
          copied += table.changes() ? 1 : 0;
        }
        continue;
      }
      Optional<Tokens> body =
          bodyFor(table, view, layer, views, sql.span(table.first(), table.last()));
      if (body.isEmpty()) {
        return Optional.empty();
      }
      int from = table.start(sql);
      tokens.addAll(sql.slice(copied, from).all());
      String margin = Margins.at(sql, from);
      tokens.addAll(written("(\n" + margin + "  ", name));
      tokens.addAll(Margins.indented(body.get(), margin + "  ").all());
      tokens.addAll(written("\n" + margin + ")", name));
      copied = table.end(sql) + 1;
      if (table.alias() == null) {
        tokens.addAll(sql.slice(copied, Math.max(copied, table.aliasAfter() + 1)).all());
        copied = Math.max(copied, table.aliasAfter() + 1);
        tokens.addAll(written(" AS " + Quote.name(view.name()), name));
      }
      if (tokens.size() > Limits.MACRO_CHARACTERS) {
        throw Limits.privateViews(name.span());
      }
    }
    tokens.addAll(sql.slice(copied, sql.size()).all());
    return Optional.of(new Tokens(tokens));
  }

  private void qualifyInView(
      ParsedQuery.Reference table, String layer, Span span, Token name, List<Token> tokens) {
    List<String> parts =
        table.name().size() == 1 ? List.of(layer, table.name().get(0)) : table.name();
    if (parts.size() == 2 && declared.layers.containsKey(Name.key(parts.get(0)))) {
      checkLayer(layer, Name.key(parts.get(0)), Name.key(String.join(".", parts)), span);
    }
    if (table.changes()) {
      tokens.add(name.withText(Quote.string(Quote.dottedName(parts))));
    } else if (table.name().size() == 1) {
      tokens.addAll(written(Quote.name(layer) + ".", name));
    }
  }

  private void checkLayer(String reader, String read, String table, Span span) {
    LayerReads.refusal(requireNonNull(declared.layers.get(reader)), read, table, span)
        .ifPresent(report::add);
  }

  private Optional<Tokens> bodyFor(
      ParsedQuery.Reference table,
      EntityName view,
      @Nullable String layer,
      List<EntityName> views,
      Span span) {
    if (layer != null) {
      checkLayer(layer, view.layer(), view.toString(), span);
    }
    if (views.contains(view)) {
      report.add(
          Code.CYCLE.at(
              span,
              "`" + view + "` reads itself",
              "remove one of these reads; a private view is written out in each query that reads it"));
      return Optional.empty();
    }
    if (table.changes() || table.timeTravel() || !table.options().isEmpty()) {
      report.add(
          Code.SQL_ANALYSIS.at(
              span,
              "`" + view + "` is a private view, so it has no versions, changes or options",
              "put that on the tables that its query reads"));
      return Optional.empty();
    }
    return queryOf(view, views)
        .filter(
            body -> {
              boolean isStream = body.references().stream().anyMatch(ParsedQuery.Reference::stream);
              if (isStream != table.stream()) {
                report.add(
                    Code.STREAM.at(
                        span,
                        "the query of `" + view + "` reads " + (isStream ? "a" : "no") + " stream",
                        isStream
                            ? "write `STREAM " + view + "`"
                            : "remove STREAM here, or add it there"));
              }
              return isStream == table.stream();
            })
        .map(body -> body.sql().trimmed());
  }

  private static List<Token> written(String sql, Token origin) {
    return SqlScanner.tokens(sql).all().stream()
        .map(token -> origin.with(token.kind(), token.text()))
        .toList();
  }
}
