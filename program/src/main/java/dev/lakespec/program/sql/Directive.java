package dev.lakespec.program.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A {@code -- lakespec:} comment line, which tells the runtime something that SQL cannot express.
 * Other SQL clients ignore it.
 *
 * @param words the words of the line, without its string literals
 * @param arguments the values of the line's string literals
 */
public record Directive(List<String> words, List<String> arguments) {
  private static final String START = "-- lakespec: ";

  /** The first word, which says what kind of line this is. */
  public String verb() {
    return words.isEmpty() ? "" : words.get(0);
  }

  public boolean says(String word) {
    return words.contains(word);
  }

  /** The line for {@code words}, with a string literal in place of each {@code ?}. */
  public static String line(String words, String... arguments) {
    StringBuilder line = new StringBuilder(START);
    int copied = 0;
    for (String argument : arguments) {
      int slot = words.indexOf('?', copied);
      line.append(words, copied, slot).append(Quote.path(argument));
      copied = slot + 1;
    }
    return line.append(words, copied, words.length()).toString();
  }

  /** Lines that each start with {@code words}, and have as many of the quoted items as fit. */
  public static List<String> lines(String words, List<String> quotedItems) {
    List<String> lines = new ArrayList<>();
    for (String item : quotedItems) {
      int last = lines.size() - 1;
      if (last >= 0 && SqlFormat.fits(lines.get(last) + ", " + item)) {
        lines.set(last, lines.get(last) + ", " + item);
      } else {
        lines.add(START + words + " " + item);
      }
    }
    return lines;
  }

  /** The directives among the comments before a statement's first word. */
  public static List<Directive> above(String statement) {
    return commentsAbove(SqlScanner.tokens(statement))
        .map(
            comment -> {
              List<Token> code = SqlScanner.tokens(comment.text().substring(START.length())).code();
              return new Directive(
                  code.stream().filter(Token::isName).map(Token::text).toList(),
                  code.stream()
                      .filter(token -> token.kind() == Token.Kind.STRING)
                      .map(token -> Quote.stringValue(token.text()))
                      .toList());
            })
        .toList();
  }

  /** A statement without its directives, and without the comments above them. */
  public static String below(String statement) {
    return commentsAbove(SqlScanner.tokens(statement))
        .reduce((earlier, later) -> later)
        .map(last -> last.span().file().text().substring(last.span().end()).stripLeading())
        .orElse(statement);
  }

  private static Stream<Token> commentsAbove(Tokens statement) {
    return statement.all().stream()
        .takeWhile(token -> !token.isCode())
        .filter(token -> token.text().startsWith(START));
  }
}
