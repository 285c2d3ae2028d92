package dev.lakespec.compiler.internal.front.source;

import dev.lakespec.compiler.diagnostic.Limits;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the specs of a project folder. */
public final class ProjectFiles {
  private ProjectFiles() {}

  /**
   * Whether a file is a spec. The path is relative to the project folder and has forward slashes.
   */
  public static boolean isSpec(String path) {
    return path.endsWith(".lake") && isVisible(path);
  }

  /** Whether the compiler reads a file: a spec, or an Avro schema, which a topic may name. */
  public static boolean isInput(String path) {
    return isSpec(path) || (path.endsWith(".avsc") && isVisible(path));
  }

  private static boolean isVisible(String path) {
    return !path.startsWith("generated/") && !path.startsWith(".") && !path.contains("/.");
  }

  /**
   * The content of each spec and schema, by its path. A file that exceeds the size limit is read
   * only up to one byte past the limit.
   */
  public static SortedMap<String, byte[]> read(Path folder) throws IOException {
    SortedMap<String, byte[]> specs = new TreeMap<>();
    for (Map.Entry<String, Path> file : find(folder, false).entrySet()) {
      try (InputStream content = Files.newInputStream(file.getValue())) {
        specs.put(file.getKey(), content.readNBytes(Limits.FILE_BYTES + 1));
      }
    }
    return specs;
  }

  public static boolean hasSpec(Path folder) throws IOException {
    return find(folder, true).keySet().stream().anyMatch(ProjectFiles::isSpec);
  }

  /**
   * The file of each spec and schema, by its path from the folder. With {@code untilSpec}, the
   * search ends at the first spec.
   */
  private static SortedMap<String, Path> find(Path folder, boolean untilSpec) throws IOException {
    SortedMap<String, Path> files = new TreeMap<>();
    Files.walkFileTree(
        folder,
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return directory.equals(folder) || isSpec(pathOf(directory) + "/any.lake")
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            String path = pathOf(file);
            if (!isInput(path) || attributes.isOther()) {
              return FileVisitResult.CONTINUE;
            }
            files.put(path, file);
            return untilSpec && isSpec(path) ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            if (failure instanceof FileSystemLoopException
                || (!file.equals(folder) && !isSpec(pathOf(file) + "/any.lake"))) {
              return FileVisitResult.CONTINUE;
            }
            throw failure;
          }

          private String pathOf(Path file) {
            return folder.relativize(file).toString().replace(File.separatorChar, '/');
          }
        });
    return files;
  }
}
