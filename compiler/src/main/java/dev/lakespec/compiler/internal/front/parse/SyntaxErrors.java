package dev.lakespec.compiler.internal.front.parse;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the parser on one statement, and turns the first syntax error into a diagnostic. */
public final class SyntaxErrors {
  private SyntaxErrors() {}

  public static Optional<LakeParser.StatementContext> parse(List<Lexeme> code, Report report) {
    Optional<Diagnostic> unbalanced = unbalanced(code);
    if (unbalanced.isPresent()) {
      report.add(unbalanced.get());
      return Optional.empty();
    }
    try {
      return Optional.of(
          parser(code, new BailErrorStrategy(), PredictionMode.SLL).singleStatement().statement());
    } catch (ParseCancellationException fastModeFailed) {
      return parseWithFullContext(code, report);
    }
  }

  private static Optional<LakeParser.StatementContext> parseWithFullContext(
      List<Lexeme> code, Report report) {
    ExpectedTokensStrategy expectedTokens = new ExpectedTokensStrategy();
    LakeParser parser = parser(code, expectedTokens, PredictionMode.LL);
    try {
      return Optional.of(parser.singleStatement().statement());
    } catch (ParseCancellationException cancelled) {
      RecognitionException failure = (RecognitionException) requireNonNull(cancelled.getCause());
      int at = failure.getOffendingToken().getTokenIndex();
      IntervalSet expected = new IntervalSet();
      if (failure instanceof NoViableAltException dead && dead.getDeadEndConfigs() != null) {
        for (ATNConfig config : dead.getDeadEndConfigs()) {
          expected.addAll(parser.getATN().nextTokens(config.state));
        }
      } else {
        expected.addAll(failure.getExpectedTokens());
      }
      if (expectedTokens.index == at) {
        expected.addAll(expectedTokens.tokens);
      }
      report.add(describe(code, at, expected));
      return Optional.empty();
    }
  }

  private static LakeParser parser(
      List<Lexeme> code, BailErrorStrategy strategy, PredictionMode mode) {
    List<Lexeme> tokens = LikeColumns.marked(code);
    Span last = code.get(code.size() - 1).span();
    tokens.add(
        new Lexeme(
            LakeLexer.EOF, Lexeme.DEFAULT_CHANNEL, new Span(last.file(), last.end(), last.end())));
    LakeParser parser = new LakeParser(new CommonTokenStream(new ListTokenSource(tokens)));
    parser.removeErrorListeners();
    parser.setErrorHandler(strategy);
    parser.getInterpreter().setPredictionMode(mode);
    return parser;
  }

  /**
   * An error strategy that fails at the first decision where no alternative matches the token. At
   * that point the parser still knows every token that could have come next.
   */
  private static final class ExpectedTokensStrategy extends BailErrorStrategy {
    private int index = -1;
    private IntervalSet tokens = new IntervalSet();

    @Override
    public void sync(Parser parser) {
      if (index != parser.getCurrentToken().getTokenIndex()) {
        index = parser.getCurrentToken().getTokenIndex();
        tokens = parser.getExpectedTokens();
      }
      if (!tokens.contains(parser.getCurrentToken().getType())) {
        throw new InputMismatchException(parser);
      }
    }
  }

