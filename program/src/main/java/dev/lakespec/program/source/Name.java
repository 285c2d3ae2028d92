package dev.lakespec.program.source;

import java.util.Locale;

/** A name as it was written, without its backquotes. */
public record Name(String text, Span span) {
  /**
   * The name in lower case. Names are compared by their keys, because letter case does not matter.
   */
  public String key() {
    return key(text);
  }

  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
