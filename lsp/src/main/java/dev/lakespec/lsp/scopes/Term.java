package dev.lakespec.lsp.scopes;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A token of code, or a pair of brackets with the terms between them.
 *
 * @param token the opening bracket, for a pair
 */
public record Term(Token token, List<Term> inside, Span span) {
  /**
   * The terms of a text. A bracket that is never closed ends with the text, or before a FROM that
   * cannot be its own.
   */
  public static List<Term> of(Span text) {
    Iterator<Token> tokens = SqlScanner.tokens(text).code().iterator();
    List<Term> terms = new ArrayList<>();
    while (tokens.hasNext()) {
      readUntilClosed(tokens, terms);
    }
    return terms;
  }

  /** Returns the closing bracket, or null at the end of the text. */
  private static @Nullable Token readUntilClosed(Iterator<Token> tokens, List<Term> terms) {
    while (tokens.hasNext()) {
      Token token = tokens.next();
      if (token.is(")") || token.is("]")) {
        return token;
      }
      List<Term> inside = List.of();
      if (token.is("(") || token.is("[")) {
        inside = new ArrayList<>();
        Token closer = readUntilClosed(tokens, inside);
        int from = closer != null || isQuery(inside) ? inside.size() : indexOf(inside, "from");
        Span last =
            closer != null ? closer.span() : from == 0 ? token.span() : inside.get(from - 1).span();
        terms.add(new Term(token, inside.subList(0, from), token.span().through(last)));
        terms.addAll(Lists.from(inside, from));
      } else {
        terms.add(new Term(token, inside, token.span()));
      }
    }
    return null;
  }

  public boolean is(String wordOrSymbol) {
    return token.is(wordOrSymbol);
  }

  public boolean isName() {
    return token.isName();
  }

  /** Whether this is one of the words, which are in lower case. A name in backquotes is not. */
  public boolean isOneOf(Set<String> words) {
    return token.kind() == Token.Kind.WORD && words.contains(Name.key(token.text()));
  }

  public Name name() {
    return new Name(Quote.nameValue(token.text()), span);
  }

  public String key() {
    return token.key();
  }

  /** Whether there is a term at the index, and it is this word or symbol. */
  public static boolean is(List<Term> terms, int at, String wordOrSymbol) {
    return at >= 0 && at < terms.size() && terms.get(at).is(wordOrSymbol);
  }

  public static boolean isName(List<Term> terms, int at) {
    return at >= 0 && at < terms.size() && terms.get(at).isName();
  }

  /** The index of the first such word or symbol, or the number of terms. */
  public static int indexOf(List<Term> terms, String wordOrSymbol) {
    return IntStream.range(0, terms.size())
        .filter(at -> terms.get(at).is(wordOrSymbol))
        .findFirst()
        .orElse(terms.size());
  }

  /**
   * The parts of the dotted name that starts at an index. It takes up one term less than twice
   * their number.
   */
  public static List<Term> dottedName(List<Term> terms, int first) {
    List<Term> parts = new ArrayList<>();
    for (int at = first; isName(terms, at) && (at == first || is(terms, at - 1, ".")); at += 2) {
      parts.add(terms.get(at));
    }
    return parts;
  }

  public static List<String> keys(List<Term> names) {
    return names.stream().map(Term::key).toList();
  }

  public static Span spanOf(List<Term> terms) {
    return terms.get(0).span().through(Lists.last(terms).span());
  }

  /** The parts between commas, other than the commas of a type such as {@code MAP<STRING, INT>}. */
  public static List<List<Term>> items(List<Term> terms) {
    List<List<Term>> items = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int at = 0; at <= terms.size(); at++) {
      if (is(terms, at, "<") && at > 0 && terms.get(at - 1).isOneOf(SqlWords.NESTED_TYPES)) {
        depth++;
      } else if (is(terms, at, ">") && depth > 0) {
        depth--;
      } else if (at == terms.size() || (depth == 0 && is(terms, at, ","))) {
        if (at > start) {
          items.add(terms.subList(start, at));
        }
        start = at + 1;
      }
    }
    return items;
  }

  static boolean isQuery(List<Term> terms) {
    if (terms.isEmpty()) {
      return false;
    }
    Term first = terms.get(0);
    return first.is("(")
        ? isQuery(first.inside)
            && (terms.size() == 1
                || terms.get(1).isOneOf(SqlWords.SET_OPERATORS)
                || terms.get(1).isOneOf(SqlWords.CLAUSES))
        : first.isOneOf(SqlWords.QUERY_STARTS) && terms.size() > 1;
  }
}
