package dev.lakespec.compiler.internal.objects;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.syntax.Grant;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Governance.Kind;
import dev.lakespec.program.catalog.Governance.Rule;
import dev.lakespec.program.catalog.Governance.Securable;
import dev.lakespec.program.catalog.SqlFunction;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Builds the masks, row filters, keys, indexes, tags and grants that a model needs in Unity
 * Catalog. Open-source Spark gets none of them.
 */
public final class GovernanceBuilder {
  private final Placement placement;
  private final Environment environment;
  private final Map<ObjectName, Governance> objects = new LinkedHashMap<>();

  private GovernanceBuilder(Placement placement) {
    this.placement = placement;
    this.environment = placement.environment();
  }

  static Map<ObjectName, Governance> of(Placement placement, List<Layer> layers) {
    GovernanceBuilder builder = new GovernanceBuilder(placement);
    if (builder.environment.can(Capability.GOVERNANCE)) {
      layers.forEach(
          layer ->
              builder.put(
                  placement.schemaOf(layer.name()),
                  Securable.SCHEMA,
                  builder.grants(layer.grants()).stream()
                      .map(
                          grant ->
                              new Rule(Kind.GRANT, Lists.plus(grant.parts(), placement.lake())))
                      .toList()));
      placement.model().entities().values().forEach(builder::add);
    }
    return builder.objects;
  }

  private void add(Entity entity) {
    boolean inPipeline = environment.isInPipeline(entity);
    Securable table =
        !inPipeline
            ? Securable.TABLE
            : entity.kind() == EntityKind.STREAMED
                ? Securable.STREAMING_TABLE
                : Securable.MATERIALIZED_VIEW;
    ObjectName main = placement.nameOf(entity.mainTable());
    if (!inPipeline) {
      put(main, table, keys(entity, placement));
      put(
          main,
          table,
          entity.storage().bloomFilter().stream()
              .map(column -> new Rule(Kind.BLOOM_FILTER, List.of(column.key())))
              .toList());
    }
    put(main, table, tags("", entity.access().tags()));
    // A column's values are also in the entity's companion tables, so those get its masks and tags
    // too.
    for (EntityName name : entity.tables()) {
      Companion companion =
          name.equals(entity.mainTable()) ? null : Companion.bySuffix(name.name()).orElseThrow();
      if (!inPipeline || companion != Companion.EVENTS) {
        put(
            placement.nameOf(name),
            table,
            ProtectionBuilder.rules(entity, name, placement),
            ProtectionBuilder.functions(entity, name, placement));
        for (Column column : companion == null ? entity.columns() : entity.columnsOf(companion)) {
          put(
              placement.nameOf(name),
              table,
              tags(
                  column.key(),
                  entity.access().columnTags().getOrDefault(column.key(), List.of())));
        }
      }
    }
    Securable own =
        entity.tables().contains(entity.name())
            ? table
            : inPipeline ? Securable.PIPELINE_VIEW : Securable.VIEW;
    if (entity.kind() == EntityKind.VIEW) {
      entity.access().columnTags().forEach((column, tags) -> put(main, own, tags(column, tags)));
    }
    put(placement.nameOf(entity.name()), own, grants(entity.access().grants()));
  }

  /** The entity's keys that are declared in Unity Catalog. Its other keys are only audited. */
  public static List<Rule> keys(Entity entity, Placement placement) {
    List<Rule> rules = new ArrayList<>();
    for (Key key : entity.keys()) {
      if (isDeclared(key, entity, placement.model(), placement.environment())) {
        List<String> parts = new ArrayList<>(List.of(Name.key(key.name())));
        if (key.target() instanceof Relation.Own target) {
          parts.add(placement.nameOf(target.table()).toString());
        }
        Lists.concat(key.syntax().columns(), key.syntax().targetColumns())
            .forEach(column -> parts.add(column.key()));
        rules.add(
            new Rule(
                key.target() == null ? Kind.PRIMARY_KEY : Kind.FOREIGN_KEY, List.copyOf(parts)));
      }
    }
    return rules;
  }

  /**
   * Whether a key is declared in Unity Catalog, which takes no {@code UNIQUE} key, and none on a
   * view. A key of a table with history or flagged rows is not declared, since it holds for only
   * some rows. Nor is a foreign key between a table inside a pipeline and a table outside, since a
   * plan cannot control the order in which the two are created.
   */
  public static boolean isDeclared(Key key, Entity entity, Model model, Environment environment) {
    Entity target =
        key.target() instanceof Relation.Own own ? model.entities().get(own.table()) : entity;
    return key.syntax().kind() != KeyKind.UNIQUE
        && entity.kind().isTable()
        && target != null
        && Stream.of(entity, target)
            .noneMatch(each -> each.isFlagged() || each.loading().mode().keepsHistory())
        && environment.isInPipeline(entity) == environment.isInPipeline(target);
  }

  private static List<Rule> tags(String column, List<Setting> tags) {
    return tags.stream()
        .map(tag -> new Rule(Kind.TAG, List.of(column, tag.key().value(), tag.value().value())))
        .toList();
  }

  private List<Rule> grants(List<Grant> grants) {
    return grants.stream()
        .flatMap(
            grant ->
                grant.privileges().stream()
                    .map(
                        privilege ->
                            new Rule(
                                Kind.GRANT,
                                List.of(
                                    privilege.text(),
                                    Template.fill(
                                        grant.principal().value(), environment.variables())))))
        .distinct()
        .toList();
  }

  private void put(ObjectName name, Securable securable, List<Rule> rules) {
    put(name, securable, rules, List.of());
  }

  private void put(
      ObjectName name, Securable securable, List<Rule> rules, List<SqlFunction> functions) {
    if (!rules.isEmpty()) {
      objects.merge(
          name,
          new Governance(securable, rules, functions),
          (first, more) ->
              new Governance(
                  securable,
                  Lists.concat(first.rules(), more.rules()),
                  Lists.concat(first.functions(), more.functions())));
    }
  }
}
