package dev.lakespec.cli.terminal;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.text.Shell;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options that chose this command's lake. Each command in a hint gets them too, so that pasting
 * it cannot change another lake.
 *
 * @param environment null for the default
 * @param variables each as {@code name=value}
 */
public record SameLake(@Nullable String environment, List<String> variables) {
  static final SameLake DEFAULT = new SameLake(null, List.of());

  private static final Pattern COMMAND =
      Pattern.compile(
          "`(lakespec (?:up|plan|apply|run|audit|sql|history|restore|replay|clone|diff|erase|maintain)(?: [^`]*)?)`");
  private static final Pattern ENVIRONMENT = Pattern.compile(" -e (\\w+)");

  public String in(String text) {
    return COMMAND
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement("`" + found.group(1) + optionsFor(found.group(1)) + "`"));
  }

  private String optionsFor(String command) {
    Matcher named = ENVIRONMENT.matcher(command);
    boolean hasOwn = named.find();
    // An odd number of quotes shows that a backquoted name has cut the command short.
    if ((hasOwn && !named.group(1).equalsIgnoreCase(environment))
        || command.chars().filter(unit -> unit == '\'').count() % 2 == 1) {
      return "";
    }
    return (hasOwn || environment == null || environment.equalsIgnoreCase("local")
            ? ""
            : " -e " + Shell.word(environment))
        + variables.stream().map(variable -> " --var " + Shell.word(variable)).collect(joining());
  }
}
