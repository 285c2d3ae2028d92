package dev.lakespec.compiler.internal.front.expand;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Inlines the macro calls of one query or expression. The tokens of a macro's body get the source
 * position of the call in the spec, so that diagnostics point at what the author wrote. The tokens
 * of an argument keep their own positions.
 */
final class Expansion {
  /**
   * The most tokens that one expansion may produce, counting intermediate results. The limit on the
   * size of the result does not bound the time, since a macro can discard a large argument.
   */
  private static final int MAX_STEPS = 16 * Limits.MACRO_CHARACTERS;

  private static final Set<String> BEFORE_AN_EXPRESSION =
      Set.of("(", ",", "select", "where", "having", "on", "when", "then", "else");
  private static final Set<String> AFTER_AN_EXPRESSION =
      Set.of(")", ",", "as", "from", "when", "then", "else", "end");

  private final Map<String, Macro> macros;
  private long steps;

  Expansion(Map<String, Macro> macros) {
    this.macros = macros;
  }

  /**
   * The context in which a macro's body is expanded.
   *
   * @param arguments the SQL for each parameter
   * @param call the outermost call, which is the call written in the query; null outside a macro
   * @param macro the name of the macro of that call
   */
  private record Scope(
      Map<String, Tokens> arguments, @Nullable Span call, @Nullable String macro) {}

