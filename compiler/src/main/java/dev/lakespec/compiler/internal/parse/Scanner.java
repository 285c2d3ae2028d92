package dev.lakespec.compiler.internal.parse;

import dev.lakespec.compiler.internal.text.SourceFile;
import dev.lakespec.compiler.internal.text.Span;
import dev.lakespec.compiler.internal.text.Token;
import dev.lakespec.compiler.internal.text.Tokens;
import dev.lakespec.grammar.LakeLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.CharStreams;
import org.jspecify.annotations.Nullable;

/** Reads a span token by token, and keeps none of them. */
public final class Scanner {
  private final LakeLexer lexer;
  private final Span whole;
  private int offset;

  Scanner(Span whole) {
    this.whole = whole;
    this.offset = whole.start();
    this.lexer = new LakeLexer(CharStreams.fromString(whole.text()));
    lexer.removeErrorListeners();
  }

  static Scanner of(SourceFile file) {
    return new Scanner(new Span(file, 0, file.text().length()));
  }

  /** The tokens of SQL that stands in a spec. */
  public static Tokens tokens(Span sql) {
    Scanner scanner = new Scanner(sql);
    List<Token> tokens = new ArrayList<>();
    for (Lexeme next = scanner.next(); next != null; next = scanner.next()) {
      tokens.add(next.toToken());
    }
    if (scanner.offset < sql.end()) {
      Span rest = new Span(sql.file(), scanner.offset, sql.end());
      tokens.add(new Token(Token.Kind.COMMENT, rest.text(), rest, null));
    }
    return new Tokens(tokens);
  }

  /** The tokens of SQL from anywhere else. */
  public static Tokens tokens(String sql) {
    SourceFile file = new SourceFile("", sql);
    return tokens(new Span(file, 0, file.text().length()));
  }

  /** The next token, or null at the end. */
  @Nullable Lexeme next() {
    org.antlr.v4.runtime.Token token = lexer.nextToken();
    if (token.getType() == LakeLexer.EOF) {
      return null;
    }
    int start = offset;
    String text = whole.file().text();
    for (int left = token.getStopIndex() - token.getStartIndex(); left >= 0; left--) {
      offset += Character.charCount(text.codePointAt(offset));
    }
    return new Lexeme(token.getType(), token.getChannel(), new Span(whole.file(), start, offset));
  }

  /** After the last token: the start of a comment that was never closed, if there is one. */
  Optional<Span> unclosedComment() {
    return offset < whole.end()
        ? Optional.of(new Span(whole.file(), offset, offset + 2))
        : Optional.empty();
  }
}
