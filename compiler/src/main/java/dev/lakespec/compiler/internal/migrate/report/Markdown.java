package dev.lakespec.compiler.internal.migrate.report;

import dev.lakespec.program.text.Display;
import java.util.regex.Pattern;

/**
 * The one place that puts text into GitHub's Markdown. As code, it can neither format, link nor
 * mention anyone.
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
}
