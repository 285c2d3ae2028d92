package dev.lakespec.program.files;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How folders spell partition values: {@code {column}} stands for a value, and {@code *} for any
 * text within a name.
 */
public record FolderPattern(String text) {
  /** What the name of each folder that {@code COPY FROM} makes starts with. */
  public static final String DAY_OF_COPY = "ingest_date=";

  private static final Pattern PART = Pattern.compile("\\{([^{}/]+)}|\\*|[^{}*]+");

  public List<String> columns() {
    return PART.matcher(text)
        .results()
        .map(part -> part.group(1))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Why no folder could be read by it, if that is so. */
  public Optional<String> fault() {
    if (!PART.matcher(text).replaceAll("").isEmpty()) {
      return Optional.of("its braces do not match");
    }
    if (text.matches("(?s).*[}*][{*].*")) {
      return Optional.of("nothing tells where one of its values ends");
    }
    if (text.startsWith("/") || text.contains("//")) {
      return Optional.of("it has a folder with no name");
    }
    return columns().isEmpty() ? Optional.of("it names no column") : Optional.empty();
  }

  /** As a regular expression that reads well in generated SQL. */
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
