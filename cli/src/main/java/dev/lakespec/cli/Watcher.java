package dev.lakespec.cli;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Waits until a spec or one of some other files changes. It polls, since notifications do not reach
 * into containers and network folders.
 */
final class Watcher {
  private static final long PAUSE_MILLIS = 100;

  private final Workspace workspace;
  private final Supplier<List<Path>> others;
  private Map<String, ByteBuffer> specs;

  Watcher(Workspace workspace, Supplier<List<Path>> others) throws IOException {
    this.workspace = workspace;
    this.others = others;
    this.specs = readSpecs();
  }

  /** Returns false if the thread is interrupted first. */
  boolean awaitChange() throws IOException {
    List<String> stamps = stampsOf(others.get());
    while (true) {
      try {
        Thread.sleep(PAUSE_MILLIS);
        Map<String, ByteBuffer> before = specs;
        specs = readSpecs();
        if (!specs.equals(before) || !stamps.equals(stampsOf(others.get()))) {
          return true;
        }
      } catch (NoSuchFileException beingSaved) {
        // Some editors save by replacing the file. The next look finds it again.
      } catch (InterruptedException | ClosedByInterruptException stopped) {
        return false;
      }
    }
  }

  private Map<String, ByteBuffer> readSpecs() throws IOException {
    return workspace.specs().entrySet().stream()
        .collect(toMap(Map.Entry::getKey, each -> ByteBuffer.wrap(each.getValue())));
  }

  /** The name, size and time of each file at or below these paths. */
  static List<String> stampsOf(List<Path> paths) {
    return paths.stream()
        .map(Path::toFile)
        .flatMap(
            file ->
                file.isDirectory()
                    ? FileUtils.listFiles(file, null, true).stream()
                    : Stream.of(file))
        .map(file -> file + " " + file.length() + " " + file.lastModified())
        .sorted()
        .toList();
  }
}
