package dev.lakespec.program.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.source.Name;
import java.util.Set;

/** One spelling for SQL that differs only in spacing, comments, letter case and quoting. */
public final class NormalSql {
  private NormalSql() {}

  /** Two texts with the same normal form mean the same. It is for comparing, not for running. */
  public static String of(String sql) {
    Tokens code = new Tokens(SqlScanner.tokens(sql).code());
    while (code.is(0, "(") && code.closing(0) == code.size() - 1 && code.size() > 1) {
      code = code.slice(1, code.size() - 1);
    }
    return code.all().stream().map(NormalSql::of).collect(joining(" "));
  }

  private static String of(Token token) {
    return switch (token.kind()) {
      case STRING -> Quote.string(Quote.stringValue(token.text()));
      case BACKQUOTED -> Quote.name(token.key());
      default -> Name.key(token.text());
    };
  }

  /** Every word and backquoted name in some SQL, in lower case: its columns, and more. */
  public static Set<String> namesIn(String sql) {
    return SqlScanner.tokens(sql).all().stream()
        .filter(Token::isName)
        .map(Token::key)
        .collect(toSet());
  }
}
