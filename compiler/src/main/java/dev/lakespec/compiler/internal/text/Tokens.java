package dev.lakespec.compiler.internal.text;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A run of SQL tokens, each of which remembers where it was written. */
public final class Tokens {
  private final List<Token> all;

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

  public String text() {
    return all.stream().map(Token::text).collect(joining());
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

  /** The token that holds a code point of {@link #text}, which is how Spark counts positions. */
  public int indexAtCodePoint(int position) {
    int end = 0;
    for (int at = 0; at < all.size(); at++) {
      String text = all.get(at).text();
      end += text.codePointCount(0, text.length());
      if (position < end) {
        return at;
      }
    }
    return Math.max(0, previous(all.size()));
  }

  /** Where the tokens from {@code first} to {@code last}, both included, were written. */
  public Span span(int first, int last) {
    return all.get(first).span().through(all.get(last).span());
  }

  /** Where the code was written, without the comments around it. */
  public Span span() {
    return span(next(-1), previous(all.size()));
  }

  /** Without the spaces at both ends. */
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
