package dev.lakespec.compiler.internal.model;

import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A checked project. While there are errors, it lacks the parts that they spoil.
 *
 * @param lake the name that marks what the project owns, if it has one
 * @param entities each after those that it reads
 */
public record Model(
    @Nullable String lake,
    List<Layer> layers,
    Map<EntityName, Entity> entities,
    List<Relation.External> externals,
    List<Assertion> assertions) {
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
        .filter(
            read ->
                read.mode() == TableRead.Mode.CHANGE_FEED
                    && read.relation() instanceof Relation.Own)
        .map(read -> storedIn((Relation.Own) read.relation()))
        .collect(toSet());
  }

  public Dependencies dependencies() {
    Map<EntityName, List<EntityName>> inputs = new LinkedHashMap<>();
    entities.forEach((name, entity) -> inputs.put(name, entity.inputs()));
    return new Dependencies(inputs);
  }
}
