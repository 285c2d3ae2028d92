package dev.lakespec.compiler.internal.front.parse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The runtime splits SQL without ANTLR, and must see the same tokens as the grammar's lexer. */
class ScannersAgreeTest {
  private static final List<String> PIECES =
      List.of(
          "'", "''", "\"", "`", "\\", "r", "R", "a", "select", "_", "1", "٣", "²", "é", "e\u0301",
          "湖", "😀", " ", "\n", "\t", "\u00a0", "\u0085", "\u001c", "--", "-", "/*", "*/", "/", "*",
          ";", ".", "$");

  @Test
  void onRandomText() {
    Random random = new Random(Long.getLong("seed", 1));
    for (int round = 0; round < 20_000; round++) {
      String text =
          random
              .ints(random.nextInt(12), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(joining());
      assertThat(
              SqlScanner.tokens(text).all().stream()
                  .map(token -> token.kind() + " " + token.text())
                  .toList())
          .as(text)
          .isEqualTo(byTheLexer(text));
    }
  }

  private static List<String> byTheLexer(String text) {
    Scanner scanner = Scanner.of(new SourceFile("", text));
    List<String> tokens = new ArrayList<>();
    for (Lexeme next = scanner.next(); next != null; next = scanner.next()) {
      tokens.add(kindOf(next) + " " + next.getText());
    }
    scanner
        .unclosedComment()
        .ifPresent(start -> tokens.add("COMMENT " + text.substring(start.start())));
    return tokens;
  }

  private static Token.Kind kindOf(Lexeme lexeme) {
    return switch (lexeme.getType()) {
      case LakeLexer.BACKQUOTED -> Token.Kind.BACKQUOTED;
      case LakeLexer.STRING -> Token.Kind.STRING;
      case LakeLexer.NUMBER -> Token.Kind.NUMBER;
      case LakeLexer.SPACE -> Token.Kind.SPACE;
      default ->
          lexeme.isComment()
              ? Token.Kind.COMMENT
              : lexeme.isName() ? Token.Kind.WORD : Token.Kind.SYMBOL;
    };
  }
}
