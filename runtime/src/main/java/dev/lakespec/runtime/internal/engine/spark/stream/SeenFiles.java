package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** The lists, which Spark keeps in a checkpoint, of the files that a stream has read. */
final class SeenFiles {
  private static final Pattern PAGE = Pattern.compile("(\\d+)/(\\d+)(\\.compact)?");

  private final Folders folders;

  /** The pages of the lists, by their paths below {@code sources}. */
  private final Map<String, Path> files;

  SeenFiles(Folders folders, Map<String, Path> files) {
    this.folders = folders;
    this.files = files;
  }

  /** The lists as they are now in a checkpoint. */
  static SeenFiles in(Folders folders, Path checkpoint) throws IOException {
    Map<String, Path> files = new HashMap<>();
    folders
        .filesIn(new Path(checkpoint, "sources"))
        .forEach((name, file) -> files.put(name, file.getPath()));
    return new SeenFiles(folders, files);
  }

  /** One file of the list of one source. A compact page repeats all the pages before it. */
  private record Page(int source, long number, boolean compact, Path file) {}

  private List<Page> newestFirst() throws IOException {
    List<Page> pages = new ArrayList<>();
    files.forEach(
        (name, file) -> {
          Matcher page = PAGE.matcher(name);
          if (page.matches()) {
            pages.add(
                new Page(
                    Integer.parseInt(page.group(1)),
                    Long.parseLong(page.group(2)),
                    page.group(3) != null,
                    file));
          }
        });
    pages.sort(comparingLong(Page::number).reversed());
    return pages;
  }

  /** Returns the modification time, in milliseconds, that each file had when the stream read it. */
  Map<Path, Long> times() throws IOException {
    Map<Path, Long> times = new HashMap<>();
    Set<Integer> complete = new HashSet<>();
    for (Page page : newestFirst()) {
      if (!complete.contains(page.source())) {
        linesOf(page)
            .flatMap(line -> entryIn(line).stream())
            .forEach(entry -> times.put(new Path(uriOf(entry)), entry.path("timestamp").asLong()));
      }
      if (page.compact()) {
        complete.add(page.source());
      }
    }
    return times;
  }

  /**
   * Forgets the files that were listed after the given offsets. There is one offset for each
   * source.
   */
  void forgetAfter(List<String> offsets) throws IOException {
    for (Page page : newestFirst()) {
      long read =
          page.source() < offsets.size()
              ? Json.read(offsets.get(page.source()))
                  .map(offset -> offset.path("logOffset").asLong(Long.MAX_VALUE))
                  .orElse(-1L)
              : -1;
      if (page.number() > read) {
        folders.delete(page.file());
      }
    }
  }

  /**
   * Changes the listed paths under the folder {@code from} to paths under {@code to}.
   *
   * @param newTimes new modification times for some of the files, by their new paths
   */
  void move(Path from, Path to, Map<Path, Long> newTimes) throws IOException {
    String before = from.toUri().getRawPath() + "/";
    String after = to.toUri().getRawPath() + "/";
    boolean isSameStorage = from.toUri().resolve("/").equals(to.toUri().resolve("/"));
    for (Page page : newestFirst()) {
      List<String> lines = new ArrayList<>();
      for (String line : linesOf(page).toList()) {
        ObjectNode entry =
            entryIn(line).filter(each -> uriOf(each).getRawPath().startsWith(before)).orElse(null);
        if (entry != null) {
          // Spark compares these URIs as text, so keep the spelling of the scheme and authority.
          String uri = entry.path("path").asText();
          int start = uri.length() - uriOf(entry).getRawPath().length();
          entry.put(
              "path",
              (isSameStorage
                      ? uri.substring(0, start)
                      : to.toUri().getScheme()
                          + "://"
                          + requireNonNullElse(to.toUri().getRawAuthority(), ""))
                  + after
                  + uri.substring(start + before.length()));
          entry.put(
              "timestamp",
              newTimes.getOrDefault(new Path(uriOf(entry)), entry.path("timestamp").asLong()));
        }
        lines.add(entry == null ? line : Json.line(entry));
      }
      folders.write(page.file(), String.join("\n", lines));
    }
  }

  private Stream<String> linesOf(Page page) throws IOException {
    return folders.read(page.file()).orElse("").lines();
  }

  private static Optional<ObjectNode> entryIn(String line) {
    return Json.read(line)
        .filter(entry -> entry.path("path").isTextual())
        .map(ObjectNode.class::cast);
  }

  private static URI uriOf(JsonNode entry) {
    return URI.create(entry.path("path").asText());
  }
}
