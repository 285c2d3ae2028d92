package dev.lakespec.site;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Lineages;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The data with which the site's scripts search, and follow a column's lineage. */
final class SearchIndex {
  private SearchIndex() {}

  /**
   * An array of the objects with their columns. A column's {@code from} lists its source columns,
   * each as three values: the index of the object, the index of the column, and the way in which
   * the value is derived.
   */
  static JsonNode of(Model model, Nodes nodes) {
    Map<Lineages.Id, List<Integer>> positions = new HashMap<>();
    for (int object = 0; object < nodes.all().size(); object++) {
      Lineage lineage = nodes.all().get(object).lineage();
      int column = 0;
      for (String key : lineage.columns().keySet()) {
        positions.put(new Lineages.Id(lineage.name(), key), List.of(object, column++));
      }
    }
    ArrayNode objects = Json.object().arrayNode();
    for (Node node : nodes.all()) {
      ArrayNode columns =
          objects
              .addObject()
              .put("name", node.name())
              .put("layer", node.layer())
              .put("page", node.page())
              .put("comment", requireNonNullElse(node.comment(), ""))
              .putArray("columns");
      node.lineage()
          .columns()
          .forEach(
              (key, column) -> {
                ObjectNode each = columns.addObject().put("name", column.name());
                if (column.comment() != null) {
                  each.put("comment", column.comment());
                }
                for (Origin origin : node.lineage().of(key)) {
                  List<Integer> position = positions.get(model.lineages().idOf(origin));
                  if (position != null) {
                    each.withArray("from")
                        .addArray()
                        .add(position.get(0))
                        .add(position.get(1))
                        .add(origin.way().id());
                  }
                }
              });
    }
    return objects;
  }
}
