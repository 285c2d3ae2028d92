package dev.lakespec.runtime.internal.engine.spark.migrate;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/** Finds the Delta folders that a relocation or a drop left behind, and that still hold rows. */
public final class AbandonedFolders {
  private static final int FORMAT = 1;

  private final SparkMetastore metastore;
  private final SparkStatements spark;
  private final Folders folders;

  public AbandonedFolders(SparkMetastore metastore) {
    this.metastore = metastore;
    this.spark = metastore.spark();
    this.folders = new Folders(spark);
  }

  /**
   * Adds folders to the list in the file {@code list}. The list is needed because a search below
   * the lake's root would miss a table that had a LOCATION elsewhere.
   */
  void note(String list, List<String> locations) throws IOException {
    if (locations.isEmpty()) {
      return;
    }
    SortedSet<String> all = listed(list);
    if (all.addAll(locations.stream().map(Location::written).toList())) {
      ObjectNode document = Json.object().put("format", FORMAT);
      all.forEach(document.putArray("folders")::add);
      folders.write(spark.qualified(list), Json.write(document));
    }
  }

  private SortedSet<String> listed(String list) throws IOException {
    JsonNode document =
        folders.read(spark.qualified(list)).flatMap(Json::read).orElseGet(Json::object);
    if (document.path("format").asInt() > FORMAT) {
      throw LakeFailure.tooNew(spark.shown(list));
    }
    return document
        .path("folders")
        .valueStream()
        .map(JsonNode::asText)
        .collect(toCollection(TreeSet::new));
  }

  /** Returns the paths of the abandoned folders, in the form that messages show. */
  public List<String> find(Erasure.InUse inUse, LakeAddress address) throws IOException {
    Set<Path> seen =
        new HashSet<>(
            List.of(
                spark.qualified(address.stateFolder()), spark.qualified(address.recordsFolder())));
    for (ObjectName table : inUse.tables()) {
      seen.add(spark.qualified(metastore.pathOf(table)));
    }
    for (String folder : inUse.fileSetFolders()) {
      seen.add(spark.qualified(folder));
    }
    Deque<Path> open =
        new ArrayDeque<>(List.of(spark.qualified(address.recordsFolder()).getParent()));
    for (String location : listed(address.folderList())) {
      open.add(spark.qualified(Location.of(location)));
    }
    for (ObjectName schema : inUse.schemas()) {
      open.add(spark.qualified(metastore.managedPathOf(schema.child("any"))).getParent());
    }
    List<String> found = new ArrayList<>();
    while (!open.isEmpty()) {
      Path folder = open.pop();
      if (!seen.add(folder)) {
        continue;
      }
      if (folders.exists(new Path(folder, "_delta_log"))
          || folders.exists(Relocation.marker(folder))) {
        if (belongsTo(address.lake(), folder)) {
          found.add(spark.shown(folder.toString()));
        }
      } else {
        open.addAll(folders.foldersIn(folder));
      }
    }
    return found.stream().sorted().toList();
  }

  /**
   * Whether a folder belongs to the lake. A folder whose log cannot be read counts too, because it
   * may be an interrupted copy.
   */
  private boolean belongsTo(String lake, Path folder) {
    try {
      String owner =
          metastore
              .logs()
              .read(ObjectName.parse("any.any"), folder.toString(), null)
              .mark(Marks.LAKE);
      return lake.equals(owner) || Marks.UNNAMED.equals(owner);
    } catch (LakeFailure unreadable) {
      return true;
    }
  }
}
