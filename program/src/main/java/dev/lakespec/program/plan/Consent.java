package dev.lakespec.program.plan;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityIndex;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.names.Selector;
import dev.lakespec.program.source.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code --allow} has granted. */
public final class Consent {
  public static final String DATA_LOSS = "data-loss";
  public static final List<String> KINDS = List.of("rewrite", "relocate", DATA_LOSS);

  private final List<String> grants;
  private final EntityIndex entities;
  private final Dependencies graph;

  /** A kind of consent that a step needs for one table. */
  public record Need(String kind, ObjectName table) {}

  /**
   * Each grant is {@code KIND} or {@code KIND:SELECTOR}, or several of these with commas between
   * them.
   */
  @Unstable
  public Consent(List<String> grants, EntityIndex entities) {
    this.grants =
        grants.stream()
            .flatMap(grant -> Stream.of(grant.split(",", -1)))
            .map(String::strip)
            .map(Name::key)
            .toList();
    this.entities = entities;
    this.graph = entities.dependencies();
  }

  /**
   * The {@code --allow} option that would grant the missing consent. Empty if all the needs are
   * granted.
   */
  public Optional<String> lacking(List<Need> needs) {
    List<String> lacking =
        needs.stream()
            .filter(need -> !covers(need))
            .map(need -> need.kind() + ":" + entities.ownerOf(need.table()))
            .distinct()
            .toList();
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of("--allow " + String.join(",", lacking));
  }

  /** Consent for an entity covers its companions. */
  private boolean covers(Need need) {
    EntityName entity = entities.ownerOf(need.table());
    return grants.contains(need.kind())
        || grants.stream()
            .filter(grant -> grant.startsWith(need.kind() + ":"))
            .map(grant -> new Selector(grant.substring(need.kind().length() + 1)))
            .anyMatch(
                selector ->
                    selector.matches(entity)
                        || selector.matches(entities.naming().entityNameOf(need.table()))
                        || selector.select(graph).contains(entity));
  }
}
