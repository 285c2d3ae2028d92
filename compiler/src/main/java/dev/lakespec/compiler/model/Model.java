package dev.lakespec.compiler.model;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A checked project. If the specs have errors, the model lacks the parts that those errors affect.
 *
 * @param lake the lake's name, which is stored in a mark on each object that the project owns; null
 *     if the spec gives none
 * @param entities every entity, each after the entities that it reads
 */
public record Model(
    @Nullable String lake,
    List<Layer> layers,
    Map<EntityName, Entity> entities,
    List<Relation.External> externals,
    List<Assertion> assertions,
    Lineages lineages,
    Sensitivity sensitivity,
    Subjects subjects) {
  public static final Model EMPTY = of(null, List.of(), Map.of(), List.of(), List.of(), List.of());

  /** {@code externalColumns} has the lineage of each table in {@code externals}. */
  public static Model of(
      @Nullable String lake,
      List<Layer> layers,
      Map<EntityName, Entity> entities,
      List<Relation.External> externals,
      List<Lineage> externalColumns,
      List<Assertion> assertions) {
    Lineages lineages = Lineages.of(externalColumns, entities.values());
    return new Model(
        lake,
        layers,
        entities,
        externals,
        assertions,
        lineages,
        new Sensitivity(lineages),
        new Subjects(lineages));
  }

  /** An entity's columns that hold sensitive values or identify a person, in lower case. */
  public Set<String> personalColumns(Entity entity) {
    Set<String> personal = new HashSet<>(sensitivity.withSources(entity.lineage()));
    entity.lineage().columns().keySet().stream()
        .filter(key -> !subjects.of(entity.lineage(), key).isEmpty())
        .forEach(personal::add);
    return personal;
  }

  /** Whether a table that is read has a sensitive column. */
  public boolean anySensitiveIn(List<TableRead> reads) {
    return reads.stream()
        .map(read -> lineages.byTable().get(Name.key(read.relation().toString())))
        .anyMatch(source -> source != null && !sensitivity.of(source).isEmpty());
  }

  /** The entity that a query reads, or whose companion it reads. */
  public Optional<Entity> entityBehind(TableRead read) {
    return read.entity().map(entities::get);
  }

  /** The entity of which a table is a companion, or else the table's own name. */
  public EntityName ownerOf(EntityName table) {
    return Companion.bySuffix(table.name())
        .flatMap(
            companion ->
                Optional.ofNullable(entities.get(companion.ownerOf(table)))
                    .filter(owner -> owner.has(companion)))
        .map(Entity::name)
        .orElse(table);
  }

  /** The table that holds the rows behind a name. */
  public EntityName storedIn(Relation.Own relation) {
    Entity entity = entities.get(relation.entity());
    return entity != null && entity.isFlagged() ? entity.mainTable() : relation.table();
  }

  /** The tables whose change feed some query reads. */
  public Set<EntityName> changeFeeds() {
    return entities.values().stream()
        .flatMap(entity -> entity.reads().stream())
        .filter(read -> read.needsChangeFeed() && read.relation() instanceof Relation.Own)
        .map(read -> storedIn((Relation.Own) read.relation()))
        .collect(toSet());
  }

  public Dependencies dependencies() {
    Map<EntityName, List<EntityName>> inputs = new LinkedHashMap<>();
    entities.forEach((name, entity) -> inputs.put(name, entity.inputs()));
    return new Dependencies(inputs);
  }
}
