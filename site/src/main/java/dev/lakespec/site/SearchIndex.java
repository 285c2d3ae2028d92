package dev.lakespec.site;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.types.Column;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The data with which the site's scripts search, and follow a column's lineage. */
final class SearchIndex {
  private final Model model;
  private final Nodes nodes;
  private final Map<String, Integer> positions = new HashMap<>();

  private SearchIndex(Model model, Nodes nodes) {
    this.model = model;
    this.nodes = nodes;
    nodes.withCompanions().forEach(node -> positions.put(node.name(), positions.size()));
  }

  /**
   * An array of the tables, and then of the other pages. Each has its stored {@code columns} and
   * its {@code uses} of other columns. A column's {@code from} and a use name their source by the
   * index of its {@code object}, and then either a {@code column} or a {@code part} that is no
   * column: the metadata of files, rescued data, or the rows.
   */
  static JsonNode of(Model model, Nodes nodes, List<Article> articles) {
    SearchIndex index = new SearchIndex(model, nodes);
    ArrayNode objects = Json.object().arrayNode();
    nodes.withCompanions().forEach(node -> index.add(node, objects.addObject()));
    for (Article article : articles) {
      ObjectNode entry =
          objects
              .addObject()
              .put("name", article.name())
              .put("layer", article.kind().heading)
              .put("kind", article.kind().label)
              .put("page", article.page())
              .put("comment", article.comment());
      entry.putArray("columns");
      index.add(article.uses(), entry);
    }
    return objects;
  }

  private void add(Node node, ObjectNode entry) {
    Entity entity = node.entity();
    entry
        .put("name", node.name())
        .put("layer", node.layer())
        .put("kind", node.kind())
        .put("page", node.page())
        .put("comment", requireNonNullElse(node.comment(), ""))
        .put("box", node.lineage().name());
    ArrayNode columns = entry.putArray("columns");
    for (ColumnRow row : ColumnRow.of(node, model)) {
      ObjectNode column = columns.addObject().put("name", row.path());
      Optional.ofNullable(row.column().comment())
          .ifPresent(comment -> column.put("comment", comment));
      if (row.depth() > 0) {
        column.put("field", row.column().name());
        continue;
      }
      String key = row.column().key();
      originsOf(node, key, new HashSet<>())
          .distinct()
          .forEach(
              origin ->
                  source(origin, origin.way().id())
                      .ifPresent(found -> column.withArray("from").add(found)));
      Stream.ofNullable(entity)
          .flatMap(each -> each.rowsCountedBy(key).stream())
          .forEach(
              table ->
                  column
                      .withArray("from")
                      .addObject()
                      .put("object", positions.get(table))
                      .put("part", "rows")
                      .put("way", "counted"));
    }
    add(entity == null || node.isCompanion() ? List.of() : Use.by(entity), entry);
  }

  /**
   * An origin in the entity's own row that the node does not store is replaced by its own origins.
   */
  private Stream<Origin> originsOf(Node node, String key, Set<String> seen) {
    if (node.isSecuredView()) {
      return Stream.of(Origin.of(node.lineage().name(), key, Origin.Way.COPY));
    }
    return node.lineage().of(key).stream()
        .flatMap(
            origin -> {
              if (!origin.table().equals(node.lineage().name())) {
                return Stream.of(origin);
              }
              return Column.find(node.columns(), origin.column()).isPresent()
                  ? Stream.of(Origin.of(node.name(), origin.column(), origin.way()))
                  : seen.add(origin.column())
                      ? originsOf(node, Name.key(origin.column()), seen)
                          .map(earlier -> earlier.through(origin.way()))
                      : Stream.empty();
            });
  }

  private void add(List<Use> uses, ObjectNode entry) {
    uses.forEach(use -> source(use.origin(), use.how()).ifPresent(entry.withArray("uses")::add));
  }

  private Optional<ObjectNode> source(Origin origin, String way) {
    return Optional.ofNullable(positions.get(origin.table()))
        .map(
            position -> {
              ObjectNode source = Json.object().put("object", position).put("way", way);
              Column.find(nodes.exactly(origin.table()).columns(), origin.column())
                  .ifPresentOrElse(
                      column -> source.put("column", column.name()),
                      () -> source.put("part", origin.column()));
              origin.field().forEach(source.withArray("field")::add);
              origin.into().forEach(source.withArray("into")::add);
              return source.remove(
                  Stream.of("field", "into").filter(list -> source.get(list).isEmpty()).toList());
            });
  }
}
