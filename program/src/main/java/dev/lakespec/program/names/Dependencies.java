package dev.lakespec.program.names;

import dev.lakespec.program.Unstable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The dependency graph of the entities.
 *
 * @param inputs the entities that each entity reads. The map is in dependency order: each entity
 *     comes after its inputs
 */
@Unstable
public record Dependencies(Map<EntityName, List<EntityName>> inputs) {
  /** These entities, and all entities that read them, directly or indirectly. */
  public Set<EntityName> withDownstream(Collection<EntityName> names) {
    Set<EntityName> found = new HashSet<>(names);
    inputs.forEach(
        (entity, read) -> {
          if (read.stream().anyMatch(found::contains)) {
            found.add(entity);
          }
        });
    return found;
  }

  /** These entities, and all entities that they read, directly or indirectly. */
  public Set<EntityName> withUpstream(Collection<EntityName> names) {
    Set<EntityName> found = new HashSet<>();
    Deque<EntityName> open = new ArrayDeque<>(names);
    while (!open.isEmpty()) {
      EntityName next = open.pop();
      if (found.add(next)) {
        open.addAll(inputs.getOrDefault(next, List.of()));
      }
    }
    return found;
  }
}
