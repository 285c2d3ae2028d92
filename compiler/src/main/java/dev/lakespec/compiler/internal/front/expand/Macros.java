package dev.lakespec.compiler.internal.front.expand;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.plain.PlainParser;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.compiler.internal.semantics.references.ReferenceFinder;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Display;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The macros of a project. A mistake in a macro is reported at its declaration, and not again at
 * each call.
 */
public final class Macros {
  private final Map<String, Macro> macros = new LinkedHashMap<>();
  private final Set<String> names = new TreeSet<>();
  private final Set<String> broken = new HashSet<>();
  private final Map<String, Integer> depths = new HashMap<>();
  private final Set<String> callable = new TreeSet<>(Policy.MEMBERSHIP);
  private final Function<Tokens, Optional<Tokens>> parseable;
  private final Report report;

  /** Null if the project has a function of its own named {@code var}. */
  private final @Nullable Variables variables;

  /**
   * @param unparsed the macros whose statements had a syntax error
   * @param external the functions that the project declares
   * @param parseable gives SQL a form that Spark can parse
   */
  public Macros(
      Collection<Statement.Macro> declared,
      Set<String> unparsed,
      Set<String> external,
      Function<Tokens, Optional<Tokens>> parseable,
      Variables variables,
      Report report) {
    this.parseable = parseable;
    this.report = report;
    names.addAll(unparsed);
    broken.addAll(unparsed);
    for (Statement.Macro macro : declared) {
      String name = macro.name().key();
      if (TypeTable.functions().contains(name) || !Quote.name(name).equals(name)) {
        report.add(
            Code.MACRO.at(
                macro.name().span(),
                "a macro may not be named `" + name + "`",
                "choose a plain name that is no built-in function or keyword of Spark"));
        continue;
      }
      names.add(name);
      macros.put(
          name,
          new Macro(
              name,
              macro.parameters().stream().map(Name::key).toList(),
              AuthoredSql.oneLine(macro.body())));
      Map<String, Name> parameters = new HashMap<>();
      for (Name parameter : macro.parameters()) {
        Name other = parameters.putIfAbsent(parameter.key(), parameter);
        if (other != null) {
          report.add(
              Diagnostic.duplicate(
                  "the parameter `" + parameter.text() + "`", other.span(), parameter.span()));
          broken.add(name);
        }
      }
    }
    callable.addAll(names);
    callable.addAll(external);
    this.variables = callable.add(Variables.FUNCTION) ? variables : null;
    macros.keySet().forEach(name -> check(name, new ArrayList<>()));
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(names);
  }

  /** The SQL with every macro and variable inlined, or nothing if a call or a macro is wrong. */
  public Optional<Tokens> expand(Tokens sql) {
    return withMacros(sql)
        .flatMap(
            expanded ->
                variables == null ? Optional.of(expanded) : variables.inlinedIn(expanded, report));
  }

  private Optional<Tokens> withMacros(Tokens sql) {
    List<Call> calls = Call.allIn(sql, names);
    if (calls.isEmpty()) {
      return Optional.of(sql);
    }
    boolean valid =
        calls.stream()
            .filter(call -> !checkArguments(call, sql) || broken.contains(call.name()))
            .toList()
            .isEmpty();
    return valid ? Optional.of(new Expansion(macros).of(sql)) : Optional.empty();
  }

  /**
   * Replaces columns in an expression with other SQL. The keys of {@code values} are column names
   * in lower case.
   */
  public static Tokens substitute(Tokens sql, Map<String, Tokens> values) {
    return new Expansion(Map.of()).with(sql, values);
  }

  /** The parameters of all lambdas in the SQL, in lower case. */
  public static Set<String> lambdaVariables(Tokens sql) {
    return Expansion.lambdaVariables(sql);
  }

  /**
   * Checks a macro and the macros that it calls, each only once. Returns the depth of the longest
   * chain of calls that starts at this macro.
   */
  private int check(String name, List<String> callers) {
    Macro macro = macros.get(name);
    if (macro == null || depths.containsKey(name)) {
      return depths.getOrDefault(name, 0);
    }
    int errors = report.errorCount();
    int depth = 1;
    callers.add(name);
    if (isBareQuery(macro.body())) {
      report.add(
          Code.MACRO.at(
              macro.body().span(),
              "a macro is an expression, so a query in it needs a second pair of parentheses",
              "write `MACRO " + macro.signature() + " AS ((SELECT ...))`"));
    } else {
      parseable
          .apply(macro.body())
          .filter(body -> !PlainParser.callsOnlyKnown(body, callable))
          .ifPresent(body -> ReferenceFinder.checkCalls(body, callable, report));
    }
    for (Call call : Call.allIn(macro.body(), names)) {
      Span span = macro.body().get(call.first()).span();
      if (callers.contains(call.name())) {
        String cycle =
            String.join(" → ", callers.subList(callers.indexOf(call.name()), callers.size()))
                + " → "
                + call.name();
        report.add(
            Code.MACRO.at(
                span,
                "the macro `" + call.name() + "` calls itself: " + cycle,
                "macros are inlined, so they cannot recurse"));
      } else {
        if (callers.size() < Limits.NESTING) {
          depth = Math.max(depth, 1 + check(call.name(), callers));
        }
        if (callers.size() >= Limits.NESTING || depth > Limits.NESTING) {
          throw Limits.nesting(span);
        }
        if (!checkArguments(call, macro.body()) || broken.contains(call.name())) {
          broken.add(name);
        }
      }
    }
    callers.remove(name);
    if (report.errorCount() > errors) {
      broken.add(name);
    }
    depths.put(name, depth);
    return depth;
  }

  /**
   * Whether the body is a query without parentheses of its own. The first word alone does not tell:
   * no keyword is reserved, so an expression may start with a column named {@code select}.
   */
  private static boolean isBareQuery(Tokens body) {
    return Stream.of("select", "with", "from", "values", "table")
            .anyMatch(word -> body.is(body.next(-1), word))
        && Catalyst.parseExpression(body, new Report()).isEmpty();
  }

  private boolean checkArguments(Call call, Tokens sql) {
    Macro macro = macros.get(call.name());
    long given = call.arguments().stream().filter(argument -> !argument.code().isEmpty()).count();
    if (macro == null || (given == macro.parameters().size() && given == call.arguments().size())) {
      return true;
    }
    report.add(
        Code.MACRO.at(
            sql.span(call.first(), call.last()),
            given == macro.parameters().size()
                ? "an argument of `" + macro.name() + "` is empty"
                : "`"
                    + macro.name()
                    + "` takes "
                    + Display.count(macro.parameters().size(), "argument")
                    + ", not "
                    + given,
            "call it as `" + macro.signature() + "`"));
    return false;
  }
}
