package dev.lakespec.site;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.model.Storage;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  EntityPages(Deployment deployment, Nodes nodes) {
    this.deployment = deployment;
    this.model = deployment.model();
    this.nodes = nodes;
    this.generated = deployment.files();
  }

  /**
   * The content of one page.
   *
   * @param cut whether the graph omits some upstream or downstream nodes
   */
  record Page(
      Node node,
      List<Fact> facts,
      List<Row> rows,
      List<Rule> rules,
      List<Script> scripts,
      Drawing graph,
      boolean cut) {
    boolean hasRules() {
      return !rules.isEmpty();
    }

    boolean hasScripts() {
      return !scripts.isEmpty();
    }
  }

  record Fact(String label, String value) {}

  /**
   * One row of the table of columns.
   *
   * @param path the chain of columns through which sensitive values reach this column
   */
  record Row(
      Column column,
      String definition,
      boolean sensitive,
      String path,
      boolean declassified,
      List<String> subjects) {}

  /** An expectation, a check, a key, a mask or the row filter. */
  record Rule(String name, String condition, String effect) {}

  record Script(String path, boolean open, List<Highlighted> pieces) {}

  /**
   * The names of an entity's file set or tables. An entity in a pipeline has no events table,
   * because the pipeline keeps the events of a merge itself.
   */
  static List<EntityName> storedObjects(Entity entity, Deployment deployment) {
    return entity.kind() == EntityKind.FILES
        ? List.of(entity.name())
        : entity.tables().stream()
            .filter(
                table ->
                    !(deployment.isInPipeline(entity)
                        && table.equals(Companion.EVENTS.of(entity.name()))))
            .toList();
  }

  Page of(Node node) {
    Entity entity = node.entity();
    List<Node> near = nodes.around(node, MOST_IN_A_GRAPH + 1);
    List<String> sensitive = model.sensitivity().of(node.lineage());
    return new Page(
        node,
        entity == null ? List.of() : facts(entity),
        node.columns().stream()
            .map(column -> row(node.lineage(), column, sensitive.contains(column.key())))
            .toList(),
        entity == null ? List.of() : rules(entity),
        entity == null ? List.of() : scripts(entity),
        Drawing.of(near.stream().limit(MOST_IN_A_GRAPH).toList(), nodes, node),
        near.size() > MOST_IN_A_GRAPH);
  }

  private Row row(Lineage lineage, Column column, boolean sensitive) {
    return new Row(
        column,
        column.type().withoutComments().sql() + column.withComment(null).optionsSql(),
        sensitive,
        model.sensitivity().pathTo(lineage, column.key()).stream()
            .map(Origin::toString)
            .collect(joining(" → ")),
        lineage.labels().declassified().contains(column.key()),
        model.subjects().namesOn(lineage, column.key()));
  }

  private List<Fact> facts(Entity entity) {
    Storage storage = entity.storage();
    Merge merge = entity.loading().mode() instanceof Merge merged ? merged : null;
    List<Fact> facts =
        new ArrayList<>(
            List.of(
                new Fact(
                    "Defined in",
                    entity.span().file().path() + ":" + entity.span().trail().get(0).line()),
                new Fact(
                    "Queried as",
                    entity.kind() == EntityKind.FILES
                        ? ""
                        : deployment.naming().nameOf(entity.name()).sql()),
                new Fact(
                    "Confidentiality",
                    entity.isGeneral()
                        ? "general"
                        : storage.variables().values().getOrDefault("confidentiality", "")),
                new Fact("Merged by", merge == null ? "" : Quote.names(Column.names(merge.keys()))),
                new Fact(
                    merge != null && merge.takesSnapshots() ? "Snapshots by" : "Sequenced by",
                    merge == null ? "" : Quote.names(Column.names(merge.sequence()))),
                new Fact(
                    "Flows",
                    entity.feeders().stream()
                        .filter(feeder -> !feeder.name().isEmpty())
                        .map(feeder -> feeder.name() + (feeder.once() ? " (once)" : ""))
                        .collect(joining(", "))),
                new Fact(
                    "Refreshed by",
                    entity.loading().partialRefresh() == null
                        ? ""
                        : Quote.names(Column.names(entity.loading().partialRefresh().columns()))),
                new Fact(
                    "Follows the changes of",
                    entity.followed().stream()
                        .map(input -> input.table().toString())
                        .collect(joining(", "))),
                new Fact(
                    "Partitioned by",
                    Quote.names(storage.partitionedBy().stream().map(Name::text).toList())),
                new Fact(
                    "Clustered by",
                    storage.clusterByAuto() != null
                        ? "AUTO"
                        : storage.clusterBy().stream()
                            .map(DottedName::toString)
                            .collect(joining(", ")))));
    for (EntityName table : storedObjects(entity, deployment)) {
      String location = deployment.locationOf(table);
      facts.add(
          new Fact(
              table.equals(entity.name()) ? "Location" : table.name(),
              location == null ? "managed" : Location.written(location)));
    }
    facts.removeIf(fact -> fact.value().isEmpty());
    return facts;
  }

  private static List<Rule> rules(Entity entity) {
    List<Rule> rules = new ArrayList<>();
    for (Repair repair : entity.loading().repairs()) {
      rules.add(
          new Rule(
              repair.name(),
              "NOT (" + repair.condition() + ")",
              "a repair sets "
                  + repair.assignments().stream()
                      .map(set -> Quote.name(set.column().name()) + " to " + set.value())
                      .collect(joining(", and "))));
    }
    for (Constraint constraint : entity.constraints()) {
      Action action = constraint.action();
      rules.add(
          new Rule(
              constraint.name(),
              constraint.implied() ? "-- implied by CONFORM or MERGE BY" : constraint.condition(),
              action == null
                  ? "Delta refuses the row"
                  : switch (action) {
                    case WARN -> "the row is kept, and counted";
                    case DROP -> "the row is dropped";
                    case QUARANTINE -> "the row is quarantined";
                    case FAIL -> "the load fails";
                  }));
    }
    for (Key key : entity.keys()) {
      KeySyntax syntax = key.syntax();
      rules.add(
          new Rule(
              key.name(),
              syntax.kind()
                  + (syntax.kind() == KeyKind.UNIQUE ? " (" : " KEY (")
                  + Quote.names(syntax.columns().stream().map(Name::text).toList())
                  + ")"
                  + (key.target() == null ? "" : " REFERENCES " + key.target()),
              "it is reported"));
    }
    for (Policy policy : entity.access().policiesOf(entity.mainTable())) {
      rules.add(
          policy.masked() == null
              ? new Rule("row filter", policy.expression(), "the reader does not see the row")
              : new Rule("mask of " + policy.masked().name(), policy.expression(), ""));
    }
    return rules;
  }

  private List<Script> scripts(Entity entity) {
    EntityName name = entity.name();
    List<Script> scripts = new ArrayList<>();
    List<String> paths =
        new ArrayList<>(
            GeneratedFile.ENTITY_FOLDERS.stream()
                .map(folder -> GeneratedFile.path(folder, name))
                .toList());
    entity.feeders().stream()
        .map(Feeder::name)
        .filter(flow -> !flow.isEmpty())
        .forEach(flow -> paths.add(GeneratedFile.pathOfLoad(name, flow)));
    for (String path : paths) {
      Optional.ofNullable(generated.get(path))
          .ifPresent(sql -> scripts.add(new Script(path, scripts.isEmpty(), Highlighted.of(sql))));
    }
    return scripts;
  }
}
