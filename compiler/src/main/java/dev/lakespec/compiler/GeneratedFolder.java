package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.cache.Checksum;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.text.Display;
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
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a project's generated files with a folder, and brings the folder up to date. */
@Unstable
public final class GeneratedFolder {
  private final Workers workers;
  private final Path folder;
  private final List<Wanted> wanted;
  private final SortedSet<String> gone;

  /**
   * A generated file. {@code content} is null if the folder already has the file with that content.
   */
  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  private record Wanted(String name, long checksum, byte @Nullable [] content) {}

  private GeneratedFolder(
      Path folder, List<Wanted> wanted, SortedSet<String> gone, Workers workers) {
    this.folder = folder.normalize();
    this.wanted = wanted;
    this.gone = gone;
    this.workers = workers;
  }

  /**
   * If {@code whole} is true, the files of environments that no longer exist count as left over.
   */
  static GeneratedFolder compare(
      Path folder,
      Map<String, String> files,
      List<String> environments,
      boolean whole,
      Workers workers)
      throws IOException {
    List<Wanted> wanted =
        workers.map(
            List.copyOf(files.entrySet()),
            file -> {
              byte[] content = file.getValue().getBytes(UTF_8);
              return new Wanted(
                  file.getKey(),
                  Checksum.of(content),
                  hasContent(folder.resolve(file.getKey()), found -> Arrays.equals(found, content))
                      ? null
                      : content);
            });
    return new GeneratedFolder(
        folder, wanted, leftOver(folder, files.keySet(), environments, whole), workers);
  }

  /** Returns empty unless the folder has exactly these generated files, with these checksums. */
  static Optional<GeneratedFolder> ifUpToDate(
      Path folder,
      Map<String, Long> checksums,
      List<String> environments,
      boolean whole,
      Workers workers)
      throws IOException {
    List<Wanted> wanted =
        checksums.entrySet().stream()
            .map(file -> new Wanted(file.getKey(), file.getValue(), null))
            .toList();
    boolean upToDate =
        !workers
                .map(
                    wanted,
                    file ->
                        hasContent(
                            folder.resolve(file.name()),
                            found -> Checksum.of(found) == file.checksum()))
                .contains(false)
            && leftOver(folder, checksums.keySet(), environments, whole).isEmpty();
    return upToDate
        ? Optional.of(new GeneratedFolder(folder, wanted, new TreeSet<>(), workers))
        : Optional.empty();
  }

  /**
   * Whether the file exists and its content passes the test. The test is also tried with Unix line
   * endings, since git may have changed them at checkout.
   */
  private static boolean hasContent(Path file, Predicate<byte[]> isRight) {
    try (InputStream stream =
        file.toFile().isFile() ? new java.io.FileInputStream(file.toFile()) : null) {
      byte[] found = stream == null ? null : stream.readAllBytes();
      return found != null && (isRight.test(found) || isRight.test(text(found).getBytes(UTF_8)));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Empty if the file cannot be read. */
  static Optional<String> textOf(Path file) {
    try {
      return Optional.of(text(Files.readAllBytes(file)));
    } catch (IOException missing) {
      return Optional.empty();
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
          && name.matches(".*/.*\\.(sql|json|yml|py)")
          && hasContent(
              path,
              found ->
                  GeneratedFile.isGenerated(name.substring(name.indexOf('/') + 1), text(found)))) {
        gone.add(name);
      }
    }
    return gone;
  }

  private static List<String> namesIn(Path directory) {
    return List.of(requireNonNullElse(directory.toAbsolutePath().toFile().list(), new String[0]));
  }

  /** This folder, in which some of the files are to get other texts. */
  GeneratedFolder with(Map<String, String> texts) {
    return new GeneratedFolder(
        folder,
        wanted.stream()
            .map(
                file -> {
                  String text = texts.get(file.name());
                  byte[] content = text == null ? null : text.getBytes(UTF_8);
                  return content == null
                      ? file
                      : new Wanted(file.name(), Checksum.of(content), content);
                })
            .toList(),
        gone,
        workers);
  }

  Map<String, Long> checksums() {
    return wanted.stream().collect(toMap(Wanted::name, Wanted::checksum));
  }

  private List<Wanted> changed() {
    return wanted.stream()
        .filter(file -> file.content() != null)
        .sorted(comparing(Wanted::name))
        .toList();
  }

  /** A line for each file that is stale, missing or left over. */
  public List<String> differences() {
    return Stream.concat(
            changed().stream()
                .map(file -> folder.resolve(file.name()))
                .map(path -> path + (Files.exists(path) ? " differs" : " is missing")),
            gone.stream().map(name -> folder.resolve(name) + " is left over"))
        .toList();
  }

  /**
   * Writes the changed files and deletes the left-over files. Returns a line that says what was
   * done.
   */
  public String write() throws IOException {
    List<Wanted> changed = changed();
    for (Path directory :
        changed.stream().map(file -> folder.resolve(file.name()).getParent()).collect(toSet())) {
      Files.createDirectories(directory);
    }
    workers.map(changed, this::write);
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
        ? folder + " is up to date (" + Display.count(wanted.size(), "file") + ")."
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
}
