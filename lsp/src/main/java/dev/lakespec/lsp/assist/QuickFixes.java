package dev.lakespec.lsp.assist;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.lsp.names.Draft;
import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.scopes.Term;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns the hint of a diagnostic into edits. A hint is written for people, so each edit is only a
 * guess until a check has shown that it removes the diagnostic.
 */
public record QuickFixes(Workspace workspace, Compilation project) {
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  /** The start of a hint that offers other texts for the underlined one. */
  private static final Pattern OFFER =
      Pattern.compile("(?:^|; |or )(?:did you mean|write|use|name it) ((?:`[^`]+`(?:, | or )?)+)");

  private static final int MOST_OFFERS = 6;

  public record Fix(String title, Edit edit) {}

  public List<Fix> of(Diagnostic diagnostic) throws IOException {
    List<Fix> fixes = new ArrayList<>();
    for (Fix guess : guesses(diagnostic)) {
      if (fixes.stream().noneMatch(fix -> fix.title.equals(guess.title))
          && mends(guess.edit, diagnostic)) {
        fixes.add(guess);
      }
    }
    return fixes;
  }

  /** Of the guesses with one title, the first that works is taken. */
  private static List<Fix> guesses(Diagnostic diagnostic) {
    Span span = diagnostic.span();
    String hint = requireNonNullElse(diagnostic.hint(), "");
    List<Fix> guesses = new ArrayList<>();
    if (diagnostic.code() == Code.MISSING_SEMICOLON) {
      guesses.add(new Fix("Add `;`", Edit.after(span, ";")));
    }
    OFFER
        .matcher(hint)
        .results()
        .flatMap(offer -> CODE.matcher(offer.group(1)).results())
        .map(code -> code.group(1))
        .limit(MOST_OFFERS)
        .forEach(
            text ->
                replacements(span, text)
                    .forEach(edit -> guesses.add(new Fix("Change to `" + text + "`", edit))));
    Optional<Draft> statement = Draft.at(span.file(), span.start());
    if (hint.matches("(remove (it|this)|keep one of them)\\b.*")) {
      statement
          .flatMap(draft -> withOperand(draft.terms(), span))
          .ifPresent(whole -> guesses.add(removal(whole)));
      guesses.add(removal(span));
    }
    statement
        .map(Draft::span)
        .ifPresent(
            whole -> {
              String indent = " ".repeat(whole.column() - 1);
              CODE.matcher(hint)
                  .results()
                  .map(code -> code.group(1))
                  .filter(text -> text.matches("LAYER .*;") && !text.contains("..."))
                  .forEach(
                      text ->
                          guesses.add(
                              new Fix(
                                  "Add `" + text + "`",
                                  Edit.before(new Span(span.file(), 0, 0), text + "\n\n"))));
              if (!diagnostic.isError()) {
                String id = diagnostic.code().id();
                guesses.add(
                    new Fix(
                        "Allow " + id + " for this statement",
                        Edit.before(whole, "-- lakespec: allow " + id + "\n" + indent)));
              }
            });
    return guesses;
  }

  /**
   * The text in place of one part of a dotted name, of the content of a string, or of all that is
   * underlined.
   */
  private static Stream<Edit> replacements(Span span, String text) {
    List<Token> tokens = SqlScanner.tokens(span).code();
    if (tokens.size() == 1 && tokens.get(0).kind() == Token.Kind.STRING) {
      return Stream.of(new Edit(span, Quote.string(text)));
    }
    Stream<Edit> ofPart =
        text.contains(".") || tokens.size() < 3 || !tokens.get(1).is(".")
            ? Stream.empty()
            : IntStream.range(0, tokens.size())
                .mapToObj(at -> tokens.get(tokens.size() - 1 - at))
                .filter(Token::isName)
                .map(part -> new Edit(part.span(), Quote.name(text)));
    return Stream.concat(
        ofPart, Stream.of(text, Quote.name(text)).distinct().map(whole -> new Edit(span, whole)));
  }

  /** A clause's keywords with the string or the parentheses after them. */
  private static Optional<Span> withOperand(List<Term> terms, Span keywords) {
    for (Term term : terms) {
      if (term.is("(") && term.span().contains(keywords)) {
        return withOperand(term.inside(), keywords);
      } else if (term.span().start() >= keywords.end()) {
        return Optional.of(keywords.through(term.span()))
            .filter(any -> term.is("(") || term.token().kind() == Token.Kind.STRING);
      }
    }
    return Optional.empty();
  }

  private static Fix removal(Span span) {
    return new Fix("Remove it", Edit.removing(span));
  }

  /**
   * Whether the diagnostic is gone after an edit, and neither the edit has a new error nor the file
   * a new one of syntax.
   */
  private boolean mends(Edit edit, Diagnostic diagnostic) throws IOException {
    String path = diagnostic.span().file().path();
    Predicate<Diagnostic> isSame =
        each ->
            each.span().file().path().equals(path)
                && each.code() == diagnostic.code()
                && each.message().equals(diagnostic.message());
    List<Diagnostic> after = workspace.preview(Edit.applied(List.of(edit)), path).diagnostics();
    int start = edit.span().start();
    return after.stream().filter(isSame).count()
            < project.diagnostics().stream().filter(isSame).count()
        && after.stream()
            .filter(each -> each.isError() && each.span().file().path().equals(path))
            .filter(
                each ->
                    project.diagnostics().stream()
                        .noneMatch(known -> known.message().equals(each.message())))
            .noneMatch(
                each ->
                    each.code() == Code.SYNTAX
                        || each.code() == Code.SQL_SYNTAX
                        || (each.span().start() <= start + edit.text().length()
                            && each.span().end() >= start));
  }
}
