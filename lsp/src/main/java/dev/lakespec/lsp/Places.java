package dev.lakespec.lsp;

import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** Converts between the editor's addresses and the compiler's. Both count in UTF-16 units. */
record Places(Path folder) {
  /** The path of a spec of the project. Empty for any other document. */
  Optional<String> pathOf(String uri) {
    return fileOf(uri)
        .filter(file -> file.startsWith(folder))
        .map(file -> FilenameUtils.separatorsToUnix(folder.relativize(file).toString()))
        .filter(Workspace::isSpec);
  }

  static Optional<Path> fileOf(String uri) {
    try {
      return Optional.of(URI.create(uri))
          .filter(parsed -> "file".equals(parsed.getScheme()))
          .map(Path::of)
          .map(Path::normalize);
    } catch (IllegalArgumentException noFile) {
      return Optional.empty();
    }
  }

  String uriOf(String path) {
    return folder.resolve(path).toUri().toString();
  }

  static Range rangeOf(Span span) {
    return new Range(positionOf(span.file(), span.start()), positionOf(span.file(), span.end()));
  }

  private static Position positionOf(SourceFile file, int offset) {
    int at = Math.min(offset, file.text().length());
    return new Position(file.lineOf(at) - 1, at - file.lineStart(at));
  }

  /**
   * A position past the end of its line or of the text stands for that end. The text has only
   * {@code \n} between its lines.
   */
  static int offsetOf(SourceFile file, Position position) {
    int start = 0;
    for (int line = 0; line < position.getLine(); line++) {
      start = file.text().indexOf('\n', start) + 1;
      if (start == 0) {
        return file.text().length();
      }
    }
    return start + Math.min(position.getCharacter(), file.lineEnd(start) - start);
  }
}
