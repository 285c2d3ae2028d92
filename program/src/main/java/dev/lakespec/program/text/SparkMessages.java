package dev.lakespec.program.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rewrites Spark's error messages in the style of Lakespec's messages. */
public final class SparkMessages {
  /**
   * Matches advice in Spark's messages that users of Lakespec must not follow. Lakespec refuses the
   * settings that change what queries mean and the reader options named here, and a new checkpoint
   * would load rows twice.
   */
  private static final Pattern BAD_ADVICE =
      Pattern.compile(
          "spark\\.sql\\.(ansi|legacy\\.(?!javaCharsets)|parser|files\\.ignore|storeAssignmentPolicy"
              + "|mapKeyDedupPolicy|caseSensitive|timeType|geospatial)"
              + "|ignoreDeletes|ignoreChanges|set the option|\\.option\\(|mergeSchema"
              + "|(new|fresh) checkpoint|delete .*checkpoint");

  private static final Pattern SENTENCE_END = Pattern.compile("(?<=\\.) (?=[A-Z])");

  private SparkMessages() {}

  /**
   * The message without its error codes, query plan and position, and without advice that does not
   * apply to Lakespec.
   */
  public static String plain(String message) {
    String text =
        message
            .strip()
            .replaceFirst("^\\[[A-Z0-9_.]+] ", "")
            .replaceFirst("(?s)\\s*(SQLSTATE: |;\n|== SQL).*", "")
            .replaceFirst("(?s)^Cannot resolve \".*\" due to data type mismatch: ", "")
            .replaceAll("#\\d+L?", "")
            .replaceAll("\\s*\n\\s*", " ");
    text = withoutBadAdvice(text).replaceFirst("\\.$", "");
    return text.matches("(?s)[A-Z][a-z]*[ ,:].*")
        ? Character.toLowerCase(text.charAt(0)) + text.substring(1)
        : text;
  }

  /** The first sentence always stays, since it says what is wrong. */
  private static String withoutBadAdvice(String text) {
    List<String> sentences = List.of(SENTENCE_END.split(text, -1));
    return Stream.concat(
            sentences.stream().limit(1),
            sentences.stream().skip(1).filter(each -> !BAD_ADVICE.matcher(each).find()))
        .collect(joining(" "));
  }
}
