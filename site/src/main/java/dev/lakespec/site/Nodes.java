package dev.lakespec.site;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entities and EXTERNAL tables of a lake, and the dependencies between them. */
final class Nodes {

  private final Model model;
  private final Map<String, Node> byName = new TreeMap<>();
  private final Map<String, List<Node>> readers = new HashMap<>();
  private final List<String> layers;
  private final List<Node> all;
  private final Map<String, Node> withCompanions = new LinkedHashMap<>();

  Nodes(Deployment deployment) {
    this.model = deployment.model();
    Map<String, Entity> entities =
        model.entities().values().stream()
            .collect(toMap(entity -> entity.name().toString(), entity -> entity));
    for (Lineage lineage : model.lineages().all()) {
      Entity entity = entities.get(lineage.name());
      byName.put(
          lineage.name(),
          node(
              lineage.name(),
              lineage,
              entity == null ? List.copyOf(lineage.columns().values()) : entity.columns(),
              entity));
    }
    byName
        .values()
        .forEach(
            node ->
                inputsOf(node)
                    .forEach(
                        input ->
                            readers
                                .computeIfAbsent(input.name(), any -> new ArrayList<>())
                                .add(node)));
    this.layers = layersInDependencyOrder();
    this.all =
        byName.values().stream()
            .sorted(comparingInt(node -> layers.indexOf(node.layer())))
            .toList();
    for (Node node : all) {
      withCompanions.put(node.name(), node);
      Entity entity = node.entity();
      if (entity != null) {
        deployment
            .objectsOf(entity)
            .forEach(
                (name, columns) ->
                    withCompanions.putIfAbsent(
                        name.toString(), node(name.toString(), node.lineage(), columns, entity)));
      }
    }
  }

  private Node node(String name, Lineage lineage, List<Column> columns, @Nullable Entity entity) {
    return new Node(
        name,
        lineage,
        columns,
        entity,
        !Collections.disjoint(model.sensitivity().of(lineage), Column.index(columns).keySet()));
  }

  /** All nodes, each entity followed by the objects beside it. */
  List<Node> withCompanions() {
    return List.copyOf(withCompanions.values());
  }

  /** The node of exactly this table. */
  Node exactly(String table) {
    return requireNonNull(withCompanions.get(Name.key(table)));
  }

  /**
   * The layers in dependency order. If layers read each other in a cycle, the first layer that is
   * still unplaced comes next.
   */
  private List<String> layersInDependencyOrder() {
    Map<String, Set<String>> waiting = new LinkedHashMap<>();
    for (Lineage lineage : model.lineages().all()) {
      Node node = named(lineage.name());
      Set<String> read = waiting.computeIfAbsent(node.layer(), any -> new HashSet<>());
      inputsOf(node).stream()
          .map(Node::layer)
          .filter(layer -> !layer.equals(node.layer()))
          .forEach(read::add);
    }
    List<String> ordered = new ArrayList<>();
    while (!waiting.isEmpty()) {
      String next =
          waiting.entrySet().stream()
              .filter(layer -> ordered.containsAll(layer.getValue()))
              .map(Map.Entry::getKey)
              .findFirst()
              .orElse(waiting.keySet().iterator().next());
      waiting.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  /** The entities and EXTERNAL tables, ordered by layer and then by name. */
  List<Node> all() {
    return all;
  }

  List<String> layers() {
    return layers;
  }

  /**
   * The node of a table. For a companion table, it is the node of the entity that owns the
   * companion.
   */
  Node named(String table) {
    return requireNonNull(
        byName.get(requireNonNull(model.lineages().byTable().get(Name.key(table))).name()));
  }

  List<Node> inputsOf(Node node) {
    return Stream.ofNullable(node.entity())
        .flatMap(entity -> entity.sources().stream())
        .map(read -> named(read.relation().toString()).name())
        .distinct()
        .map(this::named)
        .toList();
  }

  List<Node> readersOf(Node node) {
    return readers.getOrDefault(node.name(), List.of());
  }

  /**
   * The node, and what lies upstream and downstream of it, the nearest first and at most {@code
   * limit} in all.
   */
  List<Node> around(Node node, int limit) {
    Map<String, Node> found = new LinkedHashMap<>(Map.of(node.name(), node));
    List<Node> up = List.of(node);
    List<Node> down = List.of(node);
    while (found.size() < limit && !(up.isEmpty() && down.isEmpty())) {
      up = unvisitedNeighbours(up, this::inputsOf, found);
      down = unvisitedNeighbours(down, this::readersOf, found);
    }
    return found.values().stream().limit(limit).toList();
  }

  private static List<Node> unvisitedNeighbours(
      List<Node> from, Function<Node, List<Node>> neighbours, Map<String, Node> found) {
    List<Node> next = new ArrayList<>();
    from.forEach(
        node ->
            neighbours
                .apply(node)
                .forEach(
                    each -> {
                      if (found.putIfAbsent(each.name(), each) == null) {
                        next.add(each);
                      }
                    }));
    return next;
  }
}
