package dev.lakespec.compiler.internal.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    List<Relation.External> externals) {
  /** The entity that a query reads, or whose error table it reads. */
  public Optional<Entity> entityBehind(TableRead read) {
    return read.relation() instanceof Relation.Own own
        ? Optional.ofNullable(entities.get(own.entity()))
        : Optional.empty();
  }
}
