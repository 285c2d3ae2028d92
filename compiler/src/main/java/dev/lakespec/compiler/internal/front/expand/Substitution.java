package dev.lakespec.compiler.internal.front.expand;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Provenance;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes the body of a template with the arguments of one {@code USE}. An argument is never read
 * together with its neighbours, so it cannot end a string or a name, or start a comment.
 */
final class Substitution {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([\\p{L}\\p{N}_]+)}");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}\\p{M}_]+");

  /** Two of these characters in a row would be read as one token. */
  private static final String STICKY = "-/*'\"`";

  private final Statement.Template template;
  private final Statement.Use use;
  private final Report report;
  private final Map<String, Argument> arguments = new HashMap<>();
  private final List<Token> body;
  private final StringBuilder text = new StringBuilder();
  private final NavigableMap<Integer, Provenance.Piece> pieces = new TreeMap<>();

  /** The offset in the template's file up to which the body has been written. */
  private int position;

  Substitution(Statement.Template template, Statement.Use use, Report report) {
    this.template = template;
    this.use = use;
    this.report = report;
    body = SqlScanner.tokens(template.body()).all();
    position = template.body().start();
    for (int at = 0; at < use.arguments().size(); at++) {
      arguments.put(template.parameters().get(at).key(), Argument.of(use.arguments().get(at)));
    }
  }

  /** The text. Empty if there is a mistake, which is reported. */
  Optional<SourceFile> expand() {
    int errors = report.errorCount();
    int at = 0;
    while (at < body.size()) {
      Token token = body.get(at);
      int end = endOfName(at);
      if (end > at) {
        name(body.subList(at, end));
      } else if (token.kind() == Token.Kind.STRING
          || token.kind() == Token.Kind.BACKQUOTED
          || token.kind() == Token.Kind.COMMENT) {
        quoted(token);
      }
      at = Math.max(end, at + 1);
    }
    copyUpTo(template.body().end());
    return report.errorCount() > errors
        ? Optional.empty()
        : Optional.of(
            new SourceFile(
                new Provenance(template.name().text(), use.whole(), pieces), text.toString()));
  }

  /**
   * The index after the words and placeholders that follow each other from here without a space.
   */
  private int endOfName(int start) {
    int at = start;
    while (at < body.size()) {
      if (isWord(body.get(at))) {
        at++;
      } else if (at + 2 < body.size()
          && body.get(at).text().equals("{")
          && isWord(body.get(at + 1))
          && body.get(at + 2).text().equals("}")) {
        at += 3;
      } else {
        break;
      }
    }
    return at;
  }

  private static boolean isWord(Token token) {
    return token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.NUMBER;
  }

  private void name(List<Token> run) {
    Span whole = run.get(0).span().through(Lists.last(run).span());
    List<MatchResult> placeholders = PLACEHOLDER.matcher(whole.text()).results().toList();
    if (placeholders.isEmpty()
        || !placeholders.stream().allMatch(found -> isParameter(found, whole))) {
      return;
    }
    if (placeholders.get(0).group().equals(whole.text())) {
      code(whole, argumentFor(placeholders.get(0)));
      return;
    }
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    int done = 0;
    for (MatchResult found : placeholders) {
      part.append(whole.text(), done, found.start());
      done = found.end();
      Argument argument = argumentFor(found);
      Optional<List<String>> given = argument.nameParts();
      if (given.isEmpty()) {
        report.add(
            Code.TEMPLATE.at(
                argument.source(),
                "this argument is not a name, so it cannot be part of `"
                    + whole.text()
                    + "` at "
                    + whole.written(),
                "give one name, or put spaces around `" + found.group() + "` in the template"));
        return;
      }
      part.append(given.get().get(0));
      for (String next : Lists.from(given.get(), 1)) {
        parts.add(part.toString());
        part.replace(0, part.length(), next);
      }
    }
    parts.add(part + whole.text().substring(done));
    replace(
        whole,
        parts.stream()
            .map(each -> WORD.matcher(each).matches() ? each : Quote.backquoted(each))
            .collect(joining(".")));
  }

  private boolean isParameter(MatchResult found, Span within) {
    boolean known = arguments.containsKey(Name.key(found.group(1)));
    // A template inside this one has parameters of its own.
    if (!known && body.stream().noneMatch(token -> Name.key(token.text()).equals("template"))) {
      report.add(
          Code.TEMPLATE.at(
              spanOf(found, within),
              "the template `"
                  + template.name().text()
                  + "` has no parameter `"
                  + found.group(1)
                  + "`",
              Suggestions.didYouMean(
                  found.group(1), arguments.keySet(), "add it to the template's parameters")));
    }
    return known;
  }

  private void code(Span placeholder, Argument argument) {
    copyUpTo(placeholder.start());
    String code = argument.code();
    String after = placeholder.file().text().substring(placeholder.end(), placeholder.end() + 1);
    if (code.isEmpty() || sticks(text, code)) {
      append(" ", placeholder, null);
    }
    append(code, argument.source(), placeholder);
    append(argument.endsInLineComment() ? "\n" : sticks(code, after) ? " " : "", placeholder, null);
    position = placeholder.end();
  }

  private static boolean sticks(CharSequence left, String right) {
    return !left.isEmpty()
        && STICKY.indexOf(left.charAt(left.length() - 1)) >= 0
        && STICKY.indexOf(right.charAt(0)) >= 0;
  }

  /**
   * Puts the text of arguments into a string, a backquoted name or a comment. Other braces stay.
   */
  private void quoted(Token token) {
    String written = token.text();
    List<MatchResult> placeholders =
        PLACEHOLDER
            .matcher(written)
            .results()
            .filter(found -> arguments.containsKey(Name.key(found.group(1))))
            .toList();
    boolean isRaw = token.kind() == Token.Kind.STRING && Character.isLetter(written.charAt(0));
    if (isRaw && !placeholders.isEmpty()) {
      String value =
          PLACEHOLDER
              .matcher(Quote.stringValue(written))
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          placeholders.stream().anyMatch(each -> each.group().equals(found.group()))
                              ? argumentFor(found).text()
                              : found.group()));
      replace(token.span(), Quote.string(value));
      return;
    }
    for (MatchResult found : placeholders) {
      Argument argument = argumentFor(found);
      String value = argument.text();
      String before = written.substring(0, found.start());
      boolean isEscaped =
          token.kind() == Token.Kind.STRING
              && (before.length() - StringUtils.stripEnd(before, "\\").length()) % 2 == 1;
      if (!isEscaped && (token.kind() != Token.Kind.COMMENT || WORD.matcher(value).matches())) {
        Span placeholder = spanOf(found, token.span());
        copyUpTo(placeholder.start());
        append(
            token.kind() == Token.Kind.COMMENT ? value : Quote.inside(written.charAt(0), value),
            argument.source(),
            placeholder);
        position = placeholder.end();
      }
    }
  }

  private Argument argumentFor(MatchResult placeholder) {
    return requireNonNull(arguments.get(Name.key(placeholder.group(1))));
  }

  private static Span spanOf(MatchResult found, Span within) {
    return new Span(within.file(), within.start() + found.start(), within.start() + found.end());
  }

  private void replace(Span part, String replacement) {
    copyUpTo(part.start());
    append(replacement, part, null);
    position = part.end();
  }

  private void copyUpTo(int end) {
    Span part = new Span(template.body().file(), position, end);
    append(part.text(), part, null);
    position = end;
  }

  private void append(String part, Span source, @Nullable Span parameter) {
    if (!part.isEmpty()) {
      pieces.put(text.length(), new Provenance.Piece(source, part.length(), parameter));
      text.append(part);
    }
    if (text.length() > Limits.MACRO_CHARACTERS) {
      throw Limits.templateSize(use.whole());
    }
  }
}
