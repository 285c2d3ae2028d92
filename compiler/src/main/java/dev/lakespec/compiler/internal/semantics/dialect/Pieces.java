package dev.lakespec.compiler.internal.semantics.dialect;

import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;

/**
 * Assembles SQL from an author's tokens and new text. New tokens point at one place in the spec.
 */
final class Pieces {
  private final Token origin;
  private final List<Token> tokens = new ArrayList<>();

  /** A message about the new text will point at {@code origin}. */
  Pieces(Token origin) {
    this.origin = origin;
  }

  Pieces add(String sql) {
    SqlScanner.tokens(sql)
        .all()
        .forEach(token -> tokens.add(origin.with(token.kind(), token.text())));
    return this;
  }

  Pieces add(Tokens sql) {
    tokens.addAll(sql.all());
    return this;
  }

  Tokens build() {
    return new Tokens(tokens);
  }

  /**
   * {@code sql} with these pieces in place of the tokens from {@code from} to before {@code to}.
   */
  Tokens replacing(Tokens sql, int from, int to) {
    List<Token> all = new ArrayList<>(sql.all().subList(0, from));
    boolean joinsWord =
        from > 0 && sql.isName(from - 1) && !tokens.isEmpty() && tokens.get(0).isName();
    if (joinsWord) {
      all.add(origin.with(Token.Kind.SPACE, " "));
    }
    all.addAll(tokens);
    all.addAll(sql.all().subList(to, sql.size()));
    return new Tokens(all);
  }
}
