package dev.lakespec.compiler.internal.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.types.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Describes an environment's objects to other programs. */
final class Manifest {

  private Manifest() {}

  /** The manifest without its {@code job} member, which {@link GeneratedFiles} adds. */
  static ObjectNode of(Placement placement, String target) {
    ObjectNode document =
        Json.object()
            .put("format", GeneratedFile.MANIFEST_FORMAT)
            .put("generator", "lakespec")
            .put("lake", placement.model().lake())
            .put("environment", placement.environment().name())
            .put("target", target);
    Map<EntityName, ObjectNode> objects = new TreeMap<>();
    for (Entity entity : placement.model().entities().values()) {
      placement
          .objectsOf(entity)
          .forEach((name, columns) -> objects.put(name, object(name, entity, columns, placement)));
    }
    document.putArray("objects").addAll(objects.values());
    return document;
  }

  private static ObjectNode object(
      EntityName name, Entity entity, List<Column> columns, Placement placement) {
    boolean files = entity.kind() == EntityKind.FILES;
    boolean isSink = entity.kind() == EntityKind.SINK;
    ObjectNode node =
        Json.object()
            .put("name", name.toString())
            .put(
                "kind",
                isSink
                    ? "sink"
                    : entity.isTopic()
                        ? "topic"
                        : files ? "files" : entity.tables().contains(name) ? "table" : "view")
            .put("identifier", files || isSink ? null : placement.nameOf(name).sql())
            .put("location", placement.locationOf(name))
            .put("tier", entity.layer().tier());
    placement.endpointOf(entity).ifPresent(endpoint -> node.put(isSink ? "to" : "from", endpoint));
    entity.sources().stream()
        .map(read -> read.relation().toString())
        .distinct()
        .sorted()
        .forEach(node.putArray("reads")::add);
    ArrayNode list = node.putArray("columns");
    Set<String> sensitive = Set.copyOf(placement.model().sensitivity().of(entity.lineage()));
    columns.forEach(
        column ->
            list.addRawValue(
                new RawValue(
                    column(
                        column,
                        entity.lineage(),
                        sensitive.contains(column.key()),
                        placement.model()))));
    return node;
  }

  /** A column's JSON on one line, so that a diff shows a changed column as one changed line. */
  private static String column(Column column, Lineage lineage, boolean sensitive, Model model) {
    StringBuilder line =
        new StringBuilder("{\"name\":")
            .append(Json.string(column.name()))
            .append(",\"type\":")
            .append(Json.string(column.type().sql()))
            .append(",\"nullable\":")
            .append(column.nullable());
    if (column.comment() != null) {
      line.append(",\"comment\":").append(Json.string(column.comment()));
    }
    if (sensitive) {
      line.append(",\"sensitive\":true");
    }
    if (!model.subjects().of(lineage, column.key()).isEmpty()) {
      line.append(",\"subjects\":")
          .append(Json.line(Json.tree(model.subjects().namesOn(lineage, column.key()))));
    }
    Set<String> origins = new LinkedHashSet<>();
    for (Origin origin : lineage.of(column.key())) {
      origins.add(
          "{\"object\":"
              + Json.string(origin.table())
              + ",\"column\":"
              + Json.string(origin.column())
              + ",\"way\":\""
              + origin.way().id()
              + "\"}");
    }
    return line.append(origins.isEmpty() ? "}" : ",\"from\":[" + String.join(",", origins) + "]}")
        .toString();
  }
}
