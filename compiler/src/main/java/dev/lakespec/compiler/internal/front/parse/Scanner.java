package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.Optional;
import org.antlr.v4.runtime.CharStreams;
import org.jspecify.annotations.Nullable;

/** Reads a span one token at a time, without keeping the tokens in memory. */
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

  public static Scanner of(SourceFile file) {
    return new Scanner(new Span(file, 0, file.text().length()));
  }

  /** The next token, or null at the end. */
  public @Nullable Lexeme next() {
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

  /** The start of a comment that was never closed, if any. Call this after the last token. */
  Optional<Span> unclosedComment() {
    return offset < whole.end()
        ? Optional.of(new Span(whole.file(), offset, offset + 2))
        : Optional.empty();
  }
}
