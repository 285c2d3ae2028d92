package dev.lakespec.compiler.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Token;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code -- lakespec:} line of a plan script: its first word, and the strings on it. This class
 * writes and reads them all.
 */
public record Directive(String verb, List<String> arguments) {
  public static final String FORMAT = "1";

  /** The {@code CHECK} by which a relocation closes the old folder to writers. */
  public static final String CLOSING_CHECK = "lakespec_relocated";

  private static final String START = "-- lakespec: ";

  /** Above the last statement of a rewrite or a relocation. */
  static final String END = START + "end";

  /** The line for {@code words}, with a string literal in place of each {@code ?}. */
  static String line(String words, String... arguments) {
    Iterator<String> next = List.of(arguments).iterator();
    return START
        + Pattern.compile("\\?")
            .matcher(words)
            .replaceAll(found -> Matcher.quoteReplacement(Quote.path(next.next())));
  }

  static String rewrite(ObjectName table) {
    return line(
        "rewrite ? in one commit, in place of the statements up to the end", table.toString());
  }

  static String relocate(ObjectName table, ObjectName name, @Nullable String location) {
    return line(
        "relocate ? as ? to ? by copying its folder, in place of the statements up to the end",
        table.toString(),
        name.toString(),
        requireNonNullElse(location, ""));
  }

  static String relocateRows(ObjectName table, ObjectName name, @Nullable String location) {
    return line(
        "transfer ? as ? to ? by copying only its current files, in place of the statements up to the end",
        table.toString(),
        name.toString(),
        requireNonNullElse(location, ""));
  }

  static String manage(ObjectName table) {
    return line("manage ? in the catalog, where its folder lies already", table.toString());
  }

  static String moveCheckpoint(String from, String to) {
    return line("move the checkpoint ? to ?", from, to);
  }

  static String insertInto(ObjectName table) {
    return "INSERT INTO " + table.sql() + " BY NAME\n";
  }

  /** The query of the statement that fills a rewrite's working table, if this is that statement. */
  public static Optional<String> rowsFor(ObjectName copy, String statement) {
    return statement.startsWith(insertInto(copy))
        ? Optional.of(statement.substring(insertInto(copy).length()))
        : Optional.empty();
  }

  /** Those among the comments before a statement's first word. */
  public static List<Directive> above(String statement) {
    return Scanner.tokens(statement).all().stream()
        .takeWhile(token -> !token.isCode())
        .filter(token -> token.text().startsWith(START))
        .map(
            comment -> {
              List<Token> words = Scanner.tokens(comment.text().substring(START.length())).code();
              return new Directive(
                  words.isEmpty() ? "" : words.get(0).text(),
                  words.stream()
                      .filter(word -> word.kind() == Token.Kind.STRING)
                      .map(word -> Quote.stringValue(word.text()))
                      .toList());
            })
        .toList();
  }
}
