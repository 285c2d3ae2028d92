package dev.lakespec.program.sql;

import java.util.ArrayList;
import java.util.List;

/** Reads scripts of several statements. */
public final class Scripts {
  private Scripts() {}

  /**
   * The statements of a script, each with the comments above it. A {@code ;} inside quotes or a
   * comment does not end a statement.
   */
  public static List<String> split(String script) {
    return statements(SqlScanner.tokens(script)).stream().map(Tokens::text).toList();
  }

  public static List<Tokens> statements(Tokens tokens) {
    List<Tokens> statements = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= tokens.size(); at++) {
      if (at == tokens.size() || tokens.is(at, ";")) {
        if (tokens.next(start - 1) < at) {
          statements.add(tokens.slice(start, at).trimmed());
        }
        start = at + 1;
      }
    }
    return statements;
  }
}
