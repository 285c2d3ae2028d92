package dev.lakespec.compiler.internal.sql;

import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;

/** Changes the indentation of SQL, and leaves its literals and comments as they are. */
public final class Margins {
  private Margins() {}

  /** Removes the indentation that the first token and all later lines have in common. */
  public static Tokens dedented(Tokens sql) {
    if (sql.size() == 0) {
      return sql;
    }
    int margin =
        sql.all().stream()
            .filter(Token::breaksLine)
            .mapToInt(space -> indentOf(space).length())
            .min()
            .orElse(0);
    int cut = Math.min(margin, sql.get(0).span().column() - 1);
    return sql.map(
        token ->
            token.breaksLine()
                ? token.withText(lineBreaksOf(token) + indentOf(token).substring(cut))
                : token);
  }

  /** Adds a margin before every line but the first. */
  public static Tokens indented(Tokens sql, String margin) {
    return sql.map(
        token ->
            token.breaksLine()
                ? token.withText(lineBreaksOf(token) + margin + indentOf(token))
                : token);
  }

  private static String lineBreaksOf(Token space) {
    return "\n".repeat(org.apache.commons.lang3.StringUtils.countMatches(space.text(), '\n'));
  }

  private static String indentOf(Token space) {
    return space.text().substring(space.text().lastIndexOf('\n') + 1);
  }

  /** The indentation of the line that holds a token. */
  public static String at(Tokens sql, int index) {
    for (int at = index - 1; at >= 0; at--) {
      if (sql.get(at).breaksLine()) {
        return sql.get(at).text().substring(sql.get(at).text().lastIndexOf('\n') + 1);
      }
    }
    return "";
  }
}
