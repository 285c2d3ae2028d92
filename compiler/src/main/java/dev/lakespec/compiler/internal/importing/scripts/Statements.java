package dev.lakespec.compiler.internal.importing.scripts;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Scripts;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Cuts SQL into statements, also where a semicolon is missing, as between pasted definitions. */
final class Statements {
  /** The start of a statement that defines a table, in any spelling of Spark or Databricks. */
  static final String CREATE_TABLE =
      "(create( or (replace|refresh))?|replace)( (global|temp|temporary|private|external|streaming|incremental|live))*"
          + " (table|materialized view)\\b";

  private static final Pattern START = Pattern.compile(CREATE_TABLE);

  /**
   * These words may also occur inside a statement, so they start a statement only at the start of a
   * line.
   */
  private static final Pattern START_OF_LINE =
      Pattern.compile(
          "create flow |apply changes into |create (or (replace|refresh) )?((temporary|streaming|incremental) )*live view |(alter|drop) (table|streaming table|materialized view) |comment on |(un)?set tag on "
              + "|use (catalog|schema|database) |insert (into|overwrite) |grant "
              + "|create (schema|database|catalog|(or replace )?(temp |temporary )?(view|function)) ");

  private static final Set<String> FIRST_WORDS =
      Set.of(
          "apply", "create", "replace", "alter", "drop", "comment", "set", "unset", "use", "insert",
          "grant");

  /** After one of these, {@code CREATE TABLE} is a privilege or a part of another statement. */
  private static final Set<String> CONTINUING_WORDS =
      Set.of("show", "explain", "grant", "revoke", "deny", "or", ",", ".");

  private Statements() {}

  /**
   * The statements of a cell, each with the comments above it. An unclosed quote or comment is
   * reported as an error, since it may hide table definitions.
   */
  static List<Tokens> of(Span cell, Report report) {
    Tokens tokens = SqlScanner.tokens(cell);
    Optional<Token> unclosed = tokens.all().stream().filter(Statements::isUnclosed).findFirst();
    if (unclosed.isPresent()) {
      Span span = unclosed.get().span();
      report.add(
          Code.UNCLOSED.at(
              new Span(span.file(), span.start(), span.start() + 1),
              "this " + (unclosed.get().isCode() ? "quote" : "comment") + " is never closed",
              "close it, or one that was left open earlier"));
      return List.of();
    }
    List<Tokens> statements = new ArrayList<>();
    for (Tokens sql : Scripts.statements(tokens)) {
      int start = 0;
      for (int at = sql.next(sql.next(-1)); at < sql.size(); at = sql.next(at)) {
        if (startsStatement(sql, at)) {
          statements.add(sql.slice(start, sql.previous(at) + 1));
          start = sql.previous(at) + 1;
        }
      }
      statements.add(sql.slice(start, sql.size()));
    }
    return statements;
  }

  /** The first words from {@code at} on, in lower case, each with a space after it. */
  static String head(Tokens sql, int at) {
    return IntStream.iterate(at, next -> next < sql.size(), sql::next)
        .limit(8)
        .mapToObj(next -> Name.key(sql.get(next).text()) + " ")
        .collect(joining());
  }

  private static boolean startsStatement(Tokens sql, int at) {
    int previous = sql.previous(at);
    if (!FIRST_WORDS.contains(sql.get(at).key())
        || CONTINUING_WORDS.contains(sql.get(previous).key())) {
      return false;
    }
    String head = head(sql, at);
    if (sql.is(previous, "as") && head.matches("(?s)(insert|apply) .*")) {
      return false; // It is the body of a flow.
    }
    boolean startsLine = sql.slice(previous, at).all().stream().anyMatch(Token::breaksLine);
    return START.matcher(head).lookingAt()
        || (startsLine && START_OF_LINE.matcher(head).lookingAt())
        || (startsLine
            && head.startsWith("use ")
            && sql.get(at).span().column() == 1
            && !sql.is(previous, "(")
            && !sql.is(previous, "select"));
  }

  private static boolean isUnclosed(Token token) {
    return token.kind() == Token.Kind.SYMBOL
        ? "'\"`".contains(token.text())
        : token.text().startsWith("/*") && SqlScanner.tokens(token.text() + " ").size() == 1;
  }
}
