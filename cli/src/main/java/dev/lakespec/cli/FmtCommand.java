package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.parse.Formatter;
import dev.lakespec.compiler.internal.parse.SpecFiles;
import dev.lakespec.compiler.internal.text.DeepStack;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec fmt}. */
@Command(
    name = "fmt",
    description = "Give every spec the one layout, and keep its comments and meaning.",
    footer = {"  lakespec fmt", "  lakespec fmt --check     in CI"})
final class FmtCommand extends ProjectCommand {
  @Option(names = "--check", description = "Write nothing, and fail if a file would change.")
  boolean onlyCompare;

  @Override
  int execute() throws IOException {
    SortedMap<String, byte[]> specs = specs();
    SortedMap<String, byte[]> changed = new TreeMap<>();
    Report report = new Report();
    specs.forEach(
        (path, bytes) ->
            formatted(path, bytes, report)
                .filter(text -> !Arrays.equals(text, bytes))
                .ifPresent(text -> changed.put(path, text)));
    if (!onlyCompare) {
      for (Map.Entry<String, byte[]> file : changed.entrySet()) {
        replace(folder.resolve(file.getKey()).toRealPath(), file.getValue());
        terminal().out().println("formatted " + Display.printable(file.getKey()));
      }
    }
    requireNoErrors(report.sorted());
    if (onlyCompare && !changed.isEmpty()) {
      throw new LakeFailure(
          changed.keySet().stream()
              .collect(joining("\n  ", "these files are not formatted:\n  ", "")),
          "run `lakespec fmt`");
    }
    if (changed.isEmpty()) {
      terminal().out().println("Nothing to format in " + Display.count(specs.size(), "file") + ".");
    }
    return ExitStatus.DONE;
  }

  /**
   * A byte order mark and Windows' line endings stay: an editor or git would only put them back.
   */
  private static Optional<byte[]> formatted(String path, byte[] bytes, Report report) {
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

  /** A crash or a full disk leaves the old text. */
  private static void replace(Path file, byte[] text) throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + ".draft");
    try {
      Files.copy(
          file,
          draft,
          java.nio.file.StandardCopyOption.COPY_ATTRIBUTES,
          java.nio.file.StandardCopyOption.REPLACE_EXISTING);
      Files.write(draft, text);
      Files.move(draft, file, java.nio.file.StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
