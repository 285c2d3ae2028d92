package dev.lakespec.compiler.internal.semantics.catalyst;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Resources;
import dev.lakespec.program.text.SparkMessages;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.spark.QueryContext;
import org.apache.spark.QueryContextType;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;

/** Turns Catalyst's errors into diagnostics, and finds the tokens that each error is about. */
public final class SqlErrors {
  private static final List<String> KEYWORDS =
      List.of(
          "SELECT",
          "FROM",
          "WHERE",
          "GROUP",
          "ORDER",
          "HAVING",
          "LIMIT",
          "JOIN",
          "UNION",
          "WITH",
          "WHEN",
          "THEN",
          "ELSE",
          "DISTINCT",
          "BETWEEN",
          "PARTITION",
          "STREAM",
          "QUALIFY",
          "VALUES");

  private SqlErrors() {}

  /** The tokens from {@code first} to {@code last}, both included. */
  public record Range(int first, int last) {}

  public static Diagnostic describe(Throwable error, Tokens sql) {
    Range range = rangeOf(error, sql);
    if (error instanceof ParseException) {
      return syntax(error, sql, range);
    }
    return at(Code.SQL_ANALYSIS, sql, range, SqlErrors.messageOf(error), SqlHints.of(error));
  }

  /** A diagnostic for a range of tokens. If they came from a macro, the message names the macro. */
  public static Diagnostic at(
      Code code, Tokens sql, Range range, String message, @Nullable String hint) {
    String macro = sql.get(range.first()).macro();
    Span span = sql.span(range.first(), range.last());
    for (Token token : sql.all().subList(range.first(), range.last() + 1)) {
      if (token.macro() != null && token.span().contains(span)) {
        macro = token.macro();
        span = token.span();
      }
    }
    return code.at(
        span, macro == null ? message : message + ", in the macro `" + macro + "`", hint);
  }

  private static Diagnostic syntax(Throwable error, Tokens sql, Range range) {
    if (!condition(error).equals("PARSE_SYNTAX_ERROR")) {
      return at(Code.SQL_SYNTAX, sql, range, SqlErrors.messageOf(error), SqlHints.of(error));
    }
    int at = range.first();
    // Spark parses a misspelt keyword as an alias, and so reports the error one or two tokens
    // later.
    for (int suspect = at, left = 3;
        suspect >= 0 && left > 0;
        suspect = sql.previous(suspect), left--) {
      Token word = sql.get(suspect);
      if (word.is("qualify")) {
        return at(
            Code.SQL_SYNTAX,
            sql,
            new Range(suspect, suspect),
            "`QUALIFY` filters on a window function, and this SELECT has none before it or in its condition",
            "write a function with OVER, and put QUALIFY after WHERE, GROUP BY and HAVING; without a window, filter with WHERE or HAVING");
      }
      Optional<String> keyword =
          Suggestions.nearest(word.text(), KEYWORDS).filter(near -> !word.is(near));
      if (word.kind() == Token.Kind.WORD
          && keyword.isPresent()
          && Quote.name(word.text()).equals(word.text())) {
        return at(
            Code.SQL_SYNTAX,
            sql,
            new Range(suspect, suspect),
            "unexpected `" + word.text() + "`",
            "did you mean `" + keyword.get() + "`?");
      }
    }
    boolean atEnd = parameter(error, "error").equals("end of input");
    String detail = parameter(error, "hint");
    return at(
        Code.SQL_SYNTAX,
        sql,
        new Range(at, at),
        atEnd
            ? "the SQL ends too early, after this"
            : "unexpected `" + Display.shortened(sql.get(at).text(), 40) + "` in SQL",
        detail.contains("missing")
            ? "Spark's parser is" + detail.substring(1)
            : "look here and just before for a missing or extra comma, operator or keyword");
  }

  public static String condition(Throwable error) {
    return error instanceof SparkThrowable spark && spark.getCondition() != null
        ? spark.getCondition()
        : "";
  }

  public static String parameter(Throwable error, String name) {
    return error instanceof SparkThrowable spark
        ? spark.getMessageParameters().getOrDefault(name, "")
        : "";
  }

