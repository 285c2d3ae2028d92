package dev.lakespec.compiler.internal.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Companion;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Name;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Describes an environment's objects to other programs. */
final class Manifest {
  static final String FILE = "manifest.json";

  private Manifest() {}

  static boolean isOne(String content) {
    return Json.read(content)
        .filter(document -> document.path("generator").asText().equals("lakespec"))
        .isPresent();
  }

  static String of(Placement placement, JsonNode job) {
    ObjectNode document =
        Json.object()
            .put("format", 1)
            .put("generator", "lakespec")
            .put("lake", placement.model().lake())
            .put("environment", placement.environment().name())
            .put("target", Name.key(placement.environment().target().name()));
    Map<EntityName, ObjectNode> objects = new TreeMap<>();
    for (Entity entity : placement.model().entities().values()) {
      objects.put(entity.name(), object(entity.name(), entity, entity.columns(), placement));
      if (entity.isProtected() && !placement.environment().isOnDatabricks()) {
        objects.put(
            entity.securedView(),
            object(entity.securedView(), entity, entity.columns(), placement));
      }
      for (Companion companion : entity.loading().companions()) {
        EntityName name = companion.of(entity.name());
        if (companion != Companion.EVENTS
            || !Placement.isInPipeline(entity, placement.environment())) {
          objects.put(name, object(name, entity, entity.columnsOf(companion), placement));
        }
      }
    }
    document.putArray("objects").addAll(objects.values());
    document.set("job", job);
    return Json.write(document);
  }

  private static ObjectNode object(
      EntityName name, Entity entity, List<Column> columns, Placement placement) {
    boolean files = entity.kind() == Entity.Kind.FILES;
    ObjectNode node =
        Json.object()
            .put("name", name.toString())
            .put("kind", files ? "files" : entity.tables().contains(name) ? "table" : "view")
            .put("identifier", files ? null : placement.nameOf(name).sql())
            .put("location", placement.locationOf(name))
            .put("tier", entity.layer().tier());
    entity.sources().stream()
        .map(read -> read.relation().toString())
        .distinct()
        .sorted()
        .forEach(node.putArray("reads")::add);
    ArrayNode list = node.putArray("columns");
    Set<String> sensitive = Set.copyOf(placement.model().sensitivity().of(entity.lineage()));
    for (Column column : columns) {
      ObjectNode each =
          list.addObject()
              .put("name", column.name())
              .put("type", column.type().sql())
              .put("nullable", column.nullable());
      if (column.comment() != null) {
        each.put("comment", column.comment());
      }
      if (sensitive.contains(column.key())) {
        each.put("sensitive", true);
      }
      placement
          .model()
          .subjects()
          .namesOn(entity.lineage(), column.key())
          .forEach(subject -> each.withArray("subjects").add(subject));
      // One line each, so that a review sees a changed origin as one changed line.
      entity.lineage().of(column.key()).stream()
          .map(
              origin ->
                  Json.line(
                      Json.object()
                          .put("object", origin.table())
                          .put("column", origin.column())
                          .put("way", origin.way().id())))
          .distinct()
          .forEach(line -> each.withArray("from").addRawValue(new RawValue(line)));
    }
    return node;
  }
}
