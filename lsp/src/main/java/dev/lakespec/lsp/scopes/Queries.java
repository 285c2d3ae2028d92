package dev.lakespec.lsp.scopes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Resolves the names in a query. */
public final class Queries {
  private final Findings found;
  private final Expressions expressions;

  public Queries(Findings found) {
    this.found = found;
    this.expressions = new Expressions(found);
  }

  /** Returns those columns of the result that have a name. */
  public List<Output> walk(List<Term> terms) {
    return walk(terms, new Scope(null));
  }

  List<Output> walk(List<Term> terms, Scope outer) {
    Scope scope = new Scope(outer);
    List<Term> body = Term.is(terms, 0, "with") ? afterCtes(terms, scope) : terms;
    List<Output> first = null;
    int start = 0;
    for (int at = 0; at <= body.size(); at++) {
      if (at == body.size() || isSetOperator(body, at)) {
        List<Output> columns = block(body.subList(Math.min(start, at), at), scope, first);
        first = first == null ? columns : first;
        start = at + (Term.is(body, at + 1, "all") || Term.is(body, at + 1, "distinct") ? 2 : 1);
      }
    }
    return requireNonNull(first);
  }

  private static boolean isSetOperator(List<Term> terms, int at) {
    return terms.get(at).isOneOf(SqlWords.SET_OPERATORS)
        && !Term.is(terms, at - 1, "*")
        && !Term.is(terms, at - 1, ".");
  }

  private List<Term> afterCtes(List<Term> terms, Scope scope) {
    boolean recursive = Term.is(terms, 1, "recursive") && !Term.is(terms, 2, "as");
    int at = recursive ? 2 : 1;
    while (Term.isName(terms, at)) {
      Term name = terms.get(at++);
      Symbol symbol = found.define(name, null).symbol();
      List<Output> listed =
          Term.is(terms, at, "(") && !Term.isQuery(terms.get(at).inside())
              ? defineAll(terms.get(at++))
              : List.of();
      at += Term.indexOf(Lists.from(terms, at), "(");
      List<Term> query = at < terms.size() ? terms.get(at++).inside() : List.of();
      Consumer<List<Output>> declare =
          columns ->
              scope.ctes.put(
                  name.key(),
                  new Source(
                      List.of(name.key()), symbol, listed.isEmpty() ? columns : listed, List.of()));
      if (recursive) {
        declare.accept(new Queries(new Findings(found.tables, -1)).walk(query, scope));
      }
      // The query sees only the CTEs before it, also when the cursor's scope is read later.
      Scope earlier = new Scope(scope.outer());
      earlier.ctes.putAll(scope.ctes);
      declare.accept(walk(query, earlier));
      if (!Term.is(terms, at, ",")) {
        break;
      }
      at++;
    }
    return Lists.from(terms, at);
  }

  List<Output> defineAll(Term list) {
    return list.inside().stream()
        .filter(Term::isName)
        .map(name -> found.define(name, null))
        .toList();
  }

  /**
   * One operand of a set operation. {@code first} has the columns of the first operand, unless this
   * is it.
   */
  private List<Output> block(List<Term> terms, Scope outer, @Nullable List<Output> first) {
    Scope scope = new Scope(outer);
    Map<String, List<Term>> clauses = clausesOf(terms);
    List<Term> lead = requireNonNull(clauses.remove(""));
    List<Term> from =
        requireNonNullElse(
            clauses.remove("from"), Term.is(lead, 0, "table") ? Lists.from(lead, 1) : lead);
    new FromClause(found, scope).walk(from);
    List<Term> select = clauses.remove("select");
    List<Output> columns =
        select != null
            ? selectList(select, scope)
            : scope.underStar().stream().flatMap(source -> source.columns().stream()).toList();
    clauses.forEach(
        (word, rest) ->
            expressions.walk(
                rest,
                word.equals("order") || word.equals("sort")
                    ? scope.with(first == null ? columns : first)
                    : scope));
    return columns;
  }

  /** The terms after each clause's first word, and under the empty string those before any. */
  private static Map<String, List<Term>> clausesOf(List<Term> terms) {
    Map<String, List<Term>> clauses = new LinkedHashMap<>();
    List<Term> current = clauses.computeIfAbsent("", any -> new ArrayList<>());
    for (int at = 0; at < terms.size(); at++) {
      if (startsClause(terms, at)) {
        current = clauses.computeIfAbsent(terms.get(at).key(), any -> new ArrayList<>());
      } else if (!terms.get(at).is("as") || !current.equals(clauses.get("window"))) {
        current.add(terms.get(at));
      }
    }
    return clauses;
  }

  private static boolean startsClause(List<Term> terms, int at) {
    Term word = terms.get(at);
    return word.isOneOf(SqlWords.CLAUSES)
        && !Term.is(terms, at - 1, ".")
        && !Term.is(terms, at - 1, "as")
        && !Term.is(terms, at - 1, ":")
        && !(word.is("from") && Term.is(terms, at - 1, "distinct"))
        && (!word.isOneOf(SqlWords.TAKE_BY) || Term.is(terms, at + 1, "by"))
        && (!word.is("window") || (Term.is(terms, at + 2, "as") && Term.is(terms, at + 3, "(")));
  }

  private List<Output> selectList(List<Term> terms, Scope scope) {
    List<Output> columns = new ArrayList<>();
    for (List<Term> item :
        Term.items(
            Lists.from(terms, Term.is(terms, 0, "distinct") || Term.is(terms, 0, "all") ? 1 : 0))) {
      Term last = Lists.last(item);
      boolean hasAs = Term.is(item, item.size() - 2, "as");
      if (Expressions.isStar(item)) {
        columns.addAll(expressions.star(item, scope));
      } else if (Expressions.isReference(item)) {
        // An unknown column still names one of the result.
        columns.add(
            expressions
                .reference(Term.dottedName(item, 0), scope, Mention.Role.USES)
                .orElseGet(() -> Output.local(last.name(), null))
                .givenBy(new Output.Bare(last.span())));
      } else if (hasAs || endsInAlias(item)) {
        SqlType type = typeOf(item.subList(0, item.size() - (hasAs ? 2 : 1)), scope);
        List<Output> named = last.isName() ? List.of(found.define(last, type)) : defineAll(last);
        columns.addAll(named);
        scope.aliases.addAll(named);
      } else {
        expressions.walk(item, scope);
      }
    }
    return columns;
  }

  private @Nullable SqlType typeOf(List<Term> value, Scope scope) {
    if (Expressions.isReference(value)) {
      return expressions
          .reference(Term.dottedName(value, 0), scope, Mention.Role.USES)
          .map(Output::type)
          .orElse(null);
    }
    expressions.walk(value, scope);
    return null;
  }

  private static boolean endsInAlias(List<Term> item) {
    Term last = Lists.last(item);
    return item.size() > 1
        && last.isName()
        && Expressions.endsOperand(item.get(item.size() - 2))
        && !last.isOneOf(SqlWords.ENDINGS)
        && !(last.isOneOf(SqlWords.UNITS) && Term.indexOf(item, "interval") < item.size());
  }
}
