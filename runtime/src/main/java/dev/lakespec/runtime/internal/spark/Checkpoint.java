package dev.lakespec.runtime.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.flow.FileSource;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/**
 * A stream's memory of what it has loaded. Beside Spark's files lies a note of the tables and
 * folders that this memory is about: with other ones, rows would be doubled or left out in silence.
 */
final class Checkpoint {
  private static final int FORMAT = 1;

  private final SparkStatements spark;
  private final Flow flow;
  private final String location;
  private final Path folder;
  private final FileSystem storage;

  Checkpoint(SparkStatements spark, Flow flow, String location) throws IOException {
    this.spark = spark;
    this.flow = flow;
    this.location = location;
    this.folder = spark.qualified(location);
    this.storage = spark.storageOf(folder);
  }

  /** The folder for Spark, once it is sure that going on from it loads each row once. */
  String open() throws Exception {
    ObjectNode current = describe();
    JsonNode stored = readNote();
    if (stored.path("format").asInt() > FORMAT) {
      throw new LakeFailure(
          "a newer Lakespec wrote the checkpoint at " + spark.shown(location),
          "use that version or a later one");
    }
    String problem = null;
    if (stored.isEmpty()
        || !storage.exists(new Path(folder, "metadata"))
        || storage.globStatus(new Path(escaped(), "offsets/[0-9]*")).length == 0) {
      problem = "its checkpoint at " + spark.shown(location) + " is missing";
    } else if (!stored.path("table").equals(current.path("table"))) {
      problem =
          "its checkpoint at "
              + spark.shown(location)
              + " belongs to an earlier table of that name";
    } else if (!stored.path("folders").equals(current.path("folders"))) {
      problem =
          "it was loaded from "
              + stored.path("folders")
              + ", and would go on from "
              + current.path("folders");
    }
    if (problem != null) {
      if (hasRows()) {
        throw new LakeFailure(
            "it has rows, but " + problem + ", so a load could add them twice",
            "restore that; or, to load everything again, delete the rows of "
                + String.join(" and ", tables().stream().map(ObjectName::toString).toList())
                + " with `lakespec sql`");
      }
      storage.delete(folder, true);
      try (OutputStream note = storage.create(notePath())) {
        note.write(Json.write(current).getBytes(UTF_8));
      }
    }
    return folder.toString();
  }

  private String escaped() {
    return FileFrames.asPattern(folder);
  }

  private Path notePath() {
    return new Path(folder, "lakespec.json");
  }

  private JsonNode readNote() throws IOException {
    if (!storage.exists(notePath())) {
      return Json.object();
    }
    try (InputStream note = storage.open(notePath())) {
      return Json.read(new String(note.readAllBytes(), UTF_8)).orElseGet(Json::object);
    }
  }

  private ObjectNode describe() throws Exception {
    List<String> name = flow.table().parts();
    CatalogTable table =
        spark
            .session()
            .sharedState()
            .externalCatalog()
            .getTable(name.get(name.size() - 2), flow.table().last());
    ObjectNode note =
        Json.object()
            .put("format", FORMAT)
            .put("table", new DeltaLogs(spark.session()).idOf(CatalogReader.pathOf(table)));
    ArrayNode folders = note.putArray("folders");
    for (FileSource files : requireNonNull(flow.load()).files()) {
      if (files.stream()) {
        folders.add(spark.qualified(files.path()).toString());
      }
    }
    return note;
  }

  private List<ObjectName> tables() {
    return Stream.concat(Stream.of(flow.table()), Stream.ofNullable(flow.errorTable())).toList();
  }

  private boolean hasRows() {
    return tables().stream().anyMatch(table -> !spark.session().table(table.sql()).isEmpty());
  }
}
