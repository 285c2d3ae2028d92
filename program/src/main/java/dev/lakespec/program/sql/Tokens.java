package dev.lakespec.program.sql;

import dev.lakespec.program.source.Span;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A run of SQL tokens, each of which remembers where it was written. */
public final class Tokens {
  private final List<Token> all;

  private @Nullable String text;

  /**
   * For each token, the number of code points in the text up to the token's end. Computed on first
   * use.
   */
  private volatile int @Nullable [] ends;

  public Tokens(List<Token> all) {
    this.all = List.copyOf(all);
  }

  public List<Token> all() {
    return all;
  }

  public List<Token> code() {
    return all.stream().filter(Token::isCode).toList();
  }

  public int size() {
    return all.size();
  }

  public Token get(int index) {
    return all.get(index);
  }

  public Tokens slice(int from, int to) {
    return new Tokens(all.subList(from, to));
  }

  public Tokens map(UnaryOperator<Token> change) {
    return new Tokens(all.stream().map(change).toList());
  }

  public String text() {
    if (text == null) {
      StringBuilder joined = new StringBuilder();
      all.forEach(token -> joined.append(token.text()));
      text = joined.toString();
    }
    return text;
  }

  /** Whether there is a token at {@code index} and it is the given keyword or symbol. */
  public boolean is(int index, String wordOrSymbol) {
    return index >= 0 && index < all.size() && all.get(index).is(wordOrSymbol);
  }

  public boolean isName(int index) {
    return index >= 0 && index < all.size() && all.get(index).isName();
  }

  /** The index of the first code token after {@code index}, or {@link #size}. */
  public int next(int index) {
    int at = index + 1;
    while (at < all.size() && !all.get(at).isCode()) {
      at++;
    }
    return Math.min(at, all.size());
  }

  /** The index of the last code token before {@code index}, or -1. */
  public int previous(int index) {
    int at = index - 1;
    while (at >= 0 && !all.get(at).isCode()) {
      at--;
    }
    return Math.max(at, -1);
  }

  /** The index of the parenthesis that closes the one at {@code open}, or the last index. */
  public int closing(int open) {
    int depth = 0;
    for (int at = open; at < all.size(); at++) {
      if (is(at, "(")) {
        depth++;
      } else if (is(at, ")") && --depth == 0) {
        return at;
      }
    }
    return all.size() - 1;
  }

  /** The index of the last part of the dotted name that starts at {@code first}. */
  public int endOfDottedName(int first) {
    int last = first;
    while (is(next(last), ".") && isName(next(next(last)))) {
      last = next(next(last));
    }
    return last;
  }

  /** The offset in {@link #text} at which the token at {@code index} starts. */
  public int offsetOf(int index) {
    int offset = 0;
    for (int at = 0; at < index; at++) {
      offset += all.get(at).text().length();
    }
    return offset;
  }

  /**
   * The index of the token at a position in {@link #text}. The position is counted in code points,
   * as Spark counts it.
   */
  public int indexAtCodePoint(int position) {
    int[] known = ends;
    if (known == null) {
      known = new int[all.size()];
      for (int at = 0; at < known.length; at++) {
        String piece = all.get(at).text();
        known[at] = (at == 0 ? 0 : known[at - 1]) + piece.codePointCount(0, piece.length());
      }
      ends = known;
    }
    int found = Arrays.binarySearch(known, position);
    int index = found >= 0 ? found + 1 : -found - 1;
    return index < known.length ? index : Math.max(0, previous(all.size()));
  }

  /** Where the tokens from {@code first} to {@code last}, both included, were written. */
  public Span span(int first, int last) {
    return all.get(first).span().through(all.get(last).span());
  }

  /** Where the code was written, without the comments around it. */
  public Span span() {
    return span(next(-1), previous(all.size()));
  }

  /** These tokens without the white space at both ends. */
  public Tokens trimmed() {
    int from = 0;
    int to = all.size();
    while (from < to && all.get(from).kind() == Token.Kind.SPACE) {
      from++;
    }
    while (from < to && all.get(to - 1).kind() == Token.Kind.SPACE) {
      to--;
    }
    return slice(from, to);
  }
}
