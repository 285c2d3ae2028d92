package dev.lakespec.runtime.internal.engine.spark.session;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.topics.Secret;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks up secrets, and keeps the values that it has given out from appearing in messages and logs.
 */
public final class Secrets {
  /** The words of a JAAS configuration that are the same for everybody. */
  private static final Pattern PUBLIC_WORD =
      Pattern.compile("required|username|password|.*LoginModule|.{0,2}");

  private static final Map<String, Pattern> GIVEN_OUT = new ConcurrentHashMap<>();

  private Secrets() {}

  public static String valueOf(Secret secret) {
    String value = System.getenv(secret.variable());
    if (value == null || value.isEmpty()) {
      throw new LakeFailure(
          "the secret `" + secret + "` has no value",
          "set the environment variable " + secret.variable());
    }
    GIVEN_OUT.computeIfAbsent(value, Secrets::patternOf);
    return value;
  }

  /** A parser's error may quote any single word of the value. */
  private static Pattern patternOf(String value) {
    return Pattern.compile(
        Stream.concat(
                Stream.of(Pattern.quote(value)),
                Stream.of(value.split("[\\s\"';=]+"))
                    .filter(word -> !PUBLIC_WORD.matcher(word).matches())
                    .map(word -> "(?<![\\w./])" + Pattern.quote(word) + "(?![\\w/]|\\.\\w)"))
            .collect(joining("|")));
  }

  public static String hiddenIn(String text) {
    String hidden = text;
    for (Pattern secret : GIVEN_OUT.values()) {
      hidden = secret.matcher(hidden).replaceAll("***");
    }
    return hidden;
  }
}
