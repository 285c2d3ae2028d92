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
 * Writes generated files into a folder that may also hold the user's files. Each generated file has
 * a signature near its start, and a file without the signature is never changed or removed.
 */
final class OwnedFiles {
  private static final int SIGNATURE_SEARCH_BYTES = 400;

  private OwnedFiles() {}

  /**
   * Writes the files, and removes the generated files in the same folders that are no longer
   * wanted. Returns a line that says what was done.
   */
  static String write(Path folder, OwnedText owned) throws IOException {
    Map<String, String> files = owned.files();
    String signature = owned.signature();
    Set<Path> wanted =
        files.keySet().stream().map(folder::resolve).collect(toCollection(TreeSet::new));
    for (Path file : wanted) {
      if (Files.exists(file) && !hasSignature(file, signature)) {
        throw new LakeFailure(
            file.normalize() + " is not Lakespec's, and nothing was written",
            "move it, or choose another folder with --out");
      }
    }
    for (Path parent : wanted.stream().map(Path::getParent).collect(toSet())) {
      try (Stream<Path> present = Files.list(Files.createDirectories(parent))) {
        for (Path file : present.toList()) {
          if (!wanted.contains(file) && hasSignature(file, signature)) {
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

  private static boolean hasSignature(Path file, String signature) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream content = Files.newInputStream(file)) {
      return new String(content.readNBytes(SIGNATURE_SEARCH_BYTES), UTF_8).contains(signature);
    }
  }
}