  private static Diagnostic describe(List<Lexeme> code, int at, IntervalSet expected) {
    // Up to this token, a constraint can also be parsed as a column named `constraint`, `check` or
    // `expect`. The parser's expected tokens would mislead, so these cases have their own messages.
    if (at >= 2 && at < code.size() && code.get(at - 2).getType() == LakeLexer.CONSTRAINT) {
      return unexpected(code.get(at), List.of("CHECK", "EXPECT"), "expected `CHECK` or `EXPECT`");
    }
    boolean followsStartOfItem = at >= 2 && at < code.size() && startsItem(code, at - 1);
    if (at >= 3
        && at < code.size()
        && code.get(at - 2).getType() == LakeLexer.REPAIR
        && startsItem(code, at - 2)) {
      return unexpected(
          code.get(at),
          List.of("WHEN"),
          "write `REPAIR name WHEN (condition) SET column = (value)`");
    }
    if (followsStartOfItem
        && code.get(at).getType() == LakeLexer.LEFT_PAREN
        && Set.of(LakeLexer.CHECK, LakeLexer.EXPECT).contains(code.get(at - 1).getType())) {
      return Code.SYNTAX.at(
          code.get(at - 1).span(),
          "this constraint has no name",
          "put `CONSTRAINT name` before it");
    }
    List<String> keywords = new ArrayList<>();
    List<String> choices = new ArrayList<>();
    boolean anyName = expected.contains(LakeLexer.BACKQUOTED);
    if (expected.contains(LakeLexer.SYMBOL)) {
      choices.add("SQL");
    } else {
      if (anyName) {
        choices.add("a name");
      } else if (expected.contains(LakeLexer.STRUCT)) {
        choices.add("a type");
      }
      for (int type : expected.toList()) {
        String literal = LakeLexer.VOCABULARY.getLiteralName(type);
        if (type == LakeLexer.STRING || type == LakeLexer.NUMBER) {
          choices.add(type == LakeLexer.STRING ? "a string in quotes" : "a whole number");
        } else if (literal != null && !Lexeme.isKeyword(type)) {
          choices.add(literal.replace('\'', '`'));
        } else if (literal != null && !anyName && !expected.contains(LakeLexer.STRUCT)) {
          keywords.add(literal.replace("'", ""));
        }
      }
      if (expected.contains(LakeLexer.EOF)) {
        choices.add("`;`");
      }
    }
    keywords.forEach(keyword -> choices.add("`" + keyword + "`"));
    String wanted =
        "expected "
            + (keywords.contains("GENERATED")
                ? (followsStartOfItem ? "a type, " : "")
                    + "`,`, `)` or a column option such as `NOT NULL`"
                : Suggestions.either(choices));
    if (at >= code.size()) {
      return Code.SYNTAX.at(
          code.get(code.size() - 1).span(), "the statement ends too early, after this", wanted);
    }
    return unexpected(code.get(at), keywords, wanted);
  }

  private static boolean startsItem(List<Lexeme> code, int at) {
    return Set.of(LakeLexer.LEFT_PAREN, LakeLexer.COMMA).contains(code.get(at - 1).getType());
  }

  private static Diagnostic unexpected(Lexeme found, List<String> keywords, String wanted) {
    return Code.SYNTAX.at(
        found.span(),
        "unexpected `" + Display.shortened(found.getText(), 40) + "`",
        Suggestions.didYouMean(found.getText(), keywords, wanted));
  }

  static Optional<Diagnostic> unclosedQuote(List<Lexeme> code) {
    for (int at = 0; at < code.size(); at++) {
      Lexeme quote = code.get(at);
      if (quote.getType() == LakeLexer.SYMBOL && "'\"`".contains(quote.getText())) {
        // Quotes pair up across lines, so the unmatched quote may be far from the mistake. The
        // first string that spans lines is more likely to be the string that lacks its closing
        // quote.
        Span start =
            code.subList(0, at).stream()
                .filter(
                    each ->
                        each.getText().startsWith(quote.getText()) && each.getText().contains("\n"))
                .findFirst()
                .orElse(quote)
                .span();
        return Optional.of(
            Code.UNCLOSED.at(
                new Span(start.file(), start.start(), start.start() + 1),
                "this " + (quote.getText().equals("`") ? "name" : "string") + " is never closed",
                "end it with " + quote.getText() + ", and double that character inside it"));
      }
    }
    return Optional.empty();
  }

  private static Optional<Diagnostic> unbalanced(List<Lexeme> code) {
    Deque<Lexeme> open = new ArrayDeque<>();
    for (Lexeme token : code) {
      if (token.getType() == LakeLexer.LEFT_PAREN) {
        open.push(token);
      } else if (token.getType() == LakeLexer.RIGHT_PAREN && open.poll() == null) {
        return Optional.of(
            Code.UNCLOSED.at(
                token.span(),
                "this `)` closes nothing",
                "remove it, or add the `(` that it belongs to"));
      }
    }
    return Optional.ofNullable(open.peek())
        .map(
            token ->
                Code.UNCLOSED.at(
                    token.span(), "this `(` is never closed", "add `)` before the statement ends"));
  }

  static List<Diagnostic> badNames(List<Lexeme> code) {
    List<Diagnostic> found = new ArrayList<>();
    for (Lexeme name : code) {
      if (name.getType() == LakeLexer.BACKQUOTED && name.getText().contains("${")) {
        found.add(
            Code.INVALID_NAME.at(
                name.span(),
                "a name may not hold `${`",
                "Spark would substitute a variable there, and a name has no escape for it; choose another name"));
      } else if (name.getType() == LakeLexer.BACKQUOTED && name.getText().length() == 2) {
        found.add(
            Code.INVALID_NAME.at(
                name.span(), "this name is empty", "put a name between the backquotes"));
      }
    }
    return found;
  }
}
