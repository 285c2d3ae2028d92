package dev.lakespec.site;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Storage;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the page of an entity shows. */
final class EntityPages {
  /**
   * The most nodes in the graph on an entity's page. The graph of the whole lake has a page of its
   * own.
   */
  private static final int MOST_IN_A_GRAPH = 24;

  private final Deployment deployment;
  private final Model model;
  private final Nodes nodes;
  private final Map<String, String> generated;
  private final Map<String, Set<Article>> articles = new HashMap<>();

  EntityPages(
      Deployment deployment, Nodes nodes, Map<String, String> generated, List<Article> all) {
    this.deployment = deployment;
    this.model = deployment.model();
    this.nodes = nodes;
    this.generated = generated;
    all.forEach(
        article ->
            article.tables().stream()
                .flatMap(node -> Stream.of(node.name(), node.lineage().name()))
                .forEach(
                    name ->
                        articles
                            .computeIfAbsent(name, any -> new TreeSet<>(comparing(Article::page)))
                            .add(article)));
  }

  /**
   * The content of one page.
   *
   * @param securedView the view that alone applies the masks and the row filter, if the engine
   *     cannot
   * @param cut whether the graph omits some upstream or downstream nodes
   */
  record Page(
      Node node,
      List<Fact> facts,
      @Nullable Link securedView,
      List<ColumnRow> rows,
      List<RuleRow> rules,
      List<Script> scripts,
      Drawing graph,
      boolean cut) {
    boolean hasMasks() {
      return rows.stream().anyMatch(row -> row.mask() != null);
    }
  }

  /** The names of an entity's file set or tables. */
  static List<EntityName> storedObjects(Entity entity, Deployment deployment) {
    return entity.kind() == EntityKind.FILES && !entity.isTopic()
        ? List.of(entity.name())
        : entity.tables().stream().filter(deployment.objectsOf(entity)::containsKey).toList();
  }

  /** Null if the engine applies the node's masks and row filter, or it has none. */
  @Nullable Link securedViewOf(Node node) {
    Entity entity = node.entity();
    return entity == null
            || node.isSecuredView()
            || !deployment.objectsOf(entity).containsKey(entity.securedView())
        ? null
        : nodes.exactly(entity.securedView().toString()).link();
  }

  Page of(Node node) {
    Entity entity = node.entity();
    Node owner = nodes.named(node.lineage().name());
    List<Node> near = nodes.around(owner, MOST_IN_A_GRAPH + 1);
    boolean isEntity = entity != null && !node.isCompanion();
    List<Fact> facts =
        new ArrayList<>(
            entity == null ? List.of() : isEntity ? facts(entity) : factsOfCompanion(node, owner));
    for (Article.Kind kind : Article.Kind.values()) {
      facts.add(
          new Fact(
              kind == Article.Kind.INSTANCE ? "Given by" : kind.heading,
              articles.getOrDefault(node.name(), Set.of()).stream()
                  .filter(each -> each.kind() == kind)
                  .map(Article::link)
                  .toList()));
    }
    return new Page(
        node,
        Fact.withValues(facts),
        securedViewOf(node),
        ColumnRow.of(node, model),
        entity != null && isEntity ? RuleRow.of(entity, nodes, securedViewOf(node)) : List.of(),
        entity != null && isEntity ? Script.of(Deployment.filesOf(entity, generated)) : List.of(),
        Drawing.of(near.stream().limit(MOST_IN_A_GRAPH).toList(), nodes, owner),
        near.size() > MOST_IN_A_GRAPH);
  }

  private List<Fact> factsOfCompanion(Node node, Node owner) {
    EntityName name = EntityName.parse(node.name());
    return List.of(
        new Fact("Belongs to", List.of(owner.link())),
        Fact.of("Queried as", deployment.naming().nameOf(name).sql()),
        location(requireNonNull(node.entity()), name));
  }

  private Fact location(Entity entity, EntityName object) {
    String location = deployment.locationOf(object);
    return Fact.of(
        "Location",
        !storedObjects(entity, deployment).contains(object)
            ? ""
            : location == null ? "managed" : Location.written(location));
  }

  private List<Fact> facts(Entity entity) {
    Storage storage = entity.storage();
    Merge merge = entity.loading().mode() instanceof Merge merged ? merged : null;
    List<Fact> facts =
        new ArrayList<>(
            List.of(
                Fact.definedAt(entity.span()),
                Fact.of(
                    "Queried as",
                    entity.kind() == EntityKind.FILES || entity.kind() == EntityKind.SINK
                        ? ""
                        : deployment.naming().nameOf(entity.name()).sql()),
                Fact.of(
                    "Confidentiality",
                    entity.isGeneral()
                        ? "general"
                        : storage.variables().values().getOrDefault("confidentiality", "")),
                Fact.of("Merged by", merge == null ? "" : Quote.names(Column.names(merge.keys()))),
                Fact.of(
                    merge != null && merge.takesSnapshots() ? "Snapshots by" : "Sequenced by",
                    merge == null ? "" : Quote.names(Column.names(merge.sequence()))),
                Fact.of(
                    "Refreshed by",
                    entity.loading().partialRefresh() == null
                        ? ""
                        : Quote.names(Column.names(entity.loading().partialRefresh().columns()))),
                Fact.of(
                    "Follows the changes of",
                    entity.followed().stream()
                        .map(input -> input.table().toString())
                        .collect(joining(", "))),
                Fact.of(
                    "Partitioned by",
                    Quote.names(storage.partitionedBy().stream().map(Name::text).toList())),
                Fact.of(
                    "Clustered by",
                    storage.clusterByAuto() != null
                        ? "AUTO"
                        : storage.clusterBy().stream()
                            .map(DottedName::toString)
                            .collect(joining(", ")))));
    facts.add(location(entity, entity.name()));
    facts.add(
        Fact.of(
            entity.isTopic() ? "Read from" : "Sends to", deployment.endpointOf(entity).orElse("")));
    facts.add(
        new Fact(
            "Beside it",
            deployment.objectsOf(entity).keySet().stream()
                .skip(1)
                .map(name -> nodes.exactly(name.toString()).link())
                .toList()));
    return facts;
  }
}
