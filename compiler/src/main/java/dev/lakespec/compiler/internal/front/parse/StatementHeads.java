package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds where a new statement starts although the {@code ;} before it is missing. This also works
 * if the previous statement ends in a query.
 */
final class StatementHeads {
  /** These words must be followed by a name, so the word after them cannot start a statement. */
  private static final Set<String> FOLLOWED_BY_A_NAME =
      Set.of(
          "select",
          "distinct",
          "all",
          "from",
          "join",
          "stream",
          "table",
          "as",
          "by",
          "on",
          "where",
          "having",
          "and",
          "or",
          "not",
          "lateral",
          "with",
          "case",
          "when",
          "then",
          "else",
          "source",
          "application",
          "group");

  private static final Set<Integer> AFTER_A_LAYER =
      Set.of(
          LakeLexer.EOF,
          LakeLexer.FILES,
          LakeLexer.TIER,
          LakeLexer.READS,
          LakeLexer.PATH,
          LakeLexer.ERROR,
          LakeLexer.COMMENT,
          LakeLexer.TBLPROPERTIES,
          LakeLexer.GRANT,
          LakeLexer.LAYER,
          LakeLexer.ENTITY);

  private StatementHeads() {}

  /** The indexes, after the first token, at which another statement starts. */
  static List<Integer> within(List<Lexeme> code) {
    List<Integer> heads = new ArrayList<>();
    int depth = 0;
    for (int at = 0; at + 1 < code.size(); at++) {
      int type = code.get(at).getType();
      depth += type == LakeLexer.LEFT_PAREN ? 1 : type == LakeLexer.RIGHT_PAREN ? -1 : 0;
      if (at > 1
          && depth == 0
          && !heads.contains(at - 1)
          && isHead(code, at)
          && mayEnd(code.get(at - 1))) {
        heads.add(at);
      }
    }
    return heads;
  }

  private static boolean mayEnd(Lexeme last) {
    return last.isName()
        ? !FOLLOWED_BY_A_NAME.contains(Name.key(last.getText()))
        : Set.of(LakeLexer.RIGHT_PAREN, LakeLexer.STRING, LakeLexer.NUMBER)
            .contains(last.getType());
  }

  private static boolean isHead(List<Lexeme> code, int at) {
    Lexeme name = code.get(at + 1);
    if (!Lexeme.isKeyword(code.get(at).getType())
        || !name.isName()
        || FOLLOWED_BY_A_NAME.contains(Name.key(name.getText()))) {
      return false;
    }
    int after = at + 2 < code.size() ? code.get(at + 2).getType() : LakeLexer.EOF;
    return switch (code.get(at).getType()) {
      case LakeLexer.ENTITY, LakeLexer.VIEW, LakeLexer.IMPORT -> after == LakeLexer.DOT;
      case LakeLexer.EXTERNAL -> after == LakeLexer.DOT || name.getType() == LakeLexer.FUNCTION;
      case LakeLexer.MACRO -> after == LakeLexer.LEFT_PAREN;
      case LakeLexer.FLOW -> after == LakeLexer.INTO;
      case LakeLexer.PRIVATE ->
          name.getType() == LakeLexer.VIEW
              && at + 3 < code.size()
              && code.get(at + 3).getType() == LakeLexer.DOT;
      case LakeLexer.ASSERTION -> after == LakeLexer.CHECK;
      case LakeLexer.CONNECTION -> after == LakeLexer.KAFKA;
      case LakeLexer.SINK -> after == LakeLexer.TO;
      case LakeLexer.SOURCE -> after == LakeLexer.TYPE;
      case LakeLexer.LAYER -> AFTER_A_LAYER.contains(after);
      case LakeLexer.LAKE -> after == LakeLexer.EOF || after == LakeLexer.IMPORT;
      case LakeLexer.ENVIRONMENT ->
          after == LakeLexer.EOF
              || (after == LakeLexer.LEFT_PAREN && startsLine(code.get(at).span()));
      // These words could be aliases in a query, so they count only where no query precedes them.
      case LakeLexer.USE, LakeLexer.COLUMNS, LakeLexer.TEMPLATE ->
          after == LakeLexer.LEFT_PAREN && hasNoQuery(code);
      case LakeLexer.TEST ->
          after == LakeLexer.GIVEN || (after == LakeLexer.AT && hasNoQuery(code));
      default -> false;
    };
  }

  private static boolean startsLine(Span span) {
    return span.file().lineStart(span.start()) == span.start();
  }

  private static boolean hasNoQuery(List<Lexeme> code) {
    return Set.of(
            LakeLexer.USE,
            LakeLexer.COLUMNS,
            LakeLexer.TEMPLATE,
            LakeLexer.TEST,
            LakeLexer.MACRO,
            LakeLexer.IMPORT,
            LakeLexer.LAKE)
        .contains(code.get(0).getType());
  }
}
