package dev.lakespec.lsp.scopes;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Adds the sources of one {@code FROM} to a scope, and resolves the conditions of its joins. */
final class FromClause {
  private static final List<String> OF_A_CHANGE_FEED =
      List.of("_change_type", "_commit_version", "_commit_timestamp");

  private final Findings found;
  private final Scope scope;
  private final Queries queries;
  private final Expressions expressions;

  FromClause(Findings found, Scope scope) {
    this.found = found;
    this.scope = scope;
    this.queries = new Queries(found);
    this.expressions = new Expressions(found);
  }

  void walk(List<Term> terms) {
    if (Term.is(terms, 0, "values")) {
      int rows = 1;
      while (Term.is(terms, rows + 1, ",")) {
        rows += 2;
      }
      aliased(Source.unnamed(List.of()), terms, Math.min(rows + 1, terms.size()));
      return;
    }
    int start = 0;
    int joinKind = 0;
    boolean isRight = false;
    for (int at = 0; at <= terms.size(); at++) {
      boolean isLateralView = Term.is(terms, at, "lateral") && Term.is(terms, at + 1, "view");
      boolean inLateralView = Term.is(terms, start, "view") && Term.is(terms, start - 1, "lateral");
      if (at == terms.size()
          || isLateralView
          || Term.is(terms, at, "join")
          || (Term.is(terms, at, ",") && !inLateralView)) {
        List<Term> part = terms.subList(start, at - joinKind);
        if (inLateralView) {
          lateralView(part);
        } else if (!part.isEmpty()) {
          relation(part, isRight);
        }
        isRight = terms.subList(at - joinKind, at).stream().anyMatch(word -> word.is("right"));
        if (isSemiJoin(terms, start) && !scope.sources.isEmpty()) {
          // Only the condition sees the right side of such a join.
          scope.sources.remove(scope.sources.size() - 1);
        }
        start = at + 1;
      }
      joinKind =
          at < terms.size()
                  && terms.get(at).isOneOf(SqlWords.JOIN_KINDS)
                  && !Term.is(terms, at - 1, ".")
              ? joinKind + 1
              : 0;
    }
  }

  private static boolean isSemiJoin(List<Term> terms, int start) {
    return Term.is(terms, start - 2, "semi") || Term.is(terms, start - 2, "anti");
  }

  /** {@code VIEW [OUTER] generator(...) table [AS] column, ...}. */
  private void lateralView(List<Term> terms) {
    int call = Term.indexOf(terms, "(");
    if (call < terms.size()) {
      expressions.walk(terms.subList(call - 1, call + 1), scope);
      List<Output> names =
          Lists.from(terms, call + 1).stream()
              .filter(name -> name.isName() && !name.is("as"))
              .map(name -> found.define(name, null))
              .toList();
      if (!names.isEmpty()) {
        scope.sources.add(
            new Source(
                List.of(names.get(0).key()),
                names.get(0).symbol(),
                Lists.from(names, 1),
                List.of()));
      }
    }
  }

  private void relation(List<Term> terms, boolean isRight) {
    boolean isLateral = Term.is(terms, 0, "lateral");
    boolean isStream = Term.is(terms, 0, "stream") && terms.size() > 1 && !Term.is(terms, 1, ".");
    int at = isLateral || isStream ? 1 : 0;
    List<Term> name = Term.dottedName(terms, at);
    at += Math.max(0, 2 * name.size() - 1);
    List<Term> inside = Term.is(terms, at, "(") ? terms.get(at++).inside() : null;
    if (inside == null) {
      at = aliased(table(name), terms, at);
    } else if (!name.isEmpty()) {
      at = aliased(function(name, inside), terms, at);
    } else if (Term.isQuery(inside)) {
      at =
          aliased(
              Source.unnamed(
                  queries.walk(inside, isLateral ? scope : requireNonNull(scope.outer()))),
              terms,
              at);
    } else if (Expressions.isReference(inside)) {
      at = aliased(table(Term.dottedName(inside, 0)), terms, at);
    } else {
      walk(inside);
    }
    List<Term> rest = Lists.from(terms, at);
    int using = Term.indexOf(rest, "using");
    int on = Math.min(using, Term.indexOf(rest, "on"));
    // WATERMARK and PIVOT name columns.
    for (int word = 0; word < on; word++) {
      if (rest.get(word).isOneOf(Set.of("watermark", "pivot", "unpivot"))) {
        expressions.walk(rest.subList(word + 1, on), scope);
      }
    }
    if (Term.is(rest, using + 1, "(") && scope.sources.size() > 1) {
      using(rest.get(using), rest.get(using + 1), isRight);
    } else {
      expressions.walk(Lists.from(rest, on), scope);
    }
  }

