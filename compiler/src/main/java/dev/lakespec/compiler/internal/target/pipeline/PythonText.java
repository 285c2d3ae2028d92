package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.text.Json;
import java.util.List;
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
}
