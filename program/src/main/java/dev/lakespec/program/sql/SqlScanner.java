package dev.lakespec.program.sql;

import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits SQL into tokens, by the same rules as the grammar's lexer. A test checks that the two
 * agree.
 */
public final class SqlScanner {
  private final String text;
  private final int end;
  private int at;

  private SqlScanner(Span sql) {
    this.text = sql.file().text();
    this.at = sql.start();
    this.end = sql.end();
  }

  /** The tokens of SQL that is part of a spec file. */
  public static Tokens tokens(Span sql) {
    SqlScanner scanner = new SqlScanner(sql);
    List<Token> tokens = new ArrayList<>();
    while (scanner.at < sql.end()) {
      int start = scanner.at;
      Token.Kind kind = scanner.advance();
      Span span = new Span(sql.file(), start, scanner.at);
      tokens.add(new Token(kind, span.text(), span, null));
    }
    return new Tokens(tokens);
  }

  /** The tokens of SQL from anywhere else. */
  public static Tokens tokens(String sql) {
    SourceFile file = new SourceFile("", sql);
    return tokens(new Span(file, 0, file.text().length()));
  }

  /** Moves past one token. A quote that is never closed is a symbol. */
  private Token.Kind advance() {
    int first = text.codePointAt(at);
    if (isSpace(first)) {
      skipWhile(SqlScanner::isSpace);
      return Token.Kind.SPACE;
    }
    if (isAt("--")) {
      skipLineComment();
      return Token.Kind.COMMENT;
    }
    if (isAt("/*")) {
      skipBlockComment();
      return Token.Kind.COMMENT;
    }
    int closed =
        switch (first) {
          case '\'', '"', '`' -> endOfQuoted();
          case 'r', 'R' -> endOfRawString();
          default -> -1;
        };
    if (closed >= 0) {
      at = closed;
      return first == '`' ? Token.Kind.BACKQUOTED : Token.Kind.STRING;
    }
    if (!isWordPart(first)) {
      at += Character.charCount(first);
      return Token.Kind.SYMBOL;
    }
    skipWhile(each -> each >= '0' && each <= '9');
    int afterDigits = at;
    skipWhile(SqlScanner::isWordPart);
    return at == afterDigits ? Token.Kind.NUMBER : Token.Kind.WORD;
  }

  private void skipLineComment() {
    while (at < end && text.charAt(at) != '\n') {
      at += isAt("\\\n") ? 2 : 1;
    }
  }

  /** Comments nest. A comment that is never closed takes the rest of the text. */
  private void skipBlockComment() {
    int depth = 0;
    do {
      int change = isAt("/*") ? 1 : isAt("*/") ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    } while (depth > 0 && at < end);
  }

  /**
   * The offset after the closing quote, or -1 if there is none. A doubled quote is an escaped
   * quote.
   */
  private int endOfQuoted() {
    char quote = text.charAt(at);
    int closed = -1;
    int next = at + 1;
    while (next < end) {
      char unit = text.charAt(next++);
      if (unit == quote) {
        closed = next;
        if (next == end || text.charAt(next) != quote) {
          break;
        }
        next++;
      } else if (unit == '\\' && quote != '`') {
        next++;
      }
    }
    return closed;
  }

  private int endOfRawString() {
    char quote = at + 1 < end ? text.charAt(at + 1) : ' ';
    int closing = quote == '\'' || quote == '"' ? text.indexOf(quote, at + 2) : -1;
    return closing < 0 || closing >= end ? -1 : closing + 1;
  }

  private boolean isAt(String two) {
    return at + 2 <= end && text.startsWith(two, at);
  }

  private void skipWhile(java.util.function.IntPredicate test) {
    while (at < end && test.test(text.codePointAt(at))) {
      at += Character.charCount(text.codePointAt(at));
    }
  }

  private static boolean isSpace(int codePoint) {
    return (codePoint >= '\t' && codePoint <= '\r')
        || codePoint == 0x85
        || Character.isSpaceChar(codePoint);
  }

  private static boolean isWordPart(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.DECIMAL_DIGIT_NUMBER,
          Character.LETTER_NUMBER,
          Character.OTHER_NUMBER,
          Character.NON_SPACING_MARK,
          Character.COMBINING_SPACING_MARK,
          Character.ENCLOSING_MARK ->
          true;
      default -> codePoint == '_' || Character.isLetter(codePoint);
    };
  }
}
