package dev.lakespec.compiler.internal.importing.scripts;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A position in a list of tokens. It skips spaces and comments. */
final class Cursor {
  private static final Set<String> NESTED_TYPES = Set.of("array", "map", "struct");

  private final Tokens sql;

  /** Where a message points if there is no token left to point at. */
  private final Span end;

  private int at;

  Cursor(Tokens sql, Span end) {
    this.sql = sql;
    this.end = end;
    this.at = sql.next(-1);
  }

  Cursor(Tokens statement) {
    this(statement, statement.span().atEnd());
  }

  boolean atEnd() {
    return at >= sql.size();
  }

  /** Whether one of the phrases comes next. A phrase is words or symbols with spaces between. */
  boolean sees(String... phrases) {
    return Stream.of(phrases).anyMatch(phrase -> after(phrase) >= 0);
  }

  /** Steps over the first of the phrases that comes next, and tells whether one did. */
  boolean take(String... phrases) {
    for (String phrase : phrases) {
      int after = after(phrase);
      if (after >= 0) {
        at = after;
        return true;
      }
    }
    return false;
  }

  /**
   * The position after the phrase, or -1 if the phrase does not come next. In a phrase, {@code _}
   * stands for any name.
   */
  private int after(String phrase) {
    int next = at;
    for (String word : phrase.split(" ", -1)) {
      if (!(word.equals("_") ? sql.isName(next) : sql.is(next, word))) {
        return -1;
      }
      next = sql.next(next);
    }
    return next;
  }

  boolean seesString() {
    return !atEnd() && sql.get(at).kind() == Token.Kind.STRING;
  }

  /** Steps over one token, or over all that is in parentheses or in a type's angle brackets. */
  void skip() {
    int last = at;
    if (sees("(")) {
      last = sql.closing(at);
    } else if (!atEnd() && NESTED_TYPES.contains(sql.get(at).key()) && sql.is(sql.next(at), "<")) {
      last = sql.next(at);
      for (int depth = 1; depth > 0 && last + 1 < sql.size(); ) {
        last++;
        depth += sql.is(last, "<") ? 1 : sql.is(last, ">") ? -1 : 0;
      }
    }
    at = sql.next(last);
  }

  /** Steps up to the next of the phrases that is outside parentheses, or else to the end. */
  void skipTo(String... phrases) {
    while (!atEnd() && !sees(phrases)) {
      skip();
    }
  }

  /**
   * Steps over a name, a number or a string literal, and returns its value without quotes. {@code
   * what} describes the expected token in an error message.
   */
  String value(String what) {
    if (atEnd() || sql.get(at).kind() == Token.Kind.SYMBOL) {
      throw expected(what);
    }
    String text = sql.get(at).text();
    String value = seesString() ? Quote.stringValue(text) : Quote.nameValue(text);
    at = sql.next(at);
    return value;
  }

  /**
   * The parts of a dotted name. A notebook's parameter, such as {@code ${env}_raw} or {@code
   * IDENTIFIER(:env || '_raw.t')}, stays in its part as {@code ${env}}.
   */
  List<String> dottedName() {
    if (sees("identifier (")) {
      skip();
      Cursor pieces = parentheses();
      StringBuilder name = new StringBuilder();
      while (!pieces.atEnd()) {
        if (pieces.seesString()) {
          name.append(pieces.value("a name"));
        } else {
          pieces.take(":");
          name.append("${").append(pieces.value("a string or a parameter")).append('}');
        }
        pieces.take("| |");
      }
      return new Cursor(
              SqlScanner.tokens(name.toString()).map(token -> placed(token, pieces.end)), end)
          .dottedName();
    }
    List<String> parts = new ArrayList<>();
    do {
      parts.add(namePart());
    } while (take("."));
    return parts;
  }

  private String namePart() {
    StringBuilder part = new StringBuilder();
    for (boolean inBraces = false; !atEnd(); at++) {
      Token token = sql.get(at);
      inBraces = token.is("{") || (inBraces && !token.is("}"));
      if (!inBraces && !token.isName() && !token.text().matches("[-$}]|\\d+")) {
        break;
      }
      part.append(Quote.nameValue(token.text()));
    }
    at = sql.next(at - 1);
    if (part.isEmpty()) {
      throw expected("a name");
    }
    return part.toString();
  }

  /** Steps over parentheses, and gives a cursor on what is inside them. */
  Cursor parentheses() {
    if (!sees("(")) {
      throw expected("`(`");
    }
    int open = at;
    int close = sql.closing(open);
    if (!sql.is(close, ")")) {
      throw new NotUnderstood(
          Code.UNCLOSED.at(sql.get(open).span(), "this `(` is never closed", "add the `)`"));
    }
    at = sql.next(close);
    return new Cursor(sql.slice(open + 1, close), sql.get(close).span());
  }

  /** Steps to the end, and gives a cursor on each part between commas. */
  List<Cursor> items() {
    List<Cursor> items = new ArrayList<>();
    while (!atEnd()) {
      if (sees(",")) {
        throw expected("a name");
      }
      int start = at;
      skipTo(",");
      items.add(new Cursor(since(start), atEnd() ? end : sql.get(at).span()));
      take(",");
    }
    return items;
  }

  int position() {
    return at;
  }

  /** The tokens from an earlier {@link #position} up to this one. */
  Tokens since(int position) {
    return sql.slice(position, at);
  }

  /** The tokens of {@link #since} as text on one line, without comments. */
  String textSince(int position) {
    return since(position).all().stream()
        .map(token -> token.isCode() ? token.text() : " ")
        .collect(joining())
        .replaceAll("\\s+", " ")
        .strip();
  }

  /** The spaces and comments between the last token that was stepped over and the next. */
  Tokens gapBefore() {
    return sql.slice(sql.previous(at) + 1, Math.min(at, sql.size()));
  }

  /** As {@link #rest}, with the comments before the next token. */
  Tokens restWithComments() {
    int start = sql.previous(at) + 1;
    at = sql.size();
    return since(start).trimmed();
  }

  /** Steps to the end, and gives the tokens on the way. */
  Tokens rest() {
    int start = at;
    at = sql.size();
    return since(start);
  }

  /**
   * A token with words that are added to the statement for Spark's parser. An error in them is
   * reported at the current position.
   */
  Token inserted(String text) {
    return new Token(Token.Kind.WORD, " " + text + " ", here(), null);
  }

  NotUnderstood expected(String what) {
    return new NotUnderstood(
        Code.SQL_SYNTAX.at(
            here(),
            "expected " + what + (atEnd() ? "" : ", not `" + sql.get(at).text() + "`"),
            "correct the statement, or take it out of the script"));
  }

  private Span here() {
    return atEnd() ? end : sql.get(at).span();
  }

  private static Token placed(Token token, Span span) {
    return new Token(token.kind(), token.text(), span, null);
  }
}