  private Source table(List<Term> name) {
    found.noteCursor(name, scope, true);
    List<String> keys = Term.keys(name);
    Optional<Source> source =
        (keys.size() == 1 ? scope.cte(keys.get(0)) : Optional.<Source>empty())
            .or(() -> found.tables.find(keys));
    source.ifPresent(each -> found.add(Term.spanOf(name), each.symbol(), Mention.Role.USES));
    return source.orElse(new Source(keys, null, List.of(), List.of()));
  }

  private Source function(List<Term> name, List<Term> arguments) {
    if (name.get(0).is("table_changes")
        && !arguments.isEmpty()
        && arguments.get(0).token().kind() == Token.Kind.STRING) {
      Term string = arguments.get(0);
      Optional<Source> table =
          found.tables.find(
              SqlScanner.tokens(Quote.stringValue(string.token().text())).code().stream()
                  .filter(Token::isName)
                  .map(Token::key)
                  .toList());
      table.ifPresent(each -> found.add(string.span(), each.symbol(), Mention.Role.IN_STRING));
      return withChangeFeed(
          Source.unnamed(table.map(Source::columns).orElse(List.of())), name.get(0));
    }
    expressions.walk(arguments, scope);
    return Source.unnamed(List.of());
  }

  private static Source withChangeFeed(Source source, Term cause) {
    return new Source(
        source.name(),
        source.symbol(),
        source.columns(),
        Lists.concat(
            source.hidden(),
            OF_A_CHANGE_FEED.stream()
                .map(name -> Output.local(new Name(name, cause.span()), null))
                .toList()));
  }

  /** Adds a source under the alias that follows it, if one does. Returns the index after both. */
  private int aliased(Source source, List<Term> terms, int start) {
    int at = start;
    Source read = source;
    while (true) {
      if (Term.is(terms, at, "with") && Term.is(terms, at + 1, "(")) {
        List<Term> options = terms.get(at + 1).inside();
        read =
            Term.indexOf(options, "readChangeFeed") < options.size()
                ? withChangeFeed(read, terms.get(at))
                : read;
        at += 2;
      } else if (Term.is(terms, at + 1, "as") && Term.is(terms, at + 2, "of")) {
        at = Math.min(terms.size(), at + 4);
      } else {
        break;
      }
    }
    int watermark = at;
    if (Term.is(terms, at, "watermark")) {
      while (at < terms.size()
          && !(terms.get(at).isOneOf(SqlWords.UNITS) && !Term.is(terms, at - 1, "watermark"))) {
        at++;
      }
      at = Math.min(terms.size(), at + 1);
      expressions.walk(terms.subList(watermark + 1, at), scope.with(read.columns()));
    }
    boolean hasAs = Term.is(terms, at, "as");
    at += hasAs ? 1 : 0;
    if (Term.isName(terms, at) && (hasAs || !terms.get(at).isOneOf(SqlWords.AFTER_A_TABLE))) {
      Output alias = found.define(terms.get(at++), null);
      read =
          new Source(
              List.of(alias.key()),
              alias.symbol(),
              Term.is(terms, at, "(") ? queries.defineAll(terms.get(at++)) : read.columns(),
              read.hidden());
    }
    scope.sources.add(read);
    return at;
  }

  private void using(Term keyword, Term list, boolean isRight) {
    Source right = Lists.last(scope.sources);
    List<List<Findings.Side>> columns = new ArrayList<>();
    for (Term name : list.inside().stream().filter(Term::isName).toList()) {
      found.noteCursor(List.of(name), scope, false);
      List<Findings.Side> sides =
          Stream.concat(
                  scope.sources.subList(0, scope.sources.size() - 1).stream()
                      .flatMap(source -> side(source, name))
                      .limit(1),
                  side(right, name))
              .toList();
      sides.forEach(side -> found.add(name.span(), side.column().symbol(), Mention.Role.JOINS));
      if (sides.size() == 2) {
        columns.add(sides);
        scope.joined.removeIf(earlier -> earlier.key().equals(name.key()));
        scope.joined.add(sides.get(isRight ? 1 : 0).column());
      }
    }
    found.joins().add(new Findings.Using(keyword.span().through(list.span()), columns));
  }

  private static Stream<Findings.Side> side(Source source, Term name) {
    return Output.find(source.columns(), name.key()).stream()
        .map(column -> new Findings.Side(source.qualifier(), column));
  }
}
