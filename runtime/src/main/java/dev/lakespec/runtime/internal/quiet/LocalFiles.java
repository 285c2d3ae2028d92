package dev.lakespec.runtime.internal.quiet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.program.names.Location;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Digest;
import dev.lakespec.runtime.engine.StateFiles;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The state files of a lake on this machine, without Hadoop. */
record LocalFiles(Path project) implements StateFiles {
  Path pathOf(String location) {
    return Path.of(Location.folder(Location.bound(location, project.toString())));
  }

  /** Text that changes when a file in these folders does, down to a depth. */
  String digestOf(List<String> folders, int depth) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String folder : folders) {
      lines.add(pathOf(folder).toString());
      if (exists(folder)) {
        Files.walkFileTree(
            pathOf(folder),
            EnumSet.of(FileVisitOption.FOLLOW_LINKS),
            depth,
            new SimpleFileVisitor<>() {
              @Override
              public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                lines.add(file + " " + attributes.size() + " " + attributes.lastModifiedTime());
                return FileVisitResult.CONTINUE;
              }
            });
      }
    }
    Collections.sort(lines);
    return Digest.of(String.join("\n", lines).getBytes(UTF_8));
  }

  @Override
  public boolean exists(String location) {
    return Files.exists(pathOf(location));
  }

  @Override
  public Optional<String> read(String location) {
    try {
      return exists(location)
          ? Optional.of(new String(Files.readAllBytes(pathOf(location)), UTF_8))
          : Optional.empty();
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    }
  }

  @Override
  public void write(String location, String text) {
    Path file = pathOf(location);
    try {
      Files.move(
          Files.writeString(file.resolveSibling("." + file.getFileName() + ".tmp"), text),
          file,
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    }
  }

  @Override
  public List<String> namesIn(String folder) {
    return Stream.ofNullable(pathOf(folder).toFile().list())
        .flatMap(Arrays::stream)
        .sorted()
        .toList();
  }

  @Override
  public void delete(String location) {
    try {
      if (exists(location)) {
        org.apache.commons.io.file.PathUtils.delete(pathOf(location));
      }
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    }
  }
}
