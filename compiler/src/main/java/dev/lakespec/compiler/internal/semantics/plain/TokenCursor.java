package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A position in the code tokens of some SQL. Each method that demands a token gives up without it.
 */
final class TokenCursor {
  /** Deeper SQL is left to Catalyst, where the limits of the language are checked. */
  private static final int DEEPEST = 40;

  private final Tokens sql;

  /** The index of each code token. */
  private final int[] indexes;

  /** The text of each code token, with words in lower case, and four empty ones after the last. */
  private final String[] texts;

  private int at;
  private int depth;

  TokenCursor(Tokens sql) {
    this.sql = sql;
    this.indexes = new int[sql.size() + 2];
    this.texts = new String[sql.size() + 4];
    int count = 0;
    for (int index = 0; index < sql.size(); index++) {
      Token token = sql.get(index);
      NotPlain.unless(readsAsInSpark(token));
      if (token.isCode()) {
        indexes[count] = index;
        texts[count++] = token.kind() == Token.Kind.WORD ? Name.key(token.text()) : token.text();
      }
    }
    Arrays.fill(texts, count, count + 4, "");
  }

  /** False for a token that Spark's lexer may end elsewhere, refuse, or take for a hint. */
  private static boolean readsAsInSpark(Token token) {
    String text = token.text();
    return switch (token.kind()) {
      case WORD -> Quote.isPlain(text);
      case BACKQUOTED -> Quote.isPlain(Quote.nameValue(text));
      case STRING -> text.startsWith("r'") || (text.startsWith("'") && !text.contains("\\U"));
      case NUMBER, SYMBOL -> true;
      case SPACE -> StringUtils.containsOnly(text, " \t\r\n");
      case COMMENT ->
          token.isLineComment()
              ? !text.contains("\\") && !text.stripTrailing().contains("\r")
              : text.length() > 3
                  && text.endsWith("*/")
                  && text.charAt(2) != '+'
                  && text.indexOf("/*", 1) < 0;
    };
  }

  /** The next token's text, in lower case for a word, or the empty string at the end. */
  String peek() {
    return texts[at];
  }

  String peekSecond() {
    return texts[at + 1];
  }

  String peekThird() {
    return texts[at + 2];
  }

  boolean is(String text) {
    return texts[at].equals(text);
  }

  boolean is(Token.Kind kind) {
    return !texts[at].isEmpty() && sql.get(indexes[at]).kind() == kind;
  }

  /** The index of the next token. */
  int index() {
    return indexes[at];
  }

  int lastIndex() {
    return indexes[at - 1];
  }

  /** Whether the next token is this one, with no space before it. */
  boolean touches(String text) {
    return is(text) && touchesLast();
  }

  boolean touchesLast() {
    return indexes[at] == indexes[at - 1] + 1;
  }

  String take() {
    NotPlain.unless(!is(""));
    return texts[at++];
  }

  boolean accept(String text) {
    boolean found = is(text);
    at += found ? 1 : 0;
    return found;
  }

  void expect(String text) {
    NotPlain.unless(accept(text));
  }

  /** Takes a name that Spark reads as a name wherever it stands, and gives its spelling. */
  String name() {
    NotPlain.unless(is(Token.Kind.BACKQUOTED) || (is(Token.Kind.WORD) && !Quote.isKeyword(peek())));
    return Quote.nameValue(sql.get(indexes[at++]).text());
  }

  /**
   * Takes an alias if there is one. Without {@code AS}, no keyword of Spark's counts as an alias.
   */
  @Nullable String alias() {
    return accept("as")
            || is(Token.Kind.BACKQUOTED)
            || (is(Token.Kind.WORD) && !TypeTable.isKeyword(peek()))
        ? name()
        : null;
  }

  /**
   * The alias of a source. Spark reads {@code t WHERE (a)} as a table with the alias {@code WHERE}
   * and a column list.
   */
  @Nullable String sourceAlias() {
    NotPlain.unless(
        !peekSecond().equals("(") || !(texts[at + 3].equals(")") || texts[at + 3].equals(",")));
    return alias();
  }

  /** Takes digits that fit an {@code INT}. */
  int integer() {
    NotPlain.unless(is(Token.Kind.NUMBER) && peek().length() < 10);
    return Integer.parseInt(take());
  }

  /** Items with commas between them. */
  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  /** Goes one level deeper into the tree, and returns the level to come back to. */
  int descend() {
    NotPlain.unless(depth < DEEPEST);
    return depth++;
  }

  <T> T returnTo(int level, T parsed) {
    depth = level;
    return parsed;
  }
}
