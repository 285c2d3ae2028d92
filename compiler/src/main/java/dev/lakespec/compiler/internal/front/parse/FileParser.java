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

/** Cuts a file into statements and parses each, so that one mistake hides no other. */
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
    List<Lexeme> run = new ArrayList<>();
    boolean ended = false;
    for (Lexeme next = scanner.next(); next != null; next = scanner.next()) {
      // A comment after the `;`, on its line, still belongs to the statement.
      if (ended && (next.isCode() || (!next.isComment() && next.getText().contains("\n")))) {
        parser.parseRun(run);
        run = new ArrayList<>();
        ended = false;
      }
      run.add(next);
      ended |= next.getType() == LakeLexer.SEMICOLON;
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
      parser.parseRun(run);
    }
    return new ParsedFile(List.copyOf(parser.statements), List.copyOf(parser.allowances));
  }

  /** Parses what stands before one {@code ;}: several statements, if others were forgotten. */
  private void parseRun(List<Lexeme> run) {
    List<Lexeme> code =
        run.stream()
            .filter(each -> each.isCode() && each.getType() != LakeLexer.SEMICOLON)
            .toList();
    if (code.isEmpty()) {
      return;
    }
    Optional<Diagnostic> unclosed = SyntaxErrors.unclosedQuote(code);
    if (unclosed.isPresent()) {
      report.add(unclosed.get());
      // Strings and code have changed places, so other statements may be hidden in this one.
      statements.add(new Statement.Broken("", ""));
      return;
    }
    noteAllowances(run, code);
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
        code.subList(start, code.size()), start == 0 ? run : code.subList(start, code.size()));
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
    StringBuilder name = new StringBuilder();
    for (int at = 1; at < code.size() && code.get(at).isName(); at += 2) {
      name.append(code.get(at).toToken().key());
      if (at + 1 == code.size() || code.get(at + 1).getType() != LakeLexer.DOT) {
        break;
      }
      name.append('.');
    }
    return new Statement.Broken(Name.key(code.get(0).getText()), name.toString());
  }

  private void noteAllowances(List<Lexeme> run, List<Lexeme> code) {
    Span statement = code.get(0).span().through(code.get(code.size() - 1).span());

    for (Lexeme comment : run.subList(0, run.indexOf(code.get(0)))) {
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
