package dev.lakespec.cli.report;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.source.Span;

/** Diagnostics as the commands by which a GitHub Actions job annotates a pull request. */
public final class Annotations {
  private Annotations() {}

  public static String of(Diagnostic diagnostic, RepositoryPaths paths) {
    Span span = diagnostic.span();
    Span end = span.atEnd();
    // GitHub accepts column numbers only for an annotation that starts and ends on the same line.
    return "::"
        + diagnostic.severity()
        + " file="
        + property(paths.of(span.file()))
        + ",line="
        + span.line()
        + ",endLine="
        + end.line()
        + (end.line() == span.line()
            ? ",col=" + span.column() + ",endColumn=" + Math.max(span.column(), end.column() - 1)
            : "")
        + ",title="
        + property(diagnostic.code().id() + " " + diagnostic.code().title())
        + "::"
        + data(diagnostic.withHint());
  }

  private static String data(String text) {
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
  }

  private static String property(String text) {
    return data(text).replace(":", "%3A").replace(",", "%2C");
  }
}
