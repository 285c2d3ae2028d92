package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.OwnedText;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Writes files into a folder that may hold the user's too. Ours say so near their start, and no
 * other is touched.
 */
final class OwnedFiles {
  private static final int HEAD = 400;

  private OwnedFiles() {}

  /**
   * Also removes those of ours that lie beside these, and are no longer wanted. Returns a line that
   * says what was done.
   */
  static String write(Path folder, OwnedText owned) throws IOException {
    Map<String, String> files = owned.files();
    String signature = owned.signature();
    Set<Path> wanted =
        files.keySet().stream().map(folder::resolve).collect(toCollection(TreeSet::new));
    for (Path file : wanted) {
      if (Files.exists(file) && !isOurs(file, signature)) {
        throw new LakeFailure(
            file.normalize() + " is not Lakespec's, and nothing was written",
            "move it, or choose another folder with --out");
      }
    }
    for (Path parent : wanted.stream().map(Path::getParent).collect(toSet())) {
      try (Stream<Path> present = Files.list(Files.createDirectories(parent))) {
        for (Path file : present.toList()) {
          if (!wanted.contains(file) && isOurs(file, signature)) {
            Files.delete(file);
          }
        }
      }
    }
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.write(folder.resolve(file.getKey()), file.getValue().getBytes(UTF_8));
    }
    return "Wrote " + Display.count(files.size(), "file") + " to " + folder.normalize() + ".";
  }

  private static boolean isOurs(Path file, String signature) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream content = Files.newInputStream(file)) {
      return new String(content.readNBytes(HEAD), UTF_8).contains(signature);
    }
  }
}
