package dev.lakespec.runtime.internal.spark;

import dev.lakespec.compiler.internal.flow.FileSource;
import dev.lakespec.compiler.internal.text.Json;
import java.io.IOException;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;

/** The files that a stream has taken from a file set, from Spark's list in its checkpoint. */
final class SeenFiles {
  private final Folders folders;
  private final Path list;

  /** {@code source} is the file set's place among the sources of the stream. */
  SeenFiles(Folders folders, Path checkpoint, int source) {
    this.folders = folders;
    this.list = new Path(checkpoint, "sources/" + source);
  }

  /** Whether the folder has files, and the list has each of them by its page {@code lastRead}. */
  boolean areAllOf(FileSource files, Path folder, long lastRead) throws IOException {
    if (page(lastRead + 1, "").isPresent() || page(lastRead + 1, ".compact").isPresent()) {
      return false;
    }
    PathFilter chosen = filterOf(files);
    List<Path> present;
    try {
      present =
          folders.filesIn(folder, FileFrames::isHidden).values().stream()
              .map(FileStatus::getPath)
              .filter(chosen::accept)
              .toList();
    } catch (IOException changing) {
      // Spark lists the folder too, and knows which failures matter.
      return false;
    }
    return !present.isEmpty() && upTo(lastRead).containsAll(present);
  }

  private static PathFilter filterOf(FileSource files) throws IOException {
    for (Map.Entry<String, String> option : files.options().entrySet()) {
      if (option.getKey().equalsIgnoreCase("pathGlobFilter")) {
        return new GlobFilter(option.getValue());
      }
    }
    return any -> true;
  }

  private Set<Path> upTo(long last) throws IOException {
    Set<Path> seen = new HashSet<>();
    for (long number = last; number >= 0; number--) {
      Optional<String> withEarlier = page(number, ".compact");
      (withEarlier.isPresent() ? withEarlier.get() : page(number, "").orElse(""))
          .lines()
          .flatMap(line -> Json.read(line).stream())
          .filter(entry -> entry.hasNonNull("path"))
          .forEach(entry -> seen.add(new Path(URI.create(entry.get("path").asText()))));
      if (withEarlier.isPresent()) {
        break;
      }
    }
    return seen;
  }

  private Optional<String> page(long number, String ending) throws IOException {
    return folders.read(new Path(list, number + ending));
  }
}