  public static Range rangeOf(Throwable error, Tokens sql) {
    boolean syntax = condition(error).equals("PARSE_SYNTAX_ERROR");
    if (!syntax && error instanceof SparkThrowable spark) {
      for (QueryContext context : spark.getQueryContext()) {
        if (context.contextType() == QueryContextType.SQL
            && context.startIndex() >= 0
            && context.stopIndex() >= context.startIndex()) {
          return new Range(
              sql.indexAtCodePoint(context.startIndex()),
              sql.indexAtCodePoint(context.stopIndex()));
        }
      }
    }
    if (error instanceof AnalysisException analysis
        && analysis.line().isDefined()
        && analysis.startPosition().isDefined()) {
      String text = sql.text();
      int lineStart = 0;
      for (int line = (Integer) analysis.line().get(); line > 1; line--) {
        lineStart = text.indexOf('\n', lineStart) + 1;
      }
      int at =
          sql.indexAtCodePoint(
              text.codePointCount(0, lineStart) + (Integer) analysis.startPosition().get());
      return new Range(at, at);
    }
    return new Range(sql.next(-1), sql.previous(sql.size()));
  }

  /** The tokens that a node was parsed from, if Spark recorded its position. */
  public static Optional<Range> rangeOf(TreeNode<?> node, Tokens sql) {
    Origin origin = node.origin();
    return origin.startIndex().isDefined() && origin.stopIndex().isDefined()
        ? Optional.of(
            new Range(
                sql.indexAtCodePoint((Integer) origin.startIndex().get()),
                sql.indexAtCodePoint((Integer) origin.stopIndex().get())))
        : Optional.empty();
  }

  /**
   * Finds the tokens that spell a dotted name. The search starts at token {@code near} and wraps
   * around, because the positions that Spark reports for arguments and streams are only close to
   * the name. If {@code called} is set, the name must be followed by {@code (}.
   */
  public static Optional<Range> find(List<String> name, Tokens sql, int near, boolean called) {
    for (int step = 0; step < sql.size(); step++) {
      int first = (near + step) % sql.size();
      int last = first;
      boolean matches = !sql.is(sql.previous(first), ".");
      for (int part = 0; matches && part < name.size(); part++) {
        if (part > 0) {
          matches = sql.is(sql.next(last), ".");
          last = sql.next(sql.next(last));
        }
        matches &= sql.isName(last) && sql.get(last).key().equals(Name.key(name.get(part)));
      }
      if (matches && (!called || sql.is(sql.next(last), "("))) {
        return Optional.of(new Range(first, last));
      }
    }
    return Optional.empty();
  }

  public static Diagnostic unknownFunction(
      String name, Tokens sql, Range range, Collection<String> macros) {
    List<String> known = new ArrayList<>(macros);
    known.addAll(TypeTable.functions());
    return at(
        Code.UNKNOWN_FUNCTION,
        sql,
        range,
        "there is no function or macro `" + name + "`",
        Resources.text(SqlErrors.class, "/dev/lakespec/stdlib/databricks.lake")
                .orElseThrow()
                .contains(" " + name + "(")
            ? "only Databricks has it; write `IMPORT std.databricks;` to use it there"
            : name.equals("var")
                ? "its one argument is a variable's name in quotes, as in `var('region')`"
                : name.matches("(ai|h3|st|vector)_.*|schema_of_json_agg")
                    ? "if Databricks has it, declare its types with EXTERNAL FUNCTION; or, for an aggregate or a table function, give the entity UNCHECKED READS"
                    : Suggestions.didYouMean(
                        name,
                        known,
                        "use a built-in function of Spark 4.1, declare a MACRO or an EXTERNAL FUNCTION, or IMPORT the library that has it"));
  }

  /** Spark's message for an error, in the tone of Lakespec's own. */
  public static String messageOf(Throwable error) {
    return SparkMessages.plain(
        error instanceof org.apache.spark.sql.AnalysisException analysis
            ? analysis.message()
            : String.valueOf(error.getMessage()));
  }
}
