package dev.lakespec.site;

import static java.util.stream.Collectors.groupingBy;

import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tree of the folders that hold an environment's tables and file sets.
 *
 * @param managed the tables whose storage the catalog or a pipeline manages
 */
record FolderTree(List<Folder> children, List<Stored> managed) {
  /** A table or a file set, and the page of its entity. */
  record Stored(String name, String page) {}

  /**
   * A node of the tree. A chain of folders that each contain only the next is collapsed into one
   * node, whose {@code path} has several parts.
   */
  record Folder(String path, @Nullable Stored stored, List<Folder> children) {}

  private record Place(List<String> path, Stored stored) {}

  static FolderTree of(Deployment deployment, Nodes nodes) {
    List<Place> places = new ArrayList<>();
    List<Stored> managed = new ArrayList<>();
    for (Entity entity : new TreeMap<>(deployment.model().entities()).values()) {
      for (EntityName table : EntityPages.storedObjects(entity, deployment)) {
        Stored stored = new Stored(table.toString(), nodes.exactly(table.toString()).page());
        String location = deployment.locationOf(table);
        if (location == null) {
          managed.add(stored);
        } else {
          places.add(
              new Place(List.of(Location.written(location).split("(?<=[^:/])/", -1)), stored));
        }
      }
    }
    return new FolderTree(folders(places), managed);
  }

  private static List<Folder> folders(List<Place> places) {
    return places.stream()
        .collect(groupingBy(place -> place.path().get(0), TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(entry -> folder(entry.getKey(), entry.getValue()))
        .toList();
  }

  /** No location lies inside another, so a folder that holds an object holds nothing else. */
  private static Folder folder(String name, List<Place> places) {
    if (places.get(0).path().size() == 1) {
      return new Folder(name, places.get(0).stored(), List.of());
    }
    List<Folder> inside =
        folders(
            places.stream()
                .map(place -> new Place(Lists.from(place.path(), 1), place.stored()))
                .toList());
    Folder only = inside.get(0);
    return inside.size() == 1
        ? new Folder(name + "/" + only.path(), only.stored(), only.children())
        : new Folder(name, null, inside);
  }
}
