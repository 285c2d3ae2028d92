package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.cli.cache.Checksum;
import dev.lakespec.cli.cache.Summary;
import dev.lakespec.compiler.internal.output.GeneratedFiles;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a project's generated files with a folder, and brings the folder up to date. */
final class GeneratedFolder {
  private final Path folder;
  private final List<Wanted> wanted;
  private final SortedSet<String> gone;

  /** {@code content} is null if the folder has it already. */
  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  private record Wanted(String name, long checksum, byte @Nullable [] content) {}

  /** With {@code whole}, the files of environments that no longer exist are gone too. */
  GeneratedFolder(Path folder, Project project, boolean whole) throws IOException {
    this.folder = folder.normalize();
    Map<String, String> files = project.files();
    this.wanted =
        Workers.map(
            List.copyOf(files.entrySet()),
            file -> {
              byte[] content = file.getValue().getBytes(UTF_8);
              return new Wanted(
                  file.getKey(),
                  Checksum.of(content),
                  has(folder.resolve(file.getKey()), found -> Arrays.equals(found, content))
                      ? null
                      : content);
            });
    this.gone = leftOver(folder, files.keySet(), Summary.of(project).chosen(), whole);
  }

  /** Whether a folder has exactly the files with these checksums. */
  static boolean holds(
      Path folder, Map<String, Long> checksums, List<String> environments, boolean whole)
      throws IOException {
    return !Workers.map(
                List.copyOf(checksums.entrySet()),
                file ->
                    has(
                        folder.resolve(file.getKey()),
                        found -> Checksum.of(found) == file.getValue()))
            .contains(false)
        && leftOver(folder, checksums.keySet(), environments, whole).isEmpty();
  }

  /** Git may have changed the line endings at checkout. */
  private static boolean has(Path file, Predicate<byte[]> isRight) {
    try (InputStream stream =
        file.toFile().isFile() ? new java.io.FileInputStream(file.toFile()) : null) {
      byte[] found = stream == null ? null : stream.readAllBytes();
      return found != null && (isRight.test(found) || isRight.test(text(found).getBytes(UTF_8)));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  private static String text(byte[] content) {
    return new String(content, UTF_8).replace("\r\n", "\n");
  }

  private static SortedSet<String> leftOver(
      Path folder, Set<String> wanted, List<String> environments, boolean whole)
      throws IOException {
    SortedSet<String> gone = new TreeSet<>();
    Deque<String> open = new ArrayDeque<>(whole ? namesIn(folder) : environments);
    while (!open.isEmpty()) {
      String name = open.pop();
      Path path = wanted.contains(name) ? null : folder.resolve(name);
      if (path != null && Files.isDirectory(path) && name.split("/", -1).length < 4) {
        namesIn(path).forEach(inner -> open.add(name + "/" + inner));
      } else if (path != null
          && name.matches(".*/.*\\.(sql|json|yml)")
          && has(
              path,
              found -> GeneratedFiles.isOurs(name.substring(name.indexOf('/') + 1), text(found)))) {
        gone.add(name);
      }
    }
    return gone;
  }

  private static List<String> namesIn(Path directory) {
    return List.of(requireNonNullElse(directory.toAbsolutePath().toFile().list(), new String[0]));
  }

  Map<String, Long> checksums() {
    return wanted.stream().collect(toMap(Wanted::name, Wanted::checksum));
  }

  private List<Wanted> changed() {
    return wanted.stream().filter(file -> file.content() != null).toList();
  }

  List<String> differences() {
    return Stream.concat(
            changed().stream()
                .map(file -> folder.resolve(file.name()))
                .map(path -> path + (Files.exists(path) ? " differs" : " is missing")),
            gone.stream().map(name -> folder.resolve(name) + " is left over"))
        .toList();
  }

  /** Returns a line that says what was done. */
  String write() throws IOException {
    List<Wanted> changed = changed();
    for (Path directory :
        changed.stream().map(file -> folder.resolve(file.name()).getParent()).collect(toSet())) {
      Files.createDirectories(directory);
    }
    Workers.map(changed, this::write);
    for (String name : gone) {
      Files.deleteIfExists(folder.resolve(name));
      // This removes only an empty folder.
      for (Path parent = Path.of(name).getParent();
          parent != null
              && !Files.isSymbolicLink(folder.resolve(parent))
              && folder.resolve(parent).toFile().delete(); ) {
        parent = parent.getParent();
      }
    }
    return changed.isEmpty() && gone.isEmpty()
        ? upToDate(folder, wanted.size())
        : folder
            + ": "
            + Display.count(changed.size(), "file")
            + " written, "
            + gone.size()
            + " removed, "
            + (wanted.size() - changed.size())
            + " unchanged.";
  }

  private Path write(Wanted file) {
    try {
      return Files.write(folder.resolve(file.name()), requireNonNull(file.content()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static String upToDate(Path folder, int files) {
    return folder.normalize() + " is up to date (" + Display.count(files, "file") + ").";
  }
}
