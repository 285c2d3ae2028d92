package dev.lakespec.program.source;

import java.util.Locale;

/** A name as it was written, without its backquotes. */
public record Name(String text, Span span) {
  /** What names are compared by: they ignore letter case. */
  public String key() {
    return key(text);
  }

  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
