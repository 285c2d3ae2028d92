package dev.lakespec.cli;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** The work that is repeated. */
  interface Round {
    void run() throws IOException;
  }

  /**
   * Runs a round now and after each change, until the thread is interrupted. A round's failure is
   * only reported.
   */
  void repeat(Terminal terminal, Round round) throws IOException {
    do {
      try {
        round.run();
      } catch (ProjectCommand.InvalidSpec reported) {
        terminal.err().println("The spec has errors.");
      } catch (LakeFailure failure) {
        terminal.error(failure);
      }
      terminal.err().println("Waiting for changes; Ctrl-C ends.\n");
    } while (awaitChange());
  }

  /** The file or folder of a location, if it is on a local disk. */
  static Optional<Path> localPath(String location, Path project) {
    return Optional.of(Location.bound(location, project.toAbsolutePath().toString()))
        .filter(Location::isOnLocalDisk)
        .map(path -> Path.of(path.replaceFirst("^file:", "")));
  }

  /** Returns false if the thread is interrupted first. */
  private boolean awaitChange() throws IOException {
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
    return workspace.inputs().entrySet().stream()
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
