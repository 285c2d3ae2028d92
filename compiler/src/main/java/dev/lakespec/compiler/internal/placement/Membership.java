package dev.lakespec.compiler.internal.placement;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.List;

/**
 * Replaces calls such as {@code is_member}, which open-source Spark lacks, with tests against the
 * users in the environment's {@code group.} keys.
 */
public final class Membership {
  private Membership() {}

  public static String inlined(String text, Environment environment) {
    if (environment.can(Capability.GROUPS) || !Name.key(text).contains("_member")) {
      return text;
    }
    Tokens sql = SqlScanner.tokens(text);
    StringBuilder inlined = new StringBuilder();
    int at = 0;
    while (at < sql.size()) {
      int open = sql.next(at);
      if (sql.is(open, "(")
          && Policy.MEMBERSHIP.contains(sql.get(at).key())
          && !sql.is(sql.previous(at), ".")) {
        at = sql.closing(open);
        inlined.append(test(sql.slice(open + 1, at), environment));
      } else {
        inlined.append(sql.get(at).text());
      }
      at++;
    }
    return inlined.toString();
  }

  private static String test(Tokens group, Environment environment) {
    List<Token> code = group.code();
    if (code.size() == 1 && code.get(0).kind() == Token.Kind.STRING) {
      return isAmong(
          environment
              .groups()
              .getOrDefault(Name.key(Quote.stringValue(code.get(0).text())), List.of()));
    }
    return environment.groups().isEmpty()
        ? "false"
        : environment.groups().entrySet().stream()
            .map(
                each ->
                    " WHEN " + Quote.string(each.getKey()) + " THEN " + isAmong(each.getValue()))
            .collect(
                joining(
                    "",
                    "CASE lower(" + inlined(group.text(), environment) + ")",
                    " ELSE false END"));
  }

  private static String isAmong(List<String> users) {
    return users.isEmpty()
        ? "false"
        : users.stream().map(Quote::string).collect(joining(", ", "(current_user() IN (", "))"));
  }
}
