package dev.lakespec.runtime.internal.spark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * How far a stream has read in its Delta sources, from Spark's checkpoint. Delta refuses to stream
 * across a change of shape even where no row is left unread, so such a stream is moved past it.
 */
final class StreamOffsets {
  private final SparkStatements spark;
  private final Folders folders;
  private final Path checkpoint;

  /** The last batch that was finished, or -1. */
  private final long finished;

  StreamOffsets(SparkStatements spark, Path checkpoint) throws IOException {
    this.spark = spark;
    this.folders = new Folders(spark);
    this.checkpoint = checkpoint;
    this.finished =
        folders.filesIn(new Path(checkpoint, "commits")).keySet().stream()
            .filter(name -> name.matches("\\d+"))
            .mapToLong(Long::parseLong)
            .max()
            .orElse(-1);
  }

  /** Whether no batch was ever begun. */
  boolean isBlank() throws IOException {
    return folders.filesIn(new Path(checkpoint, "offsets")).keySet().stream()
        .noneMatch(name -> name.matches("\\d+"));
  }

  /** The batch that was begun and not finished, or -1. */
  long unfinished() throws IOException {
    return folders.exists(offsets(finished + 1)) ? finished + 1 : -1;
  }

  /** Has the stream choose the rows and files of that batch anew. */
  void forgetUnfinished() throws IOException {
    folders.delete(offsets(finished + 1));
    // Two lines of Spark's own come before the one line of each source.
    List<String> sources = lines(finished).stream().skip(2).toList();
    Pattern entry = Pattern.compile("(\\d+)/(\\d+)(\\.compact)?");
    Map<Long, List<Path>> newestFirst = new TreeMap<>(Comparator.reverseOrder());
    folders
        .filesIn(new Path(checkpoint, "sources"))
        .forEach(
            (name, file) -> {
              Matcher listed = entry.matcher(name);
              if (listed.matches()) {
                int source = Integer.parseInt(listed.group(1));
                long number = Long.parseLong(listed.group(2));
                long read =
                    source < sources.size()
                        ? Json.read(sources.get(source))
                            .map(offset -> offset.path("logOffset").asLong(Long.MAX_VALUE))
                            .orElse(-1L)
                        : -1;
                if (number > read) {
                  newestFirst.computeIfAbsent(number, any -> new ArrayList<>()).add(file.getPath());
                }
              }
            });
    for (Path file : newestFirst.values().stream().flatMap(List::stream).toList()) {
      folders.delete(file);
    }
  }

  /** The commits of a source that the stream has not finished. */
  List<DeltaInternals.Commit> unread(ObjectName source) throws IOException {
    String id = spark.logs().idOf(spark.pathOf(source));
    for (String line : lines(finished)) {
      ObjectNode offset = offsetIn(line, id).orElse(null);
      if (offset != null) {
        long version = offset.path("reservoirVersion").asLong();
        List<DeltaInternals.Commit> commits =
            new ArrayList<>(spark.delta(source).commitsFrom(version));
        boolean partlyRead =
            offset.path("isStartingVersion").asBoolean() || offset.path("index").asLong() >= 0;
        // The log may have been cleaned since, and who knows what the missing commits held.
        if (partlyRead || (!commits.isEmpty() && commits.get(0).version() > version)) {
          commits.add(0, new DeltaInternals.Commit(version, true, true, null));
        }
        return commits;
      }
    }
    return List.of();
  }

  /** Returns false if rows that were never read lie before a rewrite, in a shape that is gone. */
  boolean passChangesOfShape(ObjectName source) throws IOException {
    List<DeltaInternals.Commit> unread = unread(source);
    List<DeltaInternals.Commit> rowless =
        unread.stream().takeWhile(commit -> !commit.changesRows()).toList();
    if (unread.stream()
        .skip(rowless.size())
        .anyMatch(
            commit ->
                commit.properties() != null && commit.movesFiles() && !commit.changesRows())) {
      return false;
    }
    if (rowless.stream().anyMatch(commit -> commit.properties() != null) && unfinished() < 0) {
      // On a restart Spark asks for the last batch again, so that too must lie after the change.
      String id = spark.logs().idOf(spark.pathOf(source));
      long last = Lists.last(rowless).version();
      moveTo(finished - 1, id, last);
      moveTo(finished, id, last + 1);
    }
    return true;
  }

  private void moveTo(long batch, String id, long version) throws IOException {
    List<String> lines = lines(batch);
    if (!lines.isEmpty()) {
      folders.write(
          offsets(batch),
          lines.stream()
              .map(
                  line ->
                      offsetIn(line, id)
                          .map(
                              offset ->
                                  Json.line(
                                      offset
                                          .put("reservoirVersion", version)
                                          .put("index", -1)
                                          .put("isStartingVersion", false)))
                          .orElse(line))
              .collect(joining("\n")));
    }
  }

  private static Optional<ObjectNode> offsetIn(String line, String tableId) {
    return Json.read(line)
        .filter(offset -> offset.path("reservoirId").asText().equals(tableId))
        .map(ObjectNode.class::cast);
  }

  private Path offsets(long batch) {
    return new Path(checkpoint, "offsets/" + batch);
  }

  private List<String> lines(long batch) throws IOException {
    return folders.read(offsets(batch)).map(text -> text.lines().toList()).orElse(List.of());
  }
}
