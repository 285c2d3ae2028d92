package dev.lakespec.compiler.internal.sql;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds SQL that can give another result on the same rows. It reads tokens, so that it also sees
 * what Spark's analyzer folds away, such as the time of an {@code AS OF}.
 */
public final class Volatility {
  /** These need no parentheses. */
  private static final Set<String> WORDS =
      Set.of(
          "current_date",
          "current_time",
          "current_timestamp",
          "current_user",
          "session_user",
          "tablesample");

  private static final Set<String> FUNCTIONS =
      Set.of(
          "now",
          "curdate",
          "getdate",
          "localtimestamp",
          "rand",
          "randn",
          "random",
          "randstr",
          "uniform",
          "uuid",
          "shuffle",
          "aes_encrypt",
          "monotonically_increasing_id",
          "spark_partition_id",
          "input_file_name",
          "input_file_block_start",
          "input_file_block_length",
          "user",
          "is_member",
          "is_account_group_member",
          "version",
          "reflect",
          "try_reflect",
          "java_method");

  /** Spark reads these strings as dates and times. */
  private static final Pattern RELATIVE_TIME =
      Pattern.compile("(?i)\\s*(now|today|tomorrow|yesterday)(\\s.*)?");

  private static final Set<String> TIME_TYPES =
      Set.of("date", "timestamp", "timestamp_ntz", "timestamp_ltz");

  private Volatility() {}

  /**
   * The first token that reads the clock, random values or the session, or that calls one of the
   * {@code external} functions.
   *
   * @param mayCastText whether a string such as {@code 'today'} may be cast to a time, which tokens
   *     do not show
   */
  public static Optional<Token> firstIn(Tokens sql, Set<String> external, boolean mayCastText) {
    return IntStream.range(0, sql.size())
        .filter(at -> isVolatile(sql, at, external, mayCastText))
        .mapToObj(sql::get)
        .findFirst();
  }

  private static boolean isVolatile(Tokens sql, int at, Set<String> external, boolean mayCastText) {
    Token token = sql.get(at);
    int next = sql.next(at);
    if (token.kind() == Token.Kind.STRING) {
      return isRelativeTime(Quote.stringValue(token.text()))
          && (mayCastText || TIME_TYPES.stream().anyMatch(type -> sql.is(sql.previous(at), type)));
    }
    if (!token.isName()) {
      return false;
    }
    String name = token.key();
    return sql.is(next, "(")
        ? WORDS.contains(name)
            || FUNCTIONS.contains(name)
            || external.contains(name)
            || (name.equals("unix_timestamp") && sql.is(sql.next(next), ")"))
        : WORDS.contains(name) && !sql.is(sql.previous(at), ".");
  }

  public static boolean isRelativeTime(String text) {
    return RELATIVE_TIME.matcher(text).matches();
  }
}
