package dev.lakespec.program.sql;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Formats generated SQL for a reviewer. */
public final class SqlFormat {
  private static final int WIDTH = 100;

  /**
   * The width of the lines of {@link #fill}. It leaves room for the indentation of a nested query.
   */
  private static final int FILLED_WIDTH = 92;

  private static final int MAX_SHORT_ITEM = 24;

  private static final Pattern LINE_START = Pattern.compile("\n(?!\n)");

  /**
   * The most terms that are chained by AND or OR. Spark's optimizer nests each term of a chain in
   * the next, and a task that holds many hundreds of levels overflows its thread's stack.
   */
  public static final int LONGEST_CHAIN = 100;

  /**
   * With more columns than this, the parts of Spark's optimizer that take quadratic time are
   * avoided.
   */
  public static final int MANY_COLUMNS = 250;

  private SqlFormat() {}

  /**
   * Indents every line by two spaces, except the lines that start inside a literal or a backquoted
   * name.
   */
  public static String indent(String sql) {
    // SQL on one line, or without quotes, has no line break inside a literal, so it need not be
    // scanned.
    if (!sql.contains("\n") || Stream.of("'", "\"", "`").noneMatch(sql::contains)) {
      return "  " + indentLines(sql);
    }
    return SqlScanner.tokens(sql).all().stream()
        .map(token -> token.isCode() ? token.text() : indentLines(token.text()))
        .collect(joining("", "  ", ""));
  }

  private static String indentLines(String text) {
    return LINE_START.matcher(text).replaceAll("\n  ");
  }

  /** The items in parentheses, one on each line. */
  public static String block(List<String> items) {
    return "(\n" + indent(String.join(",\n", items)) + "\n)";
  }

  /** {@code head (items)} on one line if that is short, else one item a line. */
  public static String list(String head, List<String> items) {
    String line = head + "(" + String.join(", ", items) + ")";
    return fits(line) ? line : head + block(items);
  }

  /** {@code keyword items} on one line if that is short, else one item a line. */
  public static String clause(String keyword, List<String> items) {
    String line = keyword + " " + String.join(", ", items);
    return fits(line) ? line : keyword + "\n" + indent(String.join(",\n", items));
  }

  /**
   * As {@link #clause}, but short items share lines. It is for lists that a reviewer need not read
   * item by item, such as all of a table's columns.
   */
  public static String filled(String keyword, List<String> items) {
    String line = keyword + " " + String.join(", ", items);
    return fits(line) ? line : keyword + "\n" + indent(fill(items));
  }

  /**
   * Items with commas between them. Those of at most {@link #MAX_SHORT_ITEM} characters share
   * lines.
   */
  public static String fill(List<String> items) {
    List<String> lines = new ArrayList<>();
    boolean previousIsShort = false;
    for (String item : items) {
      boolean isShort =
          item.length() <= MAX_SHORT_ITEM && !item.contains("\n") && !item.contains("--");
      if (previousIsShort
          && isShort
          && Lists.last(lines).length() + item.length() <= FILLED_WIDTH) {
        lines.set(lines.size() - 1, Lists.last(lines) + ", " + item);
      } else {
        lines.add(item);
      }
      previousIsShort = isShort;
    }
    return String.join(",\n", lines);
  }

  /** The clauses of one query: on one line if that is short, else each on its own. */
  public static String query(String... clauses) {
    String line = String.join(" ", clauses);
    return fits(line) && !line.contains("--") ? line : String.join("\n", clauses);
  }

  /**
   * {@code keyword a AND b}, broken before each operator if it is long. The terms of a join's AND
   * always stay a chain, since Spark finds the keys of the join in it.
   */
  public static String condition(String keyword, String operator, List<String> terms) {
    if (terms.size() > LONGEST_CHAIN && !(keyword.equals("ON") && operator.equals("AND"))) {
      return keyword
          + " "
          + (operator.equals("OR") ? anyOf(terms) : "false NOT IN " + block(terms));
    }
    String line = keyword + " " + String.join(" " + operator + " ", terms);
    return fits(line) ? line : keyword + " " + String.join("\n  " + operator + " ", terms);
  }

  /**
   * A condition that means the same as OR between the terms, also when some are NULL, but is nested
   * only one level deep.
   */
  public static String anyOf(List<String> terms) {
    return "true IN " + block(terms);
  }

  /** A {@code WITH} clause that defines each query under its key, followed by a line break. */
  public static String with(Map<String, String> queries) {
    return queries.entrySet().stream()
        .map(each -> each.getKey() + " AS " + block(List.of(each.getValue())))
        .collect(joining(",\n", "WITH ", "\n"));
  }

  /** The author's comments above some SQL. */
  public static String noted(List<String> notes, String sql) {
    return notes.isEmpty() ? sql : Quote.comment(String.join("\n", notes) + "\n") + "\n" + sql;
  }

  /** {@code 'key' = 'value'} for each entry. */
  public static List<String> settings(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(each -> Quote.string(each.getKey()) + " = " + Quote.string(each.getValue()))
        .toList();
  }

  /** Statements, each ended by {@code ;}, with an empty line between them. */
  public static String script(List<String> statements) {
    return statements.stream().map(SqlFormat::terminated).collect(joining("\n\n", "", "\n"));
  }

  private static String terminated(String statement) {
    if (!statement.substring(statement.lastIndexOf('\n') + 1).contains("--")
        && !statement.contains("\\\n")) {
      return statement + ";";
    }
    Tokens tokens = SqlScanner.tokens(statement);
    int end = tokens.offsetOf(tokens.previous(tokens.size()) + 1);
    return statement.substring(0, end) + ";" + statement.substring(end);
  }

  static boolean fits(String line) {
    return line.length() <= WIDTH && !line.contains("\n");
  }
}
