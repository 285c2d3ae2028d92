package dev.lakespec.program.topics;

import java.util.Locale;
import java.util.Optional;

/** The name of a secret. Its value is looked up only when a connection is opened. */
public record Secret(String scope, String key) {
  /** Empty unless the text is {@code scope/key}, in the characters that Databricks allows. */
  public static Optional<Secret> parse(String text) {
    int slash = text.indexOf('/');
    return text.matches("[\\w.@-]{1,128}/[\\w.@-]{1,128}")
        ? Optional.of(new Secret(text.substring(0, slash), text.substring(slash + 1)))
        : Optional.empty();
  }

  /** The environment variable that holds the value. */
  public String variable() {
    return ("LAKESPEC_SECRET_" + scope + "_" + key).replaceAll("\\W", "_").toUpperCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return scope + "/" + key;
  }
}
