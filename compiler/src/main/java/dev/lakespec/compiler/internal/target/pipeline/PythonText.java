package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Resources;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The one place that quotes for Python. */
final class PythonText {
  private PythonText() {}

  /** JSON's escapes are also Python's. */
  static String string(String text) {
    return Json.string(text);
  }

  /** A string that keeps its line breaks, for SQL that people review. */
  static String lines(String text) {
    return text.lines().count() < 2
        ? string(text)
        : "\"\"\"\n"
            + Stream.of(text.split("\n", -1))
                .map(PythonText::string)
                .map(line -> line.substring(1, line.length() - 1))
                .collect(joining("\n"))
            + "\n\"\"\"";
  }

  static String list(List<String> texts) {
    return texts.stream().map(PythonText::string).collect(joining(", ", "[", "]"));
  }

  /** A script among the resources, with a value in place of the {@code ...} of each constant. */
  static String filled(String script, Map<String, String> values) {
    return Pattern.compile("(?m)^(\\w+)(.*) = \\.\\.\\.$")
        .matcher(Resources.text(PythonText.class, script).orElseThrow())
        .replaceAll(
            line ->
                Matcher.quoteReplacement(
                    line.group(1)
                        + line.group(2)
                        + " = "
                        + requireNonNull(values.get(line.group(1)))));
  }
}
