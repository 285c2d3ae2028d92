package dev.lakespec.compiler.internal.model;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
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

  /** These entities, and all that read them at any remove. */
  public Set<EntityName> withDownstream(Collection<EntityName> names) {
    Set<EntityName> found = new HashSet<>(names);
    entities.values().stream()
        .filter(entity -> entity.inputs().stream().anyMatch(found::contains))
        .forEachOrdered(entity -> found.add(entity.name()));
    return found;
  }

  /** These entities, and all that they read at any remove. */
  public Set<EntityName> withUpstream(Collection<EntityName> names) {
    Set<EntityName> found = new HashSet<>(names);
    List<Entity> readersFirst = new ArrayList<>(entities.values());
    Collections.reverse(readersFirst);
    readersFirst.stream()
        .filter(entity -> found.contains(entity.name()))
        .forEachOrdered(entity -> found.addAll(entity.inputs()));
    return found;
  }
}
