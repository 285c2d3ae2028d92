package dev.lakespec.runtime.internal.engine.spark.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The files of a table's checkpoints, in their own folders or in a store of saved ones.
 *
 * @param files where each lies. Its key is what follows the path of the table's own checkpoint,
 *     such as {@code /offsets/3} or {@code .flows/a/offsets/3}
 */
public record CheckpointFiles(Folders folders, SortedMap<String, Path> files) {
  /** The name of the file that says which tables and folders a checkpoint belongs to. */
  public static final String NOTE = "lakespec.json";

  /**
   * A note with this key is a clone's, and its stream has yet to go on in the clone's own folders
   * of files.
   */
  public static final String CLONED = "cloned";

  private static final Pattern OFFSETS = Pattern.compile("(.*)/offsets/(\\d+)");

  /** What lies in a table's checkpoints now, with the keys of {@link #files}. */
  public static SortedMap<String, FileStatus> list(Folders folders, Path checkpoint)
      throws IOException {
    SortedMap<String, FileStatus> found = new TreeMap<>();
    for (String suffix : List.of("", Inflow.FOLDER_SUFFIX)) {
      folders
          .filesIn(checkpoint.suffix(suffix), name -> name.startsWith("."))
          .forEach((name, file) -> found.put(suffix + "/" + name, file));
    }
    return found;
  }

  public static CheckpointFiles at(Folders folders, Path checkpoint) throws IOException {
    SortedMap<String, Path> files = new TreeMap<>();
    list(folders, checkpoint).forEach((name, file) -> files.put(name, file.getPath()));
    return new CheckpointFiles(folders, files);
  }

  /**
   * Deletes a table's checkpoints. Their notes go first, since what is left of a checkpoint is not
   * trusted without one.
   */
  public static void delete(Folders folders, Path checkpoint) throws IOException {
    CheckpointFiles all = at(folders, checkpoint);
    for (String query : all.queries()) {
      folders.delete(requireNonNull(all.files.get(query + "/" + NOTE)));
    }
    folders.delete(checkpoint.suffix(Inflow.FOLDER_SUFFIX));
    folders.delete(checkpoint);
  }

  /** The start of the keys of each query's checkpoint. */
  private List<String> queries() {
    return files.keySet().stream()
        .filter(name -> name.endsWith("/" + NOTE))
        .map(name -> name.substring(0, name.lastIndexOf('/')))
        .toList();
  }

  /** Whether the query of this name has a checkpoint. */
  public boolean has(String query) {
    return queries().contains(Inflow.checkpointOf("", query));
  }

  public JsonNode noteOf(String query) throws IOException {
    return json(Inflow.checkpointOf("", query) + "/" + NOTE);
  }

  /** The lines of the offsets after a query's last batch; empty if it has had none. */
  public List<String> positionOf(String query) throws IOException {
    String start = Inflow.checkpointOf("", query);
    return text(start + "/offsets/" + finished(start)).lines().toList();
  }

  private String text(String name) throws IOException {
    Path file = files.get(name);
    return file == null
        ? ""
        : folders.read(file).orElseThrow(() -> new FileNotFoundException(file.toString()));
  }

  private JsonNode json(String name) throws IOException {
    return Json.read(text(name)).orElseGet(Json::object);
  }

  /** The ids under which the queries write their batches. */
  public Set<String> streamIds() throws IOException {
    Set<String> ids = new TreeSet<>();
    for (String query : queries()) {
      ids.add(json(query + "/metadata").path("id").asText());
    }
    ids.remove("");
    return ids;
  }

  private long finished(String query) {
    String commits = query + "/commits/";
    return files.keySet().stream()
        .filter(name -> name.startsWith(commits))
        .map(name -> name.substring(commits.length()))
        .filter(number -> number.matches("\\d+"))
        .mapToLong(Long::parseLong)
        .max()
        .orElse(-1);
  }

  /** The batch that each query has begun and not finished, by the id of its stream. */
  public Map<String, Long> unfinished() throws IOException {
    Map<String, Long> batches = new TreeMap<>();
    for (String query : queries()) {
      if (files.containsKey(query + "/offsets/" + (finished(query) + 1))) {
        batches.put(json(query + "/metadata").path("id").asText(), finished(query) + 1);
      }
    }
    return batches;
  }

