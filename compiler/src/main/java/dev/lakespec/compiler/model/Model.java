package dev.lakespec.compiler.model;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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
    List<UnitTest> tests,
    Lineages lineages,
    Sensitivity sensitivity,
    Subjects subjects) {
  public static final Model EMPTY =
      of(null, List.of(), Map.of(), List.of(), List.of(), List.of(), List.of());

  /** {@code externalColumns} has the lineage of each table in {@code externals}. */
  public static Model of(
      @Nullable String lake,
      List<Layer> layers,
      Map<EntityName, Entity> entities,
      List<Relation.External> externals,
      List<Lineage> externalColumns,
      List<Assertion> assertions,
      List<UnitTest> tests) {
    Lineages lineages = Lineages.of(externalColumns, entities.values());
    return new Model(
        lake,
        layers,
        entities,
        externals,
        assertions,
        tests,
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

  public boolean readsTopic(TableRead read) {
    return entityBehind(read).filter(Entity::isTopic).isPresent();
  }

  public List<Entity> sinks() {
    return entities.values().stream().filter(entity -> entity.kind() == EntityKind.SINK).toList();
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

  /** The tables whose change feed some query reads, or some {@code REFRESH BY} follows. */
  public Set<EntityName> changeFeeds() {
    return entities.values().stream()
        .flatMap(
            entity ->
                Stream.concat(
                    entity.reads().stream()
                        .filter(TableRead::needsChangeFeed)
                        .map(TableRead::relation),
                    entity.followed().stream().map(PartialRefresh.Followed::table)))
        .filter(Relation.Own.class::isInstance)
        .map(relation -> storedIn((Relation.Own) relation))
        .collect(toSet());
  }

  /** What an entity's query reads, and what the views among those read in turn. */
  public Set<Relation> readThroughViews(Entity entity) {
    return throughViews(entity.reads());
  }

  public Set<Relation> throughViews(List<TableRead> reads) {
    Set<Relation> found = new LinkedHashSet<>();
    Deque<TableRead> open = new ArrayDeque<>(reads);
    while (!open.isEmpty()) {
      TableRead read = open.pop();
      if (found.add(read.relation())) {
        entityBehind(read)
            .filter(source -> source.kind() == EntityKind.VIEW)
            .ifPresent(view -> open.addAll(view.reads()));
      }
    }
    return found;
  }

  public Dependencies dependencies() {
    Map<EntityName, List<EntityName>> inputs = new LinkedHashMap<>();
    entities.forEach((name, entity) -> inputs.put(name, entity.inputs()));
    return new Dependencies(inputs);
  }
}
