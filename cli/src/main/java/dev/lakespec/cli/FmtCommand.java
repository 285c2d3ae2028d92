package dev.lakespec.cli;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.SpecFormatter;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec fmt}. */
@Command(
    name = "fmt",
    description = "Format every spec in the standard style, keeping comments and meaning.",
    footer = {"  lakespec fmt", "  lakespec fmt --check     in CI"})
final class FmtCommand extends ProjectCommand {
  @Option(names = "--check", description = "Write nothing, and fail if a file would change.")
  boolean onlyCompare;

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() throws IOException {
    SortedMap<String, byte[]> specs = workspace().specs();
    SortedMap<String, byte[]> changed = new TreeMap<>();
    Report report = new Report();
    specs.forEach(
        (path, bytes) ->
            SpecFormatter.format(path, bytes, report)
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
   * Replaces a file's content atomically, so that a crash or a full disk leaves the old content.
   */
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
