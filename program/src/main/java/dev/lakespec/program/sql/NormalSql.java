package dev.lakespec.program.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.source.Name;
import java.util.Set;

/**
 * Normalizes SQL, so that texts which differ only in spacing, comments, letter case and quoting are
 * equal.
 */
public final class NormalSql {
  private NormalSql() {}

  /**
   * The normal form of some SQL. Two texts with the same normal form mean the same. The result is
   * for comparing, and must not be executed.
   */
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

  /**
   * Every word and backquoted name in some SQL, in lower case. The result has all the columns that
   * the SQL uses, but also its keywords and function names.
   */
  public static Set<String> namesIn(String sql) {
    return SqlScanner.tokens(sql).all().stream()
        .filter(Token::isName)
        .map(Token::key)
        .collect(toSet());
  }
}
