package dev.lakespec.runtime.internal.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.layout.CatalogLayout;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Layer;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.runtime.internal.engine.LakeFailure;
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

/** The Delta folders that a relocation or a drop left behind, with all their rows. */
final class AbandonedFolders {
  private static final int FORMAT = 1;

  private final SparkMetastore metastore;
  private final SparkStatements spark;
  private final Folders folders;

  AbandonedFolders(SparkMetastore metastore) {
    this.metastore = metastore;
    this.spark = metastore.spark();
    this.folders = new Folders(spark);
  }

  /** A search below the root would not find one that had a LOCATION of its own, hence the list. */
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

  /** As messages show them. */
  List<String> find(Placement placement) throws IOException {
    Set<Path> seen = new HashSet<>(Set.of(spark.qualified(placement.stateFolder())));
    for (Entity entity : placement.model().entities().values()) {
      for (EntityName table : entity.tables()) {
        seen.add(spark.qualified(metastore.pathOf(placement.nameOf(table))));
      }
      if (entity.kind() == Entity.Kind.FILES) {
        seen.add(spark.qualified(requireNonNull(placement.locationOf(entity.name()))));
      }
    }
    Deque<Path> open =
        new ArrayDeque<>(List.of(spark.qualified(placement.stateFolder()).getParent()));
    for (String location : listed(placement.folderList())) {
      open.add(spark.qualified(Location.of(location)));
    }
    for (Layer layer : new CatalogLayout(placement).layers()) {
      open.add(
          spark
              .qualified(metastore.managedPathOf(placement.schemaOf(layer.name()).child("any")))
              .getParent());
    }
    List<String> found = new ArrayList<>();
    while (!open.isEmpty()) {
      Path folder = open.pop();
      if (!seen.add(folder)) {
        continue;
      }
      if (folders.exists(new Path(folder, "_delta_log"))
          || folders.exists(Relocation.marker(folder))) {
        if (isOf(placement.lake(), folder)) {
          found.add(spark.shown(folder.toString()));
        }
      } else {
        open.addAll(folders.foldersIn(folder));
      }
    }
    return found.stream().sorted().toList();
  }

  /** One whose log cannot be read may be a copy that was cut short. */
  private boolean isOf(String lake, Path folder) {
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
