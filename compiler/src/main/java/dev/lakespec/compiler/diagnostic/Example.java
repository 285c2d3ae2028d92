package dev.lakespec.compiler.diagnostic;

import dev.lakespec.program.text.Resources;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The example for a diagnostic code: a complete spec that causes the diagnostic ({@code wrong}),
 * and the same spec with the mistake fixed ({@code corrected}).
 */
public record Example(String title, String wrong, String corrected) {
  private static final String ALL = Resources.text(Example.class, "examples.txt").orElseThrow();

  public static Example of(Code code) {
    Matcher found =
        Pattern.compile("(?ms)^# " + code.id() + " ([^\n]+)\n(.*?)^---\n(.*?)(?=\n# |\\z)")
            .matcher(ALL);
    if (!found.find()) {
      throw new IllegalStateException(code.id() + " has no example");
    }
    return new Example(found.group(1), found.group(2), found.group(3));
  }
}
