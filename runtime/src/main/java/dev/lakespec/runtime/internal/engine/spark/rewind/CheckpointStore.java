package dev.lakespec.runtime.internal.engine.spark.rewind;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileListing;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.stream.CheckpointFiles;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The saved checkpoints of one table. Each file is stored once, under a digest of its name, size
 * and time. A list under the key of a saved checkpoint says which of them it has.
 */
record CheckpointStore(Folders folders, Path store) {
  /** Returns the key. */
  String save(Path checkpoint) throws IOException {
    SortedMap<String, FileStatus> files = CheckpointFiles.list(folders, checkpoint);
    if (files.isEmpty()) {
      return "";
    }
    ObjectNode list = Json.object();
    files.forEach(
        (name, file) -> list.put(name, Marks.digest(name + " " + FileListing.stateOf(file))));
    String key = Marks.digest(Json.line(list));
    if (!folders.exists(listOf(key))) {
      Set<String> stored = Set.copyOf(folders.namesIn(store));
      for (Map.Entry<String, FileStatus> file : files.entrySet()) {
        String name = list.path(file.getKey()).asText();
        if (!stored.contains(name)) {
          folders.copyAtOnce(file.getValue(), new Path(store, name));
        }
      }
      folders.write(listOf(key), Json.line(list));
    }
    return key;
  }

  private Path listOf(String key) {
    return new Path(store, key + ".json");
  }

  /** Empty if what was saved under the key has been deleted. */
  Optional<CheckpointFiles> read(String key) throws IOException {
    return (key.isEmpty()
            ? Optional.<JsonNode>of(Json.object())
            : folders.read(listOf(key)).flatMap(Json::read))
        .map(
            list -> {
              SortedMap<String, Path> files = new TreeMap<>();
              list.properties()
                  .forEach(
                      file -> files.put(file.getKey(), new Path(store, file.getValue().asText())));
              return new CheckpointFiles(folders, files);
            });
  }

  void keepOnly(Set<String> keys) throws IOException {
    Set<String> needed = new HashSet<>();
    for (String key : keys) {
      needed.add(listOf(key).getName());
      read(key)
          .ifPresent(saved -> saved.files().values().forEach(file -> needed.add(file.getName())));
    }
    // The lists go first, so that none is left without its files.
    for (String name :
        folders.namesIn(store).stream()
            .sorted(comparing(name -> !name.endsWith(".json")))
            .toList()) {
      if (!needed.contains(name)) {
        folders.delete(new Path(store, name));
      }
    }
  }
}
