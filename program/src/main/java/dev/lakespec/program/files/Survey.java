package dev.lakespec.program.files;

import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code import} has found in a folder of files.
 *
 * @param options those that a file set needs to read the files
 * @param partitions the columns that the folders' names give
 * @param rows how many were read
 * @param isWhole false if the files have more rows than that
 * @param remarks sentences about guesses, and about files that are left out
 */
public record Survey(
    String format,
    Map<String, String> options,
    List<Found> columns,
    List<String> partitions,
    long rows,
    boolean isWhole,
    List<String> remarks) {
  /** The most rows that are read. */
  public static final int LIMIT = 1_000_000;

  /** How text spells a number. */
  public enum Notation {
    /** As in {@code 1234.5}. */
    PLAIN,
    /** As in {@code 1,234.5}. */
    GROUPED,
    /** As in {@code 1.234,5}. */
    DECIMAL_COMMA
  }

  /**
   * One column.
   *
   * @param listed its name, and the type that the file set reads it with
   * @param type what all its values convert to
   * @param pattern the pattern of its dates or times, unless they are in ISO 8601
   * @param doubt why it stays text, if it looks like something else
   * @param isUnique whether every row has a value of its own
   * @param holdsEmails whether some value is an e-mail address
   */
  public record Found(
      Column listed,
      SqlType type,
      @Nullable String pattern,
      Notation notation,
      @Nullable String doubt,
      boolean isUnique,
      boolean holdsEmails) {}
}
