package dev.lakespec.program.sql;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.source.Name;
import java.util.List;
import java.util.Set;

/** The one place that turns text into SQL names, literals and comments, and back. */
public final class Quote {
  /**
   * The placeholder for the project folder in generated SQL. The program that runs the SQL replaces
   * it with the real path.
   */
  public static final String PROJECT_FOLDER = "${lakespec.project}";

  /** Words that Spark reserves in some setting, or reads as something other than a name. */
  private static final Set<String> KEYWORDS =
      Set.of(
          """
      all and anti any as authorization both call case cast check collate collation column constraint
      create cross current_date current_time current_timestamp current_user default distinct else end
      escape except execute false fetch filter for foreign from full grant group having in inner
      intersect interval into is join lateral leading left minus natural not null offset on only or order
      outer overlaps primary recursive references right select semi session_user some sql table then
      time to trailing true union unique unknown user using when where with within
      """
              .strip()
              .split("\\s+"));

  /**
   * Words that Delta's own parser does not accept as unquoted names. That parser reads OPTIMIZE,
   * VACUUM and the statements for constraints.
   */
  private static final Set<String> DELTA_KEYWORDS =
      Set.of(
          "add",
          "alter",
          "comment",
          "drop",
          "history",
          "if",
          "location",
          "replace",
          "system_time",
          "system_version",
          "tblproperties",
          "timestamp",
          "version");

  private Quote() {}

  /** Whether a name is ASCII letters, digits and underscores, and starts with no digit. */
  public static boolean isPlain(String name) {
    for (int at = 0; at < name.length(); at++) {
      char unit = name.charAt(at);
      if (unit != '_'
          && !(unit < 0x80 && (Character.isLetter(unit) || (at > 0 && Character.isDigit(unit))))) {
        return false;
      }
    }
    return !name.isEmpty();
  }

  /** A name, in backquotes only if it needs them. */
  public static String name(String name) {
    return isPlain(name) && !isKeyword(Name.key(name)) ? name : backquoted(name);
  }

  /** Whether a word in lower case needs backquotes to be a name. */
  public static boolean isKeyword(String word) {
    return KEYWORDS.contains(word);
  }

  /** A name that is always in backquotes, as the name of a principal must be. */
  public static String backquoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String dottedName(List<String> parts) {
    return parts.stream().map(Quote::name).collect(joining("."));
  }

  /**
   * A dotted name, quoted so that Delta's parser accepts it as well as Spark's. It is for tables,
   * constraints and clustering columns.
   */
  public static String forDelta(List<String> parts) {
    return parts.stream()
        .map(part -> DELTA_KEYWORDS.contains(Name.key(part)) ? backquoted(part) : name(part))
        .collect(joining("."));
  }

  public static String names(List<String> names) {
    return names.stream().map(Quote::name).collect(joining(", "));
  }

  /** A string literal on one line, which no variable substitution can change. */
  public static String string(String value) {
    StringBuilder sql = new StringBuilder("'");
    for (int at = 0; at < value.length(); at++) {
      char unit = value.charAt(at);
      switch (unit) {
        case '\'', '\\' -> sql.append('\\').append(unit);
        case '\n' -> sql.append("\\n");
        case '\r' -> sql.append("\\r");
        case '\t' -> sql.append("\\t");
        default ->
            sql.append(
                Character.isISOControl(unit)
                    ? "\\u%04X".formatted((int) unit)
                    : String.valueOf(unit));
      }
    }
    return withoutSubstitution(sql.append('\'').toString());
  }

  /** Text as it is written between two of these quotes: those of a string, or backquotes. */
  public static String inside(char quote, String text) {
    String quoted = quote == '`' ? backquoted(text) : string(text);
    String inside = quoted.substring(1, quoted.length() - 1);
    return quote == '"' ? inside.replace("\"", "\\\"") : inside;
  }

  /** A string literal for a path, which may start with {@link #PROJECT_FOLDER}. */
  public static String path(String path) {
    return path.startsWith(PROJECT_FOLDER)
        ? "'" + PROJECT_FOLDER + string(path.substring(PROJECT_FOLDER.length())).substring(1)
        : string(path);
  }

  /** Replaces {@link #PROJECT_FOLDER} where a literal or a backquoted name starts with it. */
  public static String bindProjectFolder(String sql, String folder) {
    String literal = string(folder);
    return sql.replace("'" + PROJECT_FOLDER, literal.substring(0, literal.length() - 1))
        .replace("`" + PROJECT_FOLDER, "`" + folder.replace("`", "``"));
  }

  /**
   * Text as {@code --} comment lines, changed where necessary so that the runtime cannot mistake a
   * line for a {@link Directive}.
   */
  public static String comment(String text) {
    return text.lines()
        .map(line -> inertComment(("-- " + line).stripTrailing()))
        .collect(joining("\n"));
  }

  /** An author's comment, changed only where Spark or the runtime would act on it. */
  public static String inertComment(String comment) {
    String inert =
        withoutSubstitution(comment).replaceAll("(?m)--(\\s*)lakespec:", "--$1(lakespec)");
    // To Spark, a line comment that ends in a backslash goes on in the next line.
    return inert.endsWith("\\") ? inert + "." : inert;
  }

  /** An author's string literal, changed only where Spark would substitute a variable in it. */
  public static String inertString(String literal) {
    return literal.contains("${") ? string(stringValue(literal)) : literal;
  }

  private static String withoutSubstitution(String text) {
    return text.replace("${", "$\\{");
  }

  /** The name that a word or a backquoted name spells. */
  public static String nameValue(String token) {
    return token.length() > 1 && token.startsWith("`")
        ? token.substring(1, token.length() - 1).replace("``", "`")
        : token;
  }

  /** The text that a string literal spells, by Spark's rules. */
  public static String stringValue(String literal) {
    char quote = literal.charAt(0);
    int end = literal.length() - 1;
    if (quote == 'r' || quote == 'R') {
      return literal.substring(2, end);
    }
    StringBuilder value = new StringBuilder();
    int at = 1;
    while (at < end) {
      char unit = literal.charAt(at);
      if (unit == '\\') {
        at = unescape(literal, at + 1, end, value);
      } else {
        value.append(unit);
        at += unit == quote ? 2 : 1;
      }
    }
    return value.toString();
  }

  /** Appends the escape that starts at {@code at}, after its backslash, and returns its end. */
  private static int unescape(String literal, int at, int end, StringBuilder value) {
    String rest = literal.substring(at, Math.min(end, at + 9));
    if (rest.matches("(?s)u\\p{XDigit}{4}.*")) {
      value.append((char) Integer.parseInt(rest.substring(1, 5), 16));
      return at + 5;
    }
    if (rest.matches("U00(0\\p{XDigit}|10)\\p{XDigit}{4}")) {
      value.appendCodePoint(Integer.parseInt(rest.substring(1), 16));
      return at + 9;
    }
    if (rest.matches("(?s)[01][0-7]{2}.*")) {
      value.append((char) Integer.parseInt(rest.substring(0, 3), 8));
      return at + 3;
    }
    char letter = literal.charAt(at);
    value.append(
        switch (letter) {
          case '0' -> "\0";
          case 'b' -> "\b";
          case 'n' -> "\n";
          case 'r' -> "\r";
          case 't' -> "\t";
          case 'Z' -> "\u001A";
          case '%', '_' -> "\\" + letter;
          default -> String.valueOf(letter);
        });
    return at + 1;
  }
}
