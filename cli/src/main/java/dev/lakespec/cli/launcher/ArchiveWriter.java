package dev.lakespec.cli.launcher;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The process that writes a class archive after a command has ended. It takes the archive's path,
 * and perhaps that of a list of classes.
 */
public final class ArchiveWriter {
  /**
   * The number of archives to keep. Each takes up to 250 MB, and the archives of an earlier Java or
   * Lakespec are never read again.
   */
  private static final int ARCHIVES_KEPT = 6;

  /** Its main method loads the classes of the commands that only compile. */
  private static final String REHEARSAL = "dev.lakespec.cli.Rehearsal";

  private ArchiveWriter() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path archive = Path.of(arguments[0]);
    Path list =
        Path.of(
            arguments.length > 1
                ? arguments[1]
                : archive + "." + ProcessHandle.current().pid() + ".list");
    try (FileChannel file =
            FileChannel.open(
                Path.of(archive + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = file.tryLock()) {
      if (lock != null && archive.toFile().length() == 0) {
        write(archive, list, arguments.length == 1);
      }
    } finally {
      Files.deleteIfExists(list);
    }
  }

  private static void write(Path archive, Path list, boolean rehearses)
      throws IOException, InterruptedException {
    if (rehearses && !succeeds(List.of("-XX:DumpLoadedClassList=" + list, REHEARSAL))) {
      giveUp(archive);
      return;
    }
    // The command may still have been writing a line when this process began.
    Path whole = Path.of(archive + ".list");
    String classes = Files.readString(list);
    Files.writeString(whole, classes.substring(0, classes.lastIndexOf('\n') + 1));
    Path draft = Path.of(archive + ".draft");
    if (succeeds(
        List.of(
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + whole,
            "-XX:SharedArchiveFile=" + draft))) {
      Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.deleteIfExists(draft);
      giveUp(archive);
    }
    Files.delete(whole);
    removeOldFiles(requireNonNull(archive.toAbsolutePath().getParent()));
  }

  private static boolean succeeds(List<String> arguments) throws IOException, InterruptedException {
    return java(List.of(), ManagementFactory.getRuntimeMXBean().getInputArguments(), arguments)
            .start()
            .waitFor()
        == 0;
  }

  /**
   * A process of this Java, with this class path, that holds none of this process's streams open.
   */
  static ProcessBuilder java(List<String> before, List<String> options, List<String> arguments) {
    List<String> command = new ArrayList<>(before);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.addAll(arguments);
    return new ProcessBuilder(command)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD);
  }

  /** Deletes all but the newest archives, and what killed processes left more than a day ago. */
  private static void removeOldFiles(Path cache) throws IOException {
    try (Stream<Path> listed = Files.list(cache)) {
      List<File> files =
          listed.map(Path::toFile).sorted(comparingLong(File::lastModified).reversed()).toList();
      files.stream()
          .filter(file -> file.getName().endsWith(".jsa"))
          .skip(ARCHIVES_KEPT)
          .forEach(File::delete);
      long yesterday = Instant.now().minus(Duration.ofDays(1)).toEpochMilli();
      files.stream()
          .filter(file -> file.getName().contains(".jsa.") && file.lastModified() < yesterday)
          .forEach(File::delete);
    }
  }

  /** Creates an empty archive, which tells the launcher not to ask again for a day. */
  static void giveUp(Path archive) throws IOException {
    org.apache.commons.io.file.PathUtils.touch(archive);
  }
}
