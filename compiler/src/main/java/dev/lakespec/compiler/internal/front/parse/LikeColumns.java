package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells the item {@code LIKE group} from a column that is named {@code like}. */
public final class LikeColumns {
  /** The words that can be all that follows a column's name, or that start its type. */
  private static final Set<String> AFTER_A_COLUMN =
      Set.of(
          """
      array bigint binary boolean byte char character date dec decimal declassified double float geography
      geometry int integer interval long map numeric real sensitive short smallint string struct time
      timestamp timestamp_ltz timestamp_ntz tinyint varchar variant void
      """
              .strip()
              .split("\\s+"));

  private LikeColumns() {}

  /** Whether {@code like word} is a column. No group may have such a name. */
  public static boolean makesAColumn(String word) {
    return AFTER_A_COLUMN.contains(Name.key(word));
  }

  /** The tokens, with each {@code like} that names a column as a plain word. */
  static List<Lexeme> marked(List<Lexeme> code) {
    List<Lexeme> tokens = new ArrayList<>(code);
    for (int at = 0; at + 2 < code.size(); at++) {
      if (code.get(at).getType() == LakeLexer.LIKE
          && makesAColumn(code.get(at + 1).getText())
          && code.get(at + 2).getType() != LakeLexer.DOT) {
        tokens.set(at, new Lexeme(LakeLexer.WORD, Lexeme.DEFAULT_CHANNEL, code.get(at).span()));
      }
    }
    return tokens;
  }
}
