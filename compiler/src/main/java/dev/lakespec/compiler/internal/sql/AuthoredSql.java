package dev.lakespec.compiler.internal.sql;

import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Span;
import dev.lakespec.compiler.internal.text.Token;
import dev.lakespec.compiler.internal.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Readies an author's SQL for a generated file, and changes as little of it as it can. */
public final class AuthoredSql {
  private AuthoredSql() {}

  /** A query with its comments, moved to the left margin. */
  public static Tokens query(Span span) {
    return dedented(inert(Scanner.tokens(span).trimmed()));
  }

  /** An expression without its comments, which the syntax tree has as notes. */
  public static Tokens expression(Span span) {
    return dedented(inert(withoutComments(Scanner.tokens(span)).trimmed()));
  }

  /** A query whose one column is an expression. */
  public static Tokens selecting(Span span, String alias) {
    Tokens expression = expression(span);
    Span start = new Span(span.file(), span.start() - 1, span.start());
    Span end = new Span(span.file(), span.end(), span.end() + 1);
    boolean broken = expression.text().contains("\n") || expression.text().length() > 80;
    List<Token> tokens = new ArrayList<>(standingAt(start, broken ? "SELECT (\n  " : "SELECT ("));
    tokens.addAll(indented(expression, "  ").all());
    tokens.addAll(standingAt(end, (broken ? "\n) AS " : ") AS ") + alias));
    return new Tokens(tokens);
  }

  private static List<Token> standingAt(Span span, String sql) {
    return Scanner.tokens(sql).all().stream()
        .map(token -> new Token(token.kind(), token.text(), span, null))
        .toList();
  }

  /** An expression on one line. */
  public static Tokens oneLine(Span span) {
    return map(
        expression(span), token -> token.kind() == Token.Kind.SPACE ? token.withText(" ") : token);
  }

  /**
   * Every literal in single quotes with backslashes, the one form that Delta's CHECK stores intact.
   */
  public static Tokens withPlainStrings(Tokens sql) {
    return map(
        sql,
        token ->
            token.kind() == Token.Kind.STRING
                ? token.withText(Quote.string(Quote.stringValue(token.text())))
                : token);
  }

  private static Tokens inert(Tokens sql) {
    return map(
        sql,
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

  /** Moved left as far as its first token and all its lines allow. */
  public static Tokens dedented(Tokens sql) {
    if (sql.size() == 0) {
      return sql;
    }
    int margin =
        sql.all().stream()
            .filter(AuthoredSql::breaksLine)
            .mapToInt(space -> indentOf(space).length())
            .min()
            .orElse(0);
    int cut = Math.min(margin, sql.get(0).span().column() - 1);
    return map(
        sql,
        token ->
            breaksLine(token)
                ? token.withText(
                    token.text().replaceAll("[^\n]", "") + indentOf(token).substring(cut))
                : token);
  }

  /** With a margin before every line but the first. */
  public static Tokens indented(Tokens sql, String margin) {
    return map(
        sql,
        token ->
            breaksLine(token)
                ? token.withText(token.text().replaceFirst("\n(?=[^\n]*\\z)", "\n" + margin))
                : token);
  }

  public static boolean breaksLine(Token token) {
    return token.kind() == Token.Kind.SPACE && token.text().contains("\n");
  }

  private static String indentOf(Token space) {
    return space.text().substring(space.text().lastIndexOf('\n') + 1);
  }

  private static Tokens map(Tokens sql, UnaryOperator<Token> change) {
    return new Tokens(sql.all().stream().map(change).toList());
  }
}
