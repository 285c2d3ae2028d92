package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a file into statements and parses each separately, so that a syntax error in one statement
 * does not hide the errors in others.
 */
public final class FileParser {
  private static final Pattern ALLOW = Pattern.compile("(?i)--\\s*lakespec:\\s*allow\\s+(.*)");

  private final Report report;
  private final List<Statement> statements = new ArrayList<>();
  private final List<ParsedFile.Allowance> allowances = new ArrayList<>();

  private FileParser(Report report) {
    this.report = report;
  }

  public static ParsedFile parse(SourceFile file, Report report) {
    FileParser parser = new FileParser(report);
    Scanner scanner = Scanner.of(file);
    List<Lexeme> chunk = new ArrayList<>();
    Terminators ends = new Terminators();
    boolean ended = false;
    for (Lexeme next = scanner.next(); next != null; next = scanner.next()) {
      // A comment after the `;`, on its line, still belongs to the statement.
      if (ended && (next.isCode() || (!next.isComment() && next.getText().contains("\n")))) {
        parser.parseChunk(chunk);
        chunk = new ArrayList<>();
        ended = false;
      }
      chunk.add(next);
      ended |= ends.endsStatement(next);
    }
    Optional<Span> comment = scanner.unclosedComment();
    if (comment.isPresent()) {
      report.add(
          Code.UNCLOSED.at(
              comment.get(),
              "this comment is never closed",
              "end it with `*/`; comments nest, so each `/*` needs one"));
      parser.statements.add(new Statement.Broken("", ""));
    } else {
      parser.parseChunk(chunk);
    }
    if (ends.isNested()) {
      // The open template has swallowed the rest of the file.
      parser.statements.add(new Statement.Broken("", ""));
    }
    return new ParsedFile(file, List.copyOf(parser.statements), List.copyOf(parser.allowances));
  }

  /**
   * Parses the tokens up to one {@code ;}. They hold several statements if the author forgot a
   * semicolon between them.
   */
  private void parseChunk(List<Lexeme> chunk) {
    List<Lexeme> code = Terminators.codeOf(chunk);
    if (code.isEmpty()) {
      return;
    }
    Optional<Diagnostic> unclosed = SyntaxErrors.unclosedQuote(code);
    if (unclosed.isPresent()) {
      report.add(unclosed.get());
      // After an unclosed quote, code is read as a string and strings as code. These tokens may
      // therefore hide any number of other statements.
      statements.add(new Statement.Broken("", ""));
      return;
    }
    noteAllowances(chunk, code);
    int start = 0;
    for (int head : StatementHeads.within(code)) {
      Span last = code.get(head - 1).span();
      report.add(
          Code.MISSING_SEMICOLON.at(
              new Span(last.file(), last.end(), last.end()),
              "this statement does not end with `;`",
              "add `;` here, before the next `" + code.get(head).getText() + "`"));
      parseStatement(code.subList(start, head), code.subList(start, head));
      start = head;
    }
    parseStatement(
        code.subList(start, code.size()), start == 0 ? chunk : code.subList(start, code.size()));
  }

  private void parseStatement(List<Lexeme> code, List<Lexeme> withComments) {
    List<Diagnostic> badNames = SyntaxErrors.badNames(code);
    if (!badNames.isEmpty()) {
      report.addAll(badNames);
      statements.add(broken(code));
      return;
    }
    statements.add(
        SyntaxErrors.parse(code, report)
            .map(tree -> new TreeBuilder(report, new Notes(withComments)).visit(tree))
            .orElseGet(() -> broken(code)));
  }

  private static Statement broken(List<Lexeme> code) {
    if (code.get(0).getType() == LakeLexer.USE) {
      // It might have declared anything.
      return new Statement.Broken("use", "");
    }
    StringBuilder name = new StringBuilder();
    // A broken flow is named by its entity, which may then have nothing else to load it.
    int start =
        code.get(0).getType() == LakeLexer.PRIVATE
            ? 2
            : code.get(0).getType() == LakeLexer.FLOW ? 3 : 1;
    for (int at = start; at < code.size() && code.get(at).isName(); at += 2) {
      name.append(code.get(at).toToken().key());
      if (at + 1 == code.size() || code.get(at + 1).getType() != LakeLexer.DOT) {
        break;
      }
      name.append('.');
    }
    return new Statement.Broken(Name.key(code.get(0).getText()), name.toString());
  }

  private void noteAllowances(List<Lexeme> chunk, List<Lexeme> code) {
    Span statement = new Notes(chunk).code();

    for (Lexeme comment : chunk.subList(0, chunk.indexOf(code.get(0)))) {
      Matcher allow = ALLOW.matcher(comment.getText());
      if (allow.matches()) {
        List<String> warnings =
            Arrays.stream(Code.values()).filter(Code::isWarning).map(Code::id).toList();
        for (String id : allow.group(1).strip().toUpperCase(Locale.ROOT).split("[,\\s]+", -1)) {
          if (warnings.contains(id)) {
            allowances.add(new ParsedFile.Allowance(id, statement));
          } else {
            report.add(
                Code.INVALID_VALUE.at(
                    comment.span(),
                    "`" + id + "` is not the code of a warning",
                    "only " + Suggestions.oneOf(warnings) + " can be allowed"));
          }
        }
      }
    }
  }
}
