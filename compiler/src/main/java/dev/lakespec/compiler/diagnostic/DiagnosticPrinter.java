package dev.lakespec.compiler.diagnostic;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints each diagnostic with its line of the spec, carets under the mistake, and the hint. */
public final class DiagnosticPrinter {
  /** How many characters of a long line are shown on each side of the mistake. */
  private static final int CONTEXT = 100;

  /**
   * The value of a connection's setting that looks like a secret. It may stand on the line of any
   * mistake.
   */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)\\.(?:password|secret|jaas\\.config|user\\.info|token|(?:keystore|private|api|access)\\.key)['\"]?\\s*=\\s*(['\"])((?:\\\\.|(?!\\1).)*+)");

  private final boolean colour;

  public DiagnosticPrinter(boolean colour) {
    this.colour = colour;
  }

  public String print(List<Diagnostic> diagnostics) {
    if (diagnostics.isEmpty()) {
      return "";
    }
    return diagnostics.stream().map(this::print).collect(joining("\n"))
        + "\nRun `lakespec explain "
        + diagnostics.get(0).code().id()
        + "` to learn more.\n";
  }

  private String print(Diagnostic diagnostic) {
    Span span = diagnostic.span();
    Style severity = diagnostic.isError() ? Style.RED : Style.YELLOW;
    String number = String.valueOf(span.line());
    String margin = " ".repeat(number.length());

    int lineStart = span.file().lineStart(span.start());
    int lineEnd = span.file().lineEnd(span.start());
    String text = withoutSecrets(span.file().text(), lineStart, lineEnd);
    int from = Math.max(lineStart, span.start() - CONTEXT);
    int underlineEnd = Math.min(Math.min(span.end(), lineEnd), span.start() + CONTEXT);
    int to = Math.min(lineEnd, underlineEnd + CONTEXT);
    String before = (from > lineStart ? "…" : "") + printable(text.substring(from, span.start()));
    String underlined = printable(text.substring(span.start(), underlineEnd));
    String after = printable(text.substring(underlineEnd, to)) + (to < lineEnd ? "…" : "");

    List<String> lines = new ArrayList<>();
    lines.add(
        severity.apply(diagnostic.severity() + "[" + diagnostic.code().id() + "]", colour)
            + Style.BOLD.apply(": " + oneLine(diagnostic.message()), colour));
    lines.add(margin + frame("-->") + " " + Display.printable(span.toString()));
    lines.add(margin + frame(" |"));
    lines.add((frame(number + " |") + " " + before + underlined + after).stripTrailing());
    lines.add(
        margin
            + frame(" |")
            + " ".repeat(Display.width(before) + 1)
            + severity.apply("^".repeat(Math.max(1, Display.width(underlined))), colour));
    if (diagnostic.hint() != null) {
      lines.add(margin + frame(" =") + " hint: " + oneLine(diagnostic.hint()));
    }
    return String.join("\n", lines) + "\n";
  }

  private String frame(String text) {
    return Style.BLUE.apply(text, colour);
  }

  private static String printable(String source) {
    return Display.printable(source.replace("\t", "    "));
  }

  private static String oneLine(String text) {
    return Display.printable(Display.shortened(text, 600));
  }

  private static String withoutSecrets(String text, int lineStart, int lineEnd) {
    String hidden = text;
    for (Matcher secret = SECRET.matcher(text).region(lineStart, lineEnd); secret.find(); ) {
      hidden =
          hidden.substring(0, secret.start(2))
              + "*".repeat(secret.group(2).length())
              + hidden.substring(secret.end(2));
    }
    return hidden;
  }
}
