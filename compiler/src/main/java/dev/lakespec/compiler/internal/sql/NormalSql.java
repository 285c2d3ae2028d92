package dev.lakespec.compiler.internal.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Token;
import dev.lakespec.compiler.internal.text.Tokens;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One spelling for SQL that differs only in spacing, comments, letter case and quoting. */
public final class NormalSql {
  private NormalSql() {}

  /** Two texts with the same normal form mean the same. It is for comparing, not for running. */
  public static String of(String sql) {
    Tokens code = new Tokens(Scanner.tokens(sql).code());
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

  public static String of(@Nullable Generation generation) {
    if (generation instanceof Generation.Default value) {
      return "default " + of(value.expression());
    }
    if (generation instanceof Generation.Computed value) {
      return "generated " + of(value.expression());
    }
    return generation == null ? "" : generation.sql();
  }

  /** Every word and backquoted name in some SQL, in lower case: its columns, and more. */
  public static Set<String> namesIn(String sql) {
    return Scanner.tokens(sql).all().stream()
        .filter(Token::isName)
        .map(Token::key)
        .collect(toSet());
  }
}
