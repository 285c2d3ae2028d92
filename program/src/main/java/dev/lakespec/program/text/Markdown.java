package dev.lakespec.program.text;

import java.util.regex.Pattern;

/**
 * The only place that puts a user's text into Markdown. For GitHub, the text is always written as
 * code, so that it cannot add formatting, links or mentions.
 */
public final class Markdown {
  private static final Pattern TICKS = Pattern.compile("`+");

  private Markdown() {}

  public static String code(String text) {
    String line = Display.printable(text);
    String fence = fence(line, 1);
    String space = line.startsWith("`") || line.endsWith("`") ? " " : "";
    return fence + space + line + space + fence;
  }

  /** Code in a cell of a table. */
  public static String cell(String text) {
    return code(text).replace("|", "\\|");
  }

  public static String block(String language, String text) {
    String fence = fence(text, 3);
    return fence + language + "\n" + text.stripTrailing() + "\n" + fence + "\n";
  }

  private static String fence(String text, int least) {
    return "`"
        .repeat(
            Math.max(
                least,
                1
                    + TICKS
                        .matcher(text)
                        .results()
                        .mapToInt(run -> run.group().length())
                        .max()
                        .orElse(0)));
  }

  /** Prose for an editor. It is not safe on GitHub, where an escaped `@` still mentions a user. */
  public static String prose(String text) {
    return text.strip().replaceAll("\\p{Punct}", "\\\\$0").replaceAll("\\s*\\n\\s*", "  \n");
  }
}
