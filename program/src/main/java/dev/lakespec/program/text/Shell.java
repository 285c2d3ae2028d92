package dev.lakespec.program.text;

/** The one place that quotes for a POSIX shell. */
public final class Shell {
  private Shell() {}

  /** Text as one word of a command. */
  public static String word(String text) {
    return text.matches("[\\w.,:/@%+=-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
