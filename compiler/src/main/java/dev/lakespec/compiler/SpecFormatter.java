package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.format.Formatter;
import dev.lakespec.compiler.internal.front.source.SpecFiles;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.program.Unstable;
import java.util.Optional;

/** Rewrites a spec in the standard format, and keeps its comments and meaning. */
@Unstable
public final class SpecFormatter {
  private SpecFormatter() {}

  /**
   * Returns the formatted spec, or empty after reporting why the spec cannot be formatted. A byte
   * order mark and Windows line endings are kept, since an editor or git would only put them back.
   */
  public static Optional<byte[]> format(String path, byte[] bytes, Report report) {
    String original = new String(bytes, UTF_8);
    try {
      return DeepStack.call(
              () ->
                  SpecFiles.decode(path, bytes, report)
                      .flatMap(file -> Formatter.format(file, report)))
          .map(
              text ->
                  ((original.startsWith("\uFEFF") ? "\uFEFF" : "")
                          + (original.contains("\r\n") ? text.replace("\n", "\r\n") : text))
                      .getBytes(UTF_8));
    } catch (Limits.Exceeded exceeded) {
      report.add(exceeded.diagnostic());
      return Optional.empty();
    }
  }
}
