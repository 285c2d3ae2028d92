package dev.lakespec.runtime.internal.engine.spark.filesets;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.files.FileShape;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.OriginalTimes;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/**
 * Carries out {@code COPY FROM}. A file is new unless a file with the same path and content was
 * copied before. So a file that is delivered again with new content is copied, and a file whose
 * modification time alone changed is not.
 */
public final class FileCopier {
  private static final int FORMAT = 1;

  private final SparkStatements spark;
  private final FileCopy copy;
  private final Notices notices;
  private final Folders folders;
  private final Path target;
  private final Path listFile;

  /** The entries of the list of copied files, by each file's path in the source. */
  private final Map<String, List<ObjectNode>> copied = new TreeMap<>();

  public FileCopier(SparkStatements spark, FileCopy copy, Notices notices) throws IOException {
    this.spark = spark;
    this.copy = copy;
    this.notices = notices;
    this.folders = new Folders(spark);
    this.target = spark.qualified(copy.to());
    this.listFile = spark.qualified(copy.list());
  }

  public int run() throws IOException {
    readList();
    int count = 0;
    boolean changed = false;
    try {
      for (Map.Entry<String, FileStatus> file : arrivals()) {
        // An empty file may be one that its writer has only just created.
        if (file.getValue().getLen() > 0
            && entriesOf(file.getKey()).stream()
                .noneMatch(entry -> isUnchanged(entry, file.getValue()))) {
          changed = true;
          count += copyIfNew(file.getKey(), file.getValue()) ? 1 : 0;
        }
      }
    } finally {
      if (changed) {
        writeList();
      }
    }
    return count;
  }

  private List<Map.Entry<String, FileStatus>> arrivals() throws IOException {
    Path source = spark.qualified(copy.from());
    GlobFilter glob = new GlobFilter(requireNonNullElse(copy.glob(), "*"));
    List<Map.Entry<String, FileStatus>> files =
        visibleIn(source).entrySet().stream()
            .filter(
                file ->
                    glob.accept(file.getValue().getPath())
                        && (copy.recursive() || !file.getKey().contains("/")))
            .sorted(comparingLong(file -> file.getValue().getModificationTime()))
            .toList();
    if (files.isEmpty()) {
      notices.note(
          FileFrames.noFiles(copy.source(), spark.shown(copy.from()), folders.exists(source)));
    }
    return files;
  }

  /** The files that are not hidden. A file that is itself a copy has the time of its original. */
  private Map<String, FileStatus> visibleIn(Path folder) throws IOException {
    Map<String, FileStatus> files = folders.filesIn(folder);
    Set<Path> all = files.values().stream().map(FileStatus::getPath).collect(toSet());
    files.keySet().removeIf(path -> Stream.of(path.split("/", -1)).anyMatch(FileShape::isHidden));
    for (Map.Entry<String, FileStatus> entry : files.entrySet()) {
      Path file = entry.getValue().getPath();
      if (all.contains(OriginalTimes.noteOf(file))) {
        OriginalTimes.of(file, spark.storageOf(file))
            .ifPresent(
                time ->
                    entry.setValue(
                        new FileStatus(
                            entry.getValue().getLen(), false, 1, 0, time.toEpochMilli(), file)));
      }
    }
    return files;
  }

  private boolean copyIfNew(String path, FileStatus file) throws IOException {
    String digest = digestOf(file.getPath());
    for (ObjectNode entry : entriesOf(path)) {
      if (entry.path("sha256").asText().equals(digest)) {
        entry.put("seen", modified(file).toString());
        return false;
      }
    }
    String name =
        FolderPattern.DAY_OF_COPY
            + LocalDate.ofInstant(modified(file), ZoneOffset.UTC)
            + "/"
            + path;
    if (folders.exists(inTarget(name))
        ? !digestOf(inTarget(name)).equals(digest)
        : isListed(path, name)) {
      // A second delivery on the same day goes into a subfolder. It keeps its file name, which a
      // filter or a query may rely on.
      name = name.replaceFirst("/(?=[^/]*$)", redeliveryFolder(digest) + "/");
    }
    // The copy exists already if an earlier run stopped before it could write the list.
    if (folders.exists(inTarget(name))) {
      folders.deleteDraftOf(inTarget(name));
    } else {
      folders.copyWithTime(file, inTarget(name));
      if (!digestOf(inTarget(name)).equals(digest)) {
        folders.delete(inTarget(name));
        throw new LakeFailure(
            spark.shown(file.getPath().toString()) + " changed while it was copied",
            "run again once it is whole; a file whose name starts with `_` or `.` is left alone until it is renamed");
      }
    }
    remember(path, name, file, digest);
    return true;
  }

  /**
   * Whether an earlier copy had this name. The name is not reused even if that copy was deleted,
   * because a stream identifies files by path and would skip the new copy.
   */
  private boolean isListed(String path, String name) {
    return entriesOf(path).stream().anyMatch(entry -> entry.path("copy").asText().equals(name));
  }

  private static String redeliveryFolder(String digest) {
    return "/again-" + digest.substring(0, 12);
  }

  private void remember(String path, String name, FileStatus file, String digest) {
    entriesOf(path)
        .add(
            Json.object()
                .put("path", path)
                .put("copy", name)
                .put("bytes", file.getLen())
                .put("modified", modified(file).toString())
                .put("seen", modified(file).toString())
                .put("sha256", digest));
  }

  private static boolean isUnchanged(JsonNode entry, FileStatus file) {
    return entry.path("bytes").asLong() == file.getLen()
        && entry.path("seen").asText().equals(modified(file).toString());
  }

  private void readList() throws IOException {
    JsonNode list = folders.read(listFile).flatMap(Json::read).orElseGet(Json::object);
    if (list.path("format").asInt() > FORMAT) {
      throw LakeFailure.tooNew(spark.shown(copy.list()));
    }
    boolean moved =
        list.has("folder") && !list.path("folder").asText().equals(Location.written(copy.to()));
    if (list.path("files").isArray() && !moved) {
      list.path("files")
          .forEach(entry -> entriesOf(entry.path("path").asText()).add((ObjectNode) entry));
      return;
    }
    for (Map.Entry<String, FileStatus> file : visibleIn(target).entrySet()) {
      String name = file.getKey();
      if (name.startsWith(FolderPattern.DAY_OF_COPY)) {
        String digest = digestOf(file.getValue().getPath());
        remember(
            name.substring(name.indexOf('/') + 1).replace(redeliveryFolder(digest), ""),
            name,
            file.getValue(),
            digest);
      }
    }
    if (moved) {
      notices.note(
          "it has moved from "
              + list.path("folder").asText()
              + ", so the files that its source still has are copied again");
    } else if (!copied.isEmpty()) {
      notices.note(
          "the list of copied files at "
              + spark.shown(copy.list())
              + " was missing or damaged, and is made again from the copies");
    }
    writeList();
  }

  private void writeList() throws IOException {
    ObjectNode list =
        Json.object().put("format", FORMAT).put("folder", Location.written(copy.to()));
    copied.values().forEach(list.putArray("files")::addAll);
    folders.write(listFile, Json.write(list));
  }

  private List<ObjectNode> entriesOf(String path) {
    return copied.computeIfAbsent(path, any -> new ArrayList<>());
  }

  private Path inTarget(String name) {
    return new Path(target + "/" + name);
  }

  private String digestOf(Path file) throws IOException {
    try (InputStream content = folders.open(file)) {
      return DigestUtils.sha256Hex(content);
    }
  }

  private static Instant modified(FileStatus file) {
    return Instant.ofEpochMilli(file.getModificationTime());
  }
}
