package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.output.GeneratedFiles;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.text.Display;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Compares a project's generated files with a folder, and brings the folder up to date. */
final class GeneratedFolder {
  private final Path folder;
  private final SortedMap<String, String> changed = new TreeMap<>();
  private final SortedSet<String> gone = new TreeSet<>();
  private final int total;

  /** With {@code whole}, the files of environments that no longer exist are gone too. */
  GeneratedFolder(Path folder, Project project, boolean whole) throws IOException {
    this.folder = folder.normalize();
    Map<String, String> wanted = project.files();
    this.total = wanted.size();
    for (Map.Entry<String, String> file : wanted.entrySet()) {
      Path path = folder.resolve(file.getKey());
      if (!Files.isRegularFile(path) || !read(path).equals(file.getValue())) {
        changed.put(file.getKey(), file.getValue());
      }
    }
    Set<String> environments =
        project.placements().stream()
            .map(placement -> placement.environment().name())
            .collect(toSet());
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.walk(folder, 4, FileVisitOption.FOLLOW_LINKS)) {
        for (Path path : files.filter(Files::isRegularFile).toList()) {
          String name = folder.relativize(path).toString().replace(File.separatorChar, '/');
          String[] parts = name.split("/", 2);
          boolean candidate =
              parts.length == 2
                  && (whole || environments.contains(parts[0]))
                  && !wanted.containsKey(name)
                  && name.matches(".*\\.(sql|json)");
          if (candidate && GeneratedFiles.isOurs(parts[1], read(path))) {
            gone.add(name);
          }
        }
      }
    }
  }

  /** Git may have changed the line endings at checkout. */
  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8).replace("\r\n", "\n");
  }

  List<String> differences() {
    return Stream.concat(
            changed.keySet().stream()
                .map(
                    name ->
                        folder.resolve(name)
                            + (Files.exists(folder.resolve(name)) ? " differs" : " is missing")),
            gone.stream().map(name -> folder.resolve(name) + " is left over"))
        .toList();
  }

  /** Returns a line that says what was done. */
  String write() throws IOException {
    for (Map.Entry<String, String> file : changed.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.write(path, file.getValue().getBytes(UTF_8));
    }
    for (String name : gone) {
      Files.delete(folder.resolve(name));
      for (Path parent = Path.of(name).getParent();
          parent != null && isEmpty(folder.resolve(parent));
          parent = parent.getParent()) {
        Files.delete(folder.resolve(parent));
      }
    }
    return changed.isEmpty() && gone.isEmpty()
        ? folder + " is up to date (" + Display.count(total, "file") + ")."
        : folder
            + ": "
            + Display.count(changed.size(), "file")
            + " written, "
            + gone.size()
            + " removed, "
            + (total - changed.size())
            + " unchanged.";
  }

  private static boolean isEmpty(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.findAny().isEmpty();
    }
  }
}