  Tokens of(Tokens sql) {
    Tokens expanded = expand(sql, new Scope(Map.of(), null, null));
    int depth = 0;
    for (Token token : expanded.all()) {
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth > Limits.NESTING) {
        throw Limits.nesting(token.span());
      }
    }
    return expanded;
  }

  Tokens with(Tokens body, Map<String, Tokens> arguments) {
    Scope scope = new Scope(arguments, body.span(), null);
    return expand(withoutCapture(body, scope), scope);
  }

  private Tokens expand(Tokens sql, Scope scope) {
    List<Token> out = new ArrayList<>();
    long characters = 0;
    for (int at = 0; at < sql.size(); at++) {
      Token token = sql.get(at);
      Span place = requireNonNullElse(scope.call(), token.span());
      Optional<Call> call = Call.at(sql, at, macros.keySet());
      Tokens argument = isColumn(sql, at) ? scope.arguments().get(token.key()) : null;
      int from = out.size();
      if (call.isPresent()) {
        int last = call.get().last();
        place = requireNonNullElse(scope.call(), sql.span(at, last));
        Scope inner = bind(call.get(), scope, place);
        splice(
            out,
            expand(
                withoutCapture(requireNonNull(macros.get(call.get().name())).body(), inner), inner),
            sql,
            at,
            last,
            inner);
        at = last;
      } else if (argument != null) {
        splice(out, argument, sql, at, at, scope);
      } else {
        out.add(new Token(token.kind(), token.text(), place, scope.macro()));
      }
      for (Token added : out.subList(from, out.size())) {
        characters += added.text().length();
      }
      steps += out.size() - from;
      if (steps > MAX_STEPS || (scope.call() != null && characters > Limits.MACRO_CHARACTERS)) {
        throw Limits.macroSize(place);
      }
    }
    return new Tokens(out);
  }

  private Scope bind(Call call, Scope outer, Span place) {
    List<String> parameters = requireNonNull(macros.get(call.name())).parameters();
    Map<String, Tokens> arguments = new HashMap<>();
    for (int at = 0; at < parameters.size(); at++) {
      arguments.put(parameters.get(at), expand(call.arguments().get(at), outer));
    }
    return new Scope(arguments, place, requireNonNullElse(outer.macro(), call.name()));
  }

  /**
   * Appends {@code value} in place of the tokens from {@code first} to {@code last}. It gets
   * parentheses if a neighbouring operator could otherwise bind to a part of it.
   */
  private static void splice(
      List<Token> out, Tokens value, Tokens sql, int first, int last, Scope scope) {
    Token space = new Token(Token.Kind.SPACE, " ", requireNonNull(scope.call()), scope.macro());
    int before = sql.previous(first);
    int after = sql.next(last);
    boolean standsAlone =
        (before < 0 || BEFORE_AN_EXPRESSION.contains(Name.key(sql.get(before).text())))
            && (after == sql.size()
                || AFTER_AN_EXPRESSION.contains(Name.key(sql.get(after).text())));
    boolean bare = standsAlone || isOperand(value);
    if (bare && needsSpace(sql, first - 1)) {
      out.add(space);
    }
    if (!bare) {
      out.add(space.with(Token.Kind.SYMBOL, "("));
    }
    out.addAll(value.all());
    if (value.get(value.size() - 1).isLineComment()) {
      out.add(space.withText("\n"));
    }
    if (!bare) {
      out.add(space.with(Token.Kind.SYMBOL, ")"));
    }
    if (bare && needsSpace(sql, last + 1)) {
      out.add(space);
    }
  }

  /** Whether the token would merge with an adjacent word unless a space separates them. */
  private static boolean needsSpace(Tokens sql, int at) {
    return at >= 0
        && at < sql.size()
        && sql.get(at).isCode()
        && sql.get(at).kind() != Token.Kind.SYMBOL;
  }

  /**
   * Whether the SQL needs no parentheses as an operand: it is a name, a literal, a call, or already
   * in parentheses.
   */
  private static boolean isOperand(Tokens value) {
    int first = value.next(-1);
    int last = value.previous(value.size());
    if (first == last
        || (value.get(first).kind() == Token.Kind.NUMBER && value.text().matches("\\d+\\.\\d+"))) {
      return true;
    }
    if (value.is(first, "not")) {
      return false;
    }
    int open = value.isName(first) ? value.next(value.endOfDottedName(first)) : first;
    return open > last || (value.is(open, "(") && value.closing(open) == last);
  }

  /**
   * Whether the token could be a column reference, as opposed to the name of a field, a function, a
   * type or an interval unit.
   */
  private static boolean isColumn(Tokens sql, int at) {
    if (!sql.isName(at)) {
      return false;
    }
    int before = sql.previous(at);
    int after = sql.next(at);
    boolean afterLiteral =
        before >= 0
            && (sql.get(before).kind() == Token.Kind.NUMBER
                || sql.get(before).kind() == Token.Kind.STRING);
    boolean beforeString = after < sql.size() && sql.get(after).kind() == Token.Kind.STRING;
    boolean extracted = sql.is(before, "(") && sql.is(sql.previous(before), "extract");
    return !(afterLiteral
        || beforeString
        || extracted
        || sql.is(before, ".")
        || sql.is(before, ":")
        || sql.is(before, "as")
        || sql.is(after, "(")
        || (sql.is(after, "=") && sql.is(after + 1, ">")));
  }

  static Set<String> lambdaVariables(Tokens body) {
    Set<String> variables = new HashSet<>();
    for (int arrow = 0; arrow < body.size(); arrow++) {
      if (body.is(arrow, "-") && body.is(arrow + 1, ">")) {
        int at = body.previous(arrow);
        boolean several = body.is(at, ")");
        do {
          if (body.isName(at)) {
            variables.add(body.get(at).key());
          }
          at = body.previous(at);
        } while (several && at >= 0 && !body.is(at, "("));
      }
    }
    return variables;
  }

  /** Renames the lambda variables of a body that would capture a column named in an argument. */
  private static Tokens withoutCapture(Tokens body, Scope scope) {
    Set<String> variables = lambdaVariables(body);
    variables.removeAll(scope.arguments().keySet());
    if (variables.isEmpty()) {
      return body;
    }
    Set<String> taken =
        scope.arguments().values().stream()
            .flatMap(argument -> argument.all().stream())
            .filter(Token::isName)
            .map(Token::key)
            .collect(Collectors.toCollection(HashSet::new));
    variables.retainAll(taken);
    body.all().stream().filter(Token::isName).forEach(token -> taken.add(token.key()));
    List<Token> renamed = new ArrayList<>(body.all());
    for (int at = 0; at < body.size(); at++) {
      if (isColumn(body, at) && variables.contains(body.get(at).key())) {
        String name = body.get(at).key();
        while (taken.contains(name)) {
          name += "_";
        }
        renamed.set(at, body.get(at).withText(Quote.name(name)));
      }
    }
    return new Tokens(renamed);
  }
}