  /**
   * Where the queries stand in their Delta sources: after their last batch, and after any that is
   * unfinished.
   */
  public List<DeltaOffset> offsets() throws IOException {
    List<DeltaOffset> offsets = new ArrayList<>();
    for (String query : queries()) {
      for (long batch : List.of(finished(query), finished(query) + 1)) {
        text(query + "/offsets/" + batch)
            .lines()
            .forEach(line -> DeltaOffset.in(line).ifPresent(offsets::add));
      }
    }
    return offsets;
  }

  /**
   * The locations of the files that the queries have loaded.
   *
   * @param sources the folders that they read, as a spec writes them. A relative one moves with the
   *     project
   */
  public Set<String> loadedFiles(List<String> sources) throws IOException {
    Set<String> loaded = new HashSet<>();
    for (String query : queries()) {
      List<String> read =
          json(query + "/" + NOTE).path("folders").valueStream().map(JsonNode::asText).toList();
      Map<String, Path> pages = new HashMap<>();
      files
          .subMap(query + "/sources/", query + "/sources0")
          .forEach((name, file) -> pages.put(name.substring((query + "/sources/").length()), file));
      new SeenFiles(folders, pages)
          .times()
          .keySet()
          .forEach(file -> loaded.add(locationOf(file.toString(), read, sources)));
      if (text(query + "/offsets/" + finished(query)).startsWith("{")) {
        json(query + "/offsets/" + finished(query))
            .path("files")
            .fieldNames()
            .forEachRemaining(name -> loaded.add(Location.of(name)));
      }
    }
    return loaded;
  }

  private static String locationOf(String file, List<String> read, List<String> sources) {
    return read.stream()
        .filter(folder -> file.startsWith(folder + "/"))
        .flatMap(
            folder ->
                sources.stream()
                    .filter(source -> !Location.isAbsolute(source) && folder.endsWith("/" + source))
                    .map(source -> Location.of(source + file.substring(folder.length()))))
        .findFirst()
        .orElse(file);
  }

  /**
   * Writes these files as a table's checkpoints. The notes come last, so that half of a copy is not
   * trusted.
   *
   * @param moved gives a stream its new offsets; empty where one stays as it is
   * @param edited changes a note, a list or the record of snapshots. It is given the file's own
   *     name
   */
  public void copyTo(
      Path checkpoint,
      Function<DeltaOffset, Optional<DeltaOffset.Move>> moved,
      BiConsumer<String, ObjectNode> edited)
      throws IOException {
    List<String> notes = queries().stream().map(query -> query + "/" + NOTE).toList();
    for (String name :
        Lists.concat(
            files.keySet().stream().filter(name -> !notes.contains(name)).toList(), notes)) {
      Path copy = new Path(checkpoint + name);
      Matcher offsets = OFFSETS.matcher(name);
      if ((name.endsWith(".json") && !name.contains("/held/") && !name.contains("/state/"))
          || (offsets.matches() && text(name).startsWith("{"))) {
        ObjectNode document = (ObjectNode) json(name);
        edited.accept(copy.getName(), document);
        folders.write(copy, offsets.matches() ? Json.line(document) : Json.write(document));
      } else if (offsets.matches()) {
        folders.write(
            copy, movedOffsets(offsets.group(1), Long.parseLong(offsets.group(2)), moved));
      } else {
        folders.copyFile(requireNonNull(files.get(name)), copy);
      }
    }
  }

  /**
   * On a restart Spark asks for the last finished batch again, so the batch before that one is
   * moved too.
   */
  private String movedOffsets(
      String query, long batch, Function<DeltaOffset, Optional<DeltaOffset.Move>> moved)
      throws IOException {
    List<String> lines = new ArrayList<>(text(query + "/offsets/" + batch).lines().toList());
    long finished = finished(query);
    List<String> deciding =
        batch < finished - 1
            ? List.of()
            : text(query + "/offsets/" + Math.max(batch, finished)).lines().toList();
    for (int at = 0; at < Math.min(lines.size(), deciding.size()); at++) {
      Optional<DeltaOffset.Move> move = DeltaOffset.in(deciding.get(at)).flatMap(moved);
      if (move.isPresent()) {
        lines.set(at, (batch < finished ? move.get().before() : move.get().to()).line());
      }
    }
    return String.join("\n", lines);
  }

  /** Whether a stream has yet to go on in the clone's own folders of files. */
  public boolean isNewClone() throws IOException {
    for (String query : queries()) {
      if (json(query + "/" + NOTE).has(CLONED)) {
        return true;
      }
    }
    return false;
  }
}
