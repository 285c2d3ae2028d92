package dev.lakespec.compiler.internal.front.expand;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Replaces each {@code var('name')} with the value that one environment gives to that variable. */
public final class Variables {
  static final String FUNCTION = "var";

  private final @Nullable String environment;
  private final Map<String, String> values;
  private final Set<String> used = ConcurrentHashMap.newKeySet();

  /** {@code environment} is null if none is known. Every variable is then empty text. */
  public Variables(@Nullable String environment, Map<String, String> values) {
    this.environment = environment;
    this.values = values;
  }

  /** Those of another environment's variables that some SQL has asked for so far. */
  public Map<String, String> usedAmong(Map<String, String> others) {
    return used.stream()
        .filter(others::containsKey)
        .collect(toMap(name -> name, name -> requireNonNull(others.get(name))));
  }

  /**
   * Nothing if a variable has no value. A call whose argument is no string literal stays as it is.
   */
  Optional<Tokens> inlinedIn(Tokens sql, Report report) {
    List<Call> calls = Call.allIn(sql, Set.of(FUNCTION));
    if (calls.isEmpty()) {
      return Optional.of(sql);
    }
    int errors = report.errorCount();
    List<Token> inlined = new ArrayList<>();
    int copied = 0;
    for (Call call : calls) {
      List<Token> argument =
          call.arguments().size() == 1 ? call.arguments().get(0).code() : List.of();
      if (argument.size() == 1 && argument.get(0).kind() == Token.Kind.STRING) {
        Span span = sql.span(call.first(), call.last());
        String value = valueOf(Name.key(Quote.stringValue(argument.get(0).text())), span, report);
        inlined.addAll(sql.all().subList(copied, call.first()));
        inlined.add(
            new Token(Token.Kind.STRING, Quote.string(value), span, sql.get(call.first()).macro()));
        copied = call.last() + 1;
      }
    }
    inlined.addAll(Lists.from(sql.all(), copied));
    return report.errorCount() == errors ? Optional.of(new Tokens(inlined)) : Optional.empty();
  }

  private String valueOf(String name, Span span, Report report) {
    used.add(name);
    if (environment != null && !values.containsKey(name)) {
      report.add(
          Code.PATH_VARIABLE.at(
              span,
              "the variable `" + name + "` has no value in the environment `" + environment + "`",
              Suggestions.didYouMean(
                  name,
                  values.keySet(),
                  "give it one, as in `ENVIRONMENT "
                      + environment
                      + " (var."
                      + name
                      + " = '...');`")));
    }
    return values.getOrDefault(name, "");
  }
}
