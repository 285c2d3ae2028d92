package dev.lakespec.compiler.internal.front.format;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.parse.FileParser;
import dev.lakespec.compiler.internal.front.parse.Lexeme;
import dev.lakespec.compiler.internal.front.parse.LimitScan;
import dev.lakespec.compiler.internal.front.parse.Scanner;
import dev.lakespec.compiler.internal.front.parse.SyntaxErrors;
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
 * Gives a spec file the one layout. The SQL in it keeps its author's, which the generated files
 * show.
 */
public final class Formatter {
  private Formatter() {}

  /** Nothing if the file does not parse, which is reported. */
  public static Optional<String> format(SourceFile file, Report report) {
    int errors = report.errorCount();
    LimitScan.check(List.of(file));
    FileParser.parse(file, report);
    if (report.errorCount() > errors) {
      return Optional.empty();
    }
    List<Lexeme> tokens = lexemes(file);
    Printer printer = new Printer(file, tokens);
    int start = 0;
    boolean lastWasLong = false;
    for (int at = 0; at <= tokens.size(); at++) {
      if (at == tokens.size() || tokens.get(at).getType() == LakeLexer.SEMICOLON) {
        List<Lexeme> code = tokens.subList(start, at).stream().filter(Lexeme::isCode).toList();
        if (!code.isEmpty()) {
          Span end = at < tokens.size() ? tokens.get(at).span() : null;
          LakeParser.StatementContext statement = SyntaxErrors.parse(code, report).orElseThrow();
          // A statement of several lines stands apart, which only a trial tells of this one.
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
    if (!essence(tokens).equals(essence(lexemes(new SourceFile(file.path(), text))))) {
      throw new IllegalStateException(
          "formatting would change the words or comments of " + file.path());
    }
    return Optional.of(text);
  }

  private static List<Lexeme> lexemes(SourceFile file) {
    Scanner scanner = Scanner.of(file);
    return Stream.generate(scanner::next).takeWhile(Objects::nonNull).toList();
  }

  /** All but spaces, the letter case of words, and the punctuation that may be left out. */
  private static List<String> essence(List<Lexeme> tokens) {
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
