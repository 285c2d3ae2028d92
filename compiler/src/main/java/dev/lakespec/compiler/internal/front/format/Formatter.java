package dev.lakespec.compiler.internal.front.format;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.parse.FileParser;
import dev.lakespec.compiler.internal.front.parse.Lexeme;
import dev.lakespec.compiler.internal.front.parse.LimitScan;
import dev.lakespec.compiler.internal.front.parse.Scanner;
import dev.lakespec.compiler.internal.front.parse.SyntaxErrors;
import dev.lakespec.compiler.internal.front.parse.Terminators;
import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Formats a spec file in the canonical style. The SQL inside the file keeps its author's
 * formatting, because the generated files show that SQL.
 */
public final class Formatter {
  private Formatter() {}

  /** The formatted text. Empty if the file has syntax errors, which are reported. */
  public static Optional<String> format(SourceFile file, Report report) {
    int errors = report.errorCount();
    LimitScan.check(List.of(file));
    FileParser.parse(file, report);
    if (report.errorCount() > errors) {
      return Optional.empty();
    }
    List<Lexeme> tokens = lexemes(file);
    Printer printer = new Printer(file, tokens);
    Terminators ends = new Terminators();
    int start = 0;
    boolean lastWasLong = false;
    for (int at = 0; at <= tokens.size(); at++) {
      if (at == tokens.size() || ends.endsStatement(tokens.get(at))) {
        List<Lexeme> code = tokens.subList(start, at).stream().filter(Lexeme::isCode).toList();
        if (!code.isEmpty()) {
          Span end = at < tokens.size() ? tokens.get(at).span() : null;
          LakeParser.StatementContext statement = SyntaxErrors.parse(code, report).orElseThrow();
          // A statement of several lines gets an empty line before and after it. Print the
          // statement on trial first, to find out whether it takes several lines.
          Printer trial = printer.trial(code.get(0).span());
          new StatementFormatter(trial).print(statement, end, false);
          boolean isLong = trial.hasSeveralLines();
          new StatementFormatter(printer).print(statement, end, isLong || lastWasLong);
          lastWasLong = isLong;
        }
        start = at + 1;
      }
    }
    String text = printer.finish();
    if (!significantTokens(tokens)
        .equals(significantTokens(lexemes(new SourceFile(file.path(), text))))) {
      throw new IllegalStateException(
          "formatting would change the words or comments of " + file.path());
    }
    return Optional.of(text);
  }

  private static List<Lexeme> lexemes(SourceFile file) {
    Scanner scanner = Scanner.of(file);
    return Stream.generate(scanner::next).takeWhile(Objects::nonNull).toList();
  }

  /**
   * The tokens that formatting must preserve. This ignores whitespace, the letter case of words,
   * and the punctuation that may be optional.
   */
  private static List<String> significantTokens(List<Lexeme> tokens) {
    return tokens.stream()
        .filter(token -> token.getType() != LakeLexer.SPACE && !token.getText().matches("[,;:]"))
        .map(
            token ->
                Lexeme.isWord(token.getType())
                    ? token.getText().toUpperCase(Locale.ROOT)
                    : token.getText())
        .toList();
  }
}
