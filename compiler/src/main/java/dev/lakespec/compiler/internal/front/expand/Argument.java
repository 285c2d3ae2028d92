package dev.lakespec.compiler.internal.front.expand;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a {@code USE} gives for one parameter, in each form that a template can ask for. */
record Argument(Span source, Tokens tokens) {
  static Argument of(Span source) {
    Tokens written = SqlScanner.tokens(source).trimmed();
    // A list may end with a comma, and the template may go on after it.
    Tokens tokens =
        written.size() > 1 && written.is(written.size() - 1, ",")
            ? written.slice(0, written.size() - 1).trimmed()
            : written;
    return new Argument(tokens.size() == 0 ? source : tokens.span(), tokens);
  }

  /** The argument as it was written. */
  String code() {
    return tokens.size() == 0 ? "" : source.text();
  }

  boolean endsInLineComment() {
    return tokens.size() > 0 && Lists.last(tokens.all()).isLineComment();
  }

  /** The argument as text: what a string or a name spells, and otherwise what was written. */
  String text() {
    return nameParts().map(parts -> String.join(".", parts)).orElseGet(this::code);
  }

  /**
   * The parts between the dots of a name or a number. A string is one part. Empty for other tokens.
   */
  Optional<List<String>> nameParts() {
    List<Token> code = tokens.all().stream().filter(Token::isCode).toList();
    if (!code.isEmpty() && code.stream().allMatch(token -> token.kind() == Token.Kind.STRING)) {
      return Optional.of(
          List.of(code.stream().map(token -> Quote.stringValue(token.text())).collect(joining())));
    }
    List<String> parts = new ArrayList<>();
    for (int at = 0; at < code.size(); at++) {
      Token token = code.get(at);
      if (at % 2 == 0 && token.kind() != Token.Kind.SYMBOL && token.kind() != Token.Kind.STRING) {
        parts.add(Quote.nameValue(token.text()));
      } else if (at % 2 == 0 || !token.text().equals(".")) {
        return Optional.empty();
      }
    }
    return code.size() % 2 == 1 || code.isEmpty()
        ? Optional.of(code.isEmpty() ? List.of("") : parts)
        : Optional.empty();
  }
}
