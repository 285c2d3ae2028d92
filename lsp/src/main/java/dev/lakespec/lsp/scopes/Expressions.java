package dev.lakespec.lsp.scopes;

import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Resolves the names in an expression. */
public final class Expressions {
  /** With three arguments, these take a unit such as {@code DAY} first. */
  private static final Set<String> TAKE_A_UNIT =
      Set.of(
          "timestampadd",
          "timestampdiff",
          "timediff",
          "dateadd",
          "date_add",
          "datediff",
          "date_diff");

  /** In these, {@code (a, b)} is a list of columns. */
  private static final Set<String> TAKE_LISTS = Set.of("rollup", "cube", "sets");

  private final Findings found;

  public Expressions(Findings found) {
    this.found = found;
  }

  public void walk(List<Term> terms, Scope scope) {
    Term.items(terms).forEach(item -> argument(item, scope));
  }

  private void argument(List<Term> terms, Scope scope) {
    if (Term.is(terms, 1, "-") && Term.is(terms, 2, ">")) {
      List<Term> parameters = terms.get(0).is("(") ? terms.get(0).inside() : terms.subList(0, 1);
      operands(
          Lists.from(terms, 3),
          scope.with(
              parameters.stream()
                  .filter(Term::isName)
                  .map(name -> found.define(name, null))
                  .toList()));
    } else {
      operands(
          Term.is(terms, 1, "=") && Term.is(terms, 2, ">") ? Lists.from(terms, 3) : terms, scope);
    }
  }

  private void operands(List<Term> terms, Scope scope) {
    for (int at = 0; at < terms.size(); at++) {
      Term term = terms.get(at);
      if (term.is("as")) {
        // A type or an alias follows.
        return;
      } else if (Term.isQuery(term.inside())) {
        new Queries(found).walk(term.inside(), scope);
      } else if (!term.isName()) {
        walk(term.inside(), scope);
      } else if (!isKeyword(terms, at) && !Term.is(terms, at - 1, ".")) {
        List<Term> name = Term.dottedName(terms, at);
        at += 2 * name.size() - 2;
        if (Term.is(terms, at + 1, "(") && !Term.isQuery(terms.get(at + 1).inside())) {
          call(name, terms.get(++at).inside(), scope);
        } else {
          reference(name, scope, Mention.Role.USES);
        }
      }
    }
  }

  /** A word that follows an operand is a keyword, as are those before {@code BY} or a string. */
  private static boolean isKeyword(List<Term> terms, int at) {
    Term word = terms.get(at);
    return word.isOneOf(SqlWords.OPERATORS)
        || (word.isOneOf(SqlWords.TAKE_BY) && Term.is(terms, at + 1, "by"))
        || (at + 1 < terms.size() && terms.get(at + 1).token().kind() == Token.Kind.STRING)
        || Term.is(terms, at - 1, ":")
        || Term.is(terms, at - 1, "over")
        || (at > 0 && endsOperand(terms.get(at - 1)));
  }

  static boolean endsOperand(Term term) {
    return term.token().kind() != Token.Kind.SYMBOL
        ? !term.isOneOf(SqlWords.OPERATORS)
        : term.is("(") || term.is("[");
  }

  private void call(List<Term> name, List<Term> inside, Scope scope) {
    String function = String.join(".", Term.keys(name));
    found.noteCursor(name, scope, false);
    found.add(
        Term.spanOf(name), new Symbol.Declared(Symbol.Kind.FUNCTION, function), Mention.Role.USES);
    List<List<Term>> arguments = Term.items(inside);
    if (function.equals("extract") && !inside.isEmpty()) {
      walk(Lists.from(inside, 1), scope);
    } else if (function.equals("struct")) {
      arguments.forEach(each -> field(each, scope));
    } else {
      for (List<Term> each :
          Lists.from(arguments, TAKE_A_UNIT.contains(function) && arguments.size() == 3 ? 1 : 0)) {
        if (function.equals("arrays_zip") && isReference(each)) {
          reference(Term.dottedName(each, 0), scope, Mention.Role.ZIPPED);
        } else if (isRow(each) && !TAKE_LISTS.contains(function)) {
          Term.items(each.get(0).inside()).forEach(item -> field(item, scope));
        } else {
          argument(each, scope);
        }
      }
    }
  }

