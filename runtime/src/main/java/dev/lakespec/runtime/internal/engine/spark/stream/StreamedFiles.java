package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileListing;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Compares the files that a stream has loaded with the files currently in its folders. Spark
 * records only a file's modification time, so this class keeps the sizes in the checkpoint too.
 */
final class StreamedFiles {
  private static final int FORMAT = 1;
  private static final int MAX_FILES_IN_MESSAGE = 5;

  private final SparkStatements spark;
  private final Folders folders;
  private final Path checkpoint;
  private final Path sizesFile;
  private final Path passedOverFile;
  private final List<FileListing> listings = new ArrayList<>();

  /** Lists the folders of the file sets that a load streams. */
  StreamedFiles(SparkStatements spark, LoadScript load, Path checkpoint) throws IOException {
    this.spark = spark;
    this.folders = new Folders(spark);
    this.checkpoint = checkpoint;
    this.passedOverFile = new Path(checkpoint, "existing.json");
    this.sizesFile = new Path(checkpoint, "sizes.json");
    for (FileSource set : load.files()) {
      if (set.stream() && set.topics() == null) {
        listings.add(FileListing.of(set, spark));
      }
    }
  }

  /**
   * The files that the stream has not read yet.
   *
   * @param hidden the empty files, which are not loaded until they have content, and those that
   *     {@code includeExistingFiles} leaves out
   * @param any whether the stream has to run: a new file has content, or a folder has no files at
   *     all, which the load reports in a note
   */
  record Arrivals(List<Path> hidden, boolean any) {}

  /**
   * Notes the files that a new stream never loads, because its read says {@code
   * includeExistingFiles = false}.
   */
  void passOverExisting() throws IOException {
    List<String> existing =
        listings.stream()
            .filter(
                listing -> "false".equals(listing.set().options().get(FileSource.INCLUDE_EXISTING)))
            .flatMap(listing -> listing.files().keySet().stream().map(listing::nameOf))
            .toList();
    if (!existing.isEmpty()) {
      folders.write(
          passedOverFile,
          Json.write(Json.object().put("format", FORMAT).set("files", Json.tree(existing))));
    }
  }

  List<String> folders() {
    return listings.stream().map(listing -> listing.folder().toString()).toList();
  }

  /**
   * Updates the checkpoint's lists of files after the project was moved or copied, or the table was
   * cloned. {@code earlier} are the folders that the stream last read. Returns false if the folders
   * changed for another reason, in which case the lists do not describe the current files.
   */
  boolean followFrom(List<String> earlier, boolean isCloned) throws IOException {
    if (earlier.size() != listings.size()) {
      return false;
    }
    JsonNode sizes = sizes();
    for (int at = 0; at < earlier.size(); at++) {
      FileListing listing = listings.get(at);
      if (earlier.get(at).equals(listing.folder().toString())) {
        continue;
      }
      if (!isCloned && !listing.set().path().startsWith(Quote.PROJECT_FOLDER)) {
        return false;
      }
      // Copying a project may give every file a new modification time. Accept the new time of each
      // file whose size is unchanged.
      Map<Path, Long> times = new HashMap<>();
      listing
          .files()
          .forEach(
              (path, file) -> {
                if (sizes.path(listing.nameOf(path)).asLong(file.getLen()) == file.getLen()) {
                  times.put(file.getPath(), file.getModificationTime());
                }
              });
      SeenFiles.in(folders, checkpoint).move(new Path(earlier.get(at)), listing.folder(), times);
    }
    return true;
  }

  /** Warns of loaded files that have changed, and records the sizes of those that are new. */
  Arrivals review(EntityName entity, Notices notices) throws IOException {
    Map<Path, Long> loaded = SeenFiles.in(folders, checkpoint).times();
    JsonNode known = sizes();
    ObjectNode sizes = Json.object();
    List<Path> changed = new ArrayList<>();
    List<Path> empty = new ArrayList<>();
    List<Path> hidden = new ArrayList<>();
    Set<String> passedOver =
        stored(passedOverFile).path("files").valueStream().map(JsonNode::asText).collect(toSet());
    boolean any = false;
    for (FileListing listing : listings) {
      any |= listing.files().isEmpty();
      for (Map.Entry<String, FileStatus> entry : listing.files().entrySet()) {
        FileStatus file = entry.getValue();
        String name = listing.nameOf(entry.getKey());
        if (passedOver.contains(name)) {
          hidden.add(file.getPath());
          continue;
        }
        Long time = loaded.get(file.getPath());
        long size = time == null ? file.getLen() : known.path(name).asLong(file.getLen());
        sizes.put(name, size);
        if (time != null && (time != file.getModificationTime() || size != file.getLen())) {
          changed.add(file.getPath());
        } else if (time == null && size == 0) {
          empty.add(file.getPath());
        } else {
          any |= time == null;
        }
      }
    }
    if (!Json.line(sizes).equals(Json.line(known))) {
      folders.write(sizesFile, Json.write(Json.object().put("format", FORMAT).set("sizes", sizes)));
    }
    if (!empty.isEmpty()) {
      notices.note(
          "passed over "
              + Display.count(empty.size(), "empty file")
              + ", to be loaded once there is content: "
              + named(empty));
    }
    if (!changed.isEmpty()) {
      notices.warnOfChangedFiles(
          changed.stream().map(file -> spark.shown(file.toString())).toList(),
          changeWarning(entity, changed));
    }
    return new Arrivals(Lists.concat(hidden, empty), any);
  }

  private LakeFailure changeWarning(EntityName entity, List<Path> changed) {
    return new LakeFailure(
        named(changed)
            + (changed.size() == 1
                ? " has changed since it was loaded"
                : " have changed since they were loaded")
            + ", and a stream loads each file only once",
        "deliver the missing rows under a new name, and move what has changed out of the folder; or load everything again with "
            + LakeFailure.refreshCommand(entity));
  }

  private String named(List<Path> files) {
    return files.stream()
            .limit(MAX_FILES_IN_MESSAGE)
            .map(file -> spark.shown(file.toString()))
            .collect(joining(", "))
        + (files.size() > MAX_FILES_IN_MESSAGE
            ? " and " + Display.count(files.size() - MAX_FILES_IN_MESSAGE, "other file")
            : "");
  }

  private JsonNode sizes() throws IOException {
    JsonNode stored = stored(sizesFile);
    return stored.has("sizes") ? stored.get("sizes") : Json.object();
  }

  private JsonNode stored(Path file) throws IOException {
    JsonNode stored = folders.read(file).flatMap(Json::read).orElseGet(Json::object);
    if (stored.path("format").asInt() > FORMAT) {
      throw LakeFailure.tooNew(spark.shown(file.toString()));
    }
    return stored;
  }
}
