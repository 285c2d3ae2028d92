package dev.lakespec.compiler.internal.sql;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Prepares an author's SQL for a generated file, and changes as little of it as possible. */
public final class AuthoredSql {
  private AuthoredSql() {}

  /** A query with its comments, moved to the left margin. */
  public static Tokens query(Span span) {
    return Margins.dedented(inert(SqlScanner.tokens(span).trimmed()));
  }

  /** An expression without its comments, which the syntax tree has as notes. */
  public static Tokens expression(Span span) {
    return Margins.dedented(inert(withoutComments(SqlScanner.tokens(span)).trimmed()));
  }

  /** A query whose one column is an expression. */
  public static Tokens selecting(Span span, String alias) {
    Tokens expression = expression(span);
    Span start = new Span(span.file(), span.start() - 1, span.start());
    Span end = new Span(span.file(), span.end(), span.end() + 1);
    boolean broken = expression.text().contains("\n") || expression.text().length() > 80;
    List<Token> tokens = new ArrayList<>(standingAt(start, broken ? "SELECT (\n  " : "SELECT ("));
    tokens.addAll(Margins.indented(expression, "  ").all());
    tokens.addAll(standingAt(end, (broken ? "\n) AS " : ") AS ") + alias));
    return new Tokens(tokens);
  }

  static List<Token> standingAt(Span span, String sql) {
    return SqlScanner.tokens(sql).all().stream()
        .map(token -> new Token(token.kind(), token.text(), span, null))
        .toList();
  }

  /** An expression on one line. */
  public static Tokens oneLine(Span span) {
    return expression(span)
        .map(token -> token.kind() == Token.Kind.SPACE ? token.withText(" ") : token);
  }

  /**
   * Rewrites every string literal with single quotes and backslash escapes, the only form that
   * Delta stores intact in a {@code CHECK}.
   */
  public static Tokens withPlainStrings(Tokens sql) {
    return sql.map(
        token ->
            token.kind() == Token.Kind.STRING
                ? token.withText(Quote.string(Quote.stringValue(token.text())))
                : token);
  }

  private static Tokens inert(Tokens sql) {
    return sql.map(
        token ->
            switch (token.kind()) {
              case STRING -> token.withText(Quote.inertString(token.text()));
              case COMMENT -> token.withText(Quote.inertComment(token.text()));
              default -> token;
            });
  }

  private static Tokens withoutComments(Tokens sql) {
    List<Token> kept = new ArrayList<>();
    for (Token token : sql.all()) {
      Token last = kept.isEmpty() ? null : kept.get(kept.size() - 1);
      if (token.isCode()) {
        kept.add(token);
      } else if (last == null || last.isCode()) {
        kept.add(token.kind() == Token.Kind.SPACE ? token : token.with(Token.Kind.SPACE, " "));
      } else if (token.kind() == Token.Kind.SPACE && token.text().contains("\n")) {
        kept.set(kept.size() - 1, token);
      }
    }
    return new Tokens(kept);
  }
}
