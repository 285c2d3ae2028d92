package dev.lakespec.program.files;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A pattern for folder names that contain partition values. {@code {column}} stands for a column's
 * value, and {@code *} for any text within one folder name.
 */
public record FolderPattern(String text) {
  /** The prefix of the name of each daily folder that {@code COPY FROM} creates. */
  public static final String DAY_OF_COPY = "ingest_date=";

  private static final Pattern PART = Pattern.compile("\\{([^{}/]+)}|\\*|[^{}*]+");

  public List<String> columns() {
    return PART.matcher(text)
        .results()
        .map(part -> part.group(1))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Why the pattern is invalid. Empty if it is valid. */
  public Optional<String> fault() {
    if (!PART.matcher(text).replaceAll("").isEmpty()) {
      return Optional.of("its braces do not match");
    }
    if (text.matches("(?s).*[}*][{*].*")) {
      return Optional.of(
          "a `{column}` or `*` directly follows another, with no text to separate them");
    }
    if (text.startsWith("/") || text.contains("//")) {
      return Optional.of("it has a folder with no name");
    }
    return columns().isEmpty() ? Optional.of("it names no column") : Optional.empty();
  }

  /**
   * Escapes text for a regular expression. It uses backslashes, which are easier to read in
   * generated SQL than the result of {@link Pattern#quote}.
   */
  public static String literal(String text) {
    return text.replaceAll("[\\\\.\\[\\]{}()*+?^$|]", "\\\\$0");
  }

  /** Matches the path of a file in or below such folders, with a group for each column. */
  public Pattern regex() {
    return Pattern.compile(
        PART.matcher(text.replaceFirst("/$", ""))
            .results()
            .map(
                part ->
                    part.group(1) != null
                        ? "([^/]+?)"
                        : part.group().equals("*") ? "[^/]*" : literal(part.group()))
            .collect(joining("", "", "/.+")),
        Pattern.DOTALL);
  }
}