  /** Whether it is {@code (a, b)}, which is short for {@code struct(a, b)}. */
  private static boolean isRow(List<Term> terms) {
    return terms.size() == 1
        && terms.get(0).is("(")
        && !Term.isQuery(terms.get(0).inside())
        && Term.items(terms.get(0).inside()).size() > 1;
  }

  private void field(List<Term> terms, Scope scope) {
    if (isReference(terms)) {
      reference(Term.dottedName(terms, 0), scope, Mention.Role.NAMES_FIELD);
    } else if (isStar(terms)) {
      star(terms, scope)
          .forEach(
              column -> found.add(Term.spanOf(terms), column.symbol(), Mention.Role.UNDER_STAR));
    } else {
      operands(terms, scope);
    }
  }

  static boolean isReference(List<Term> terms) {
    return 2 * Term.dottedName(terms, 0).size() - 1 == terms.size();
  }

  static boolean isStar(List<Term> terms) {
    int parts = Term.dottedName(terms, 0).size();
    return Term.is(terms, 2 * parts, "*") && (parts == 0 || Term.is(terms, 2 * parts - 1, "."));
  }

  /** The columns of {@code [qualifier.]* [EXCEPT (...)]}. */
  List<Output> star(List<Term> terms, Scope scope) {
    List<Term> name = Term.dottedName(terms, 0);
    Optional<Source> named = scope.source(Term.keys(name));
    named.ifPresent(
        source -> found.add(Term.spanOf(name), source.symbol(), Mention.Role.QUALIFIES));
    List<Source> sources =
        name.isEmpty()
            ? scope.underStar()
            : List.of(
                named.orElseGet(
                    () ->
                        Source.unnamed(
                            reference(name, scope, Mention.Role.USES)
                                .map(Output::fields)
                                .orElse(List.of()))));
    Term except = Lists.last(terms).is("(") ? Lists.last(terms) : null;
    Scope covered = new Scope(scope);
    covered.sources.addAll(sources);
    Set<Symbol> excluded = new HashSet<>();
    for (List<Term> item : Term.items(except == null ? List.of() : except.inside())) {
      reference(Term.dottedName(item, 0), covered, Mention.Role.USES)
          .ifPresent(column -> excluded.add(column.symbol()));
    }
    String written = name.isEmpty() ? null : Term.spanOf(name).text() + ".";
    return sources.stream()
        .flatMap(
            source ->
                source.columns().stream()
                    .filter(column -> !excluded.contains(column.symbol()))
                    .map(
                        column ->
                            column.givenBy(
                                new Output.Starred(
                                    terms.get(2 * name.size()).span(),
                                    except == null ? null : except.token().span(),
                                    Lists.last(terms).span(),
                                    written != null
                                        ? written
                                        : sources.size() > 1 ? source.qualifier() : ""))))
        .toList();
  }

  /** Resolves {@code [qualifier.]column[.field...]}. Its last part gets the role. */
  Optional<Output> reference(List<Term> name, Scope scope, Mention.Role role) {
    found.noteCursor(name, scope, false);
    for (int parts = name.size() - 1; parts > 0; parts--) {
      List<Term> qualifier = name.subList(0, parts);
      Source source = scope.source(Term.keys(qualifier)).orElse(null);
      Optional<Output> column =
          source == null
              ? Optional.empty()
              : Output.find(source.allColumns(), name.get(parts).key());
      if (source != null && (column.isPresent() || scope.column(name.get(0).key()).isEmpty())) {
        found.add(Term.spanOf(qualifier), source.symbol(), Mention.Role.QUALIFIES);
        return column.flatMap(each -> path(each, Lists.from(name, qualifier.size()), role));
      }
    }
    return name.stream()
        .findFirst()
        .flatMap(first -> scope.column(first.key()))
        .flatMap(column -> path(column, name, role));
  }

  private Optional<Output> path(Output column, List<Term> name, Mention.Role role) {
    found.add(name.get(0).span(), column.symbol(), name.size() == 1 ? role : Mention.Role.USES);
    return name.size() == 1
        ? Optional.of(column)
        : Output.find(column.fields(), name.get(1).key())
            .flatMap(field -> path(field, Lists.from(name, 1), role));
  }
}
