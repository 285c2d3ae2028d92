package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Token;
import org.antlr.v4.runtime.CommonToken;

/** An ANTLR token with a source position in UTF-16 units. ANTLR itself counts code points. */
public final class Lexeme extends CommonToken {
  private static final long serialVersionUID = 1;
  private final transient Span span;

  Lexeme(int type, int channel, Span span) {
    super(type);
    setChannel(channel);
    this.span = span;
  }

  static Span spanOf(org.antlr.v4.runtime.Token token) {
    return ((Lexeme) token).span;
  }

  public Span span() {
    return span;
  }

  @Override
  public String getText() {
    return span.text();
  }

  public boolean isCode() {
    return getChannel() == DEFAULT_CHANNEL;
  }

  public boolean isComment() {
    return type == LakeLexer.LINE_COMMENT || type == LakeLexer.BLOCK_COMMENT;
  }

  boolean isName() {
    return isWord(type) || type == LakeLexer.BACKQUOTED;
  }

  static boolean isKeyword(int type) {
    return type > 0 && type < LakeLexer.LEFT_PAREN;
  }

  public static boolean isWord(int type) {
    return isKeyword(type) || type == LakeLexer.WORD;
  }

  Token toToken() {
    Token.Kind kind =
        switch (type) {
          case LakeLexer.BACKQUOTED -> Token.Kind.BACKQUOTED;
          case LakeLexer.STRING -> Token.Kind.STRING;
          case LakeLexer.NUMBER -> Token.Kind.NUMBER;
          case LakeLexer.SPACE -> Token.Kind.SPACE;
          case LakeLexer.LINE_COMMENT, LakeLexer.BLOCK_COMMENT -> Token.Kind.COMMENT;
          default -> isWord(type) ? Token.Kind.WORD : Token.Kind.SYMBOL;
        };
    return new Token(kind, getText(), span, null);
  }
}
