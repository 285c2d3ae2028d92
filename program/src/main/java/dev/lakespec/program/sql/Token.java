package dev.lakespec.program.sql;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import org.jspecify.annotations.Nullable;

/**
 * A piece of SQL. Spaces and comments are tokens too, so joining the texts gives the SQL back.
 *
 * @param span the place that a message about this token points to. For a token from a macro's body,
 *     that is the call of the macro
 * @param macro the called macro, for a token from a macro's body
 */
public record Token(Kind kind, String text, Span span, @Nullable String macro) {
  /** Keywords are words; an operator of two characters is two symbols. */
  public enum Kind {
    WORD,
    BACKQUOTED,
    STRING,
    NUMBER,
    SYMBOL,
    COMMENT,
    SPACE
  }

  /** Whether this is the given keyword or symbol, in any letter case. */
  public boolean is(String wordOrSymbol) {
    return text.equalsIgnoreCase(wordOrSymbol);
  }

  public boolean isCode() {
    return kind != Kind.SPACE && kind != Kind.COMMENT;
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.BACKQUOTED;
  }

  public boolean breaksLine() {
    return kind == Kind.SPACE && text.contains("\n");
  }

  public boolean isLineComment() {
    return kind == Kind.COMMENT && text.startsWith("--");
  }

  /** The name that this token spells, in lower case. */
  public String key() {
    return Name.key(Quote.nameValue(text));
  }

  public Token with(Kind newKind, String newText) {
    return new Token(newKind, newText, span, macro);
  }

  public Token withText(String newText) {
    return with(kind, newText);
  }
}
