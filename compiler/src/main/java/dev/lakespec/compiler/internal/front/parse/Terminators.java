package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.grammar.LakeLexer;
import java.util.List;

/**
 * Tells which {@code ;} ends a statement. Every one does, except those in the body of a template.
 */
public final class Terminators {
  private boolean atStart = true;
  private boolean inTemplate;
  private int depth;

  /** Call this with each token of a file, in order. */
  public boolean endsStatement(Lexeme token) {
    if (!token.isCode()) {
      return false;
    }
    int type = token.getType();
    if (atStart) {
      inTemplate = type == LakeLexer.TEMPLATE;
      depth = 0;
    }
    depth += type == LakeLexer.LEFT_PAREN ? 1 : type == LakeLexer.RIGHT_PAREN ? -1 : 0;
    atStart = type == LakeLexer.SEMICOLON && !isNested();
    return atStart;
  }

  /** Whether the last token stands inside the parentheses of a template. */
  boolean isNested() {
    return inTemplate && depth > 0;
  }

  /** The code among the tokens of one statement, without the {@code ;} that ends it. */
  public static List<Lexeme> codeOf(List<Lexeme> statement) {
    Terminators ends = new Terminators();
    return statement.stream()
        .filter(token -> token.isCode() && !ends.endsStatement(token))
        .toList();
  }
}
