package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Dependencies;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Selector;
import dev.lakespec.compiler.internal.text.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code --allow} has granted. */
public final class Consent {
  public static final String DATA_LOSS = "data-loss";
  public static final List<String> KINDS = List.of("rewrite", "relocate", DATA_LOSS);

  private final List<String> grants;
  private final Placement placement;
  private final Dependencies graph;

  /** A kind of consent, for one table. */
  public record Need(String kind, ObjectName table) {}

  /**
   * Each grant is {@code KIND} or {@code KIND:SELECTOR}, or several of these with commas between
   * them.
   */
  public Consent(List<String> grants, Placement placement) {
    this.grants =
        grants.stream()
            .flatMap(grant -> Stream.of(grant.split(",", -1)))
            .map(String::strip)
            .map(Name::key)
            .toList();
    this.placement = placement;
    this.graph = placement.model().dependencies();
  }

  /** The flag that would grant those of the needs that are not granted, if there are any. */
  public Optional<String> lacking(List<Need> needs) {
    List<String> lacking =
        needs.stream()
            .filter(need -> !covers(need))
            .map(need -> need.kind() + ":" + placement.ownerOf(need.table()))
            .distinct()
            .toList();
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of("--allow " + String.join(",", lacking));
  }

  /** Consent for an entity covers its companions. */
  private boolean covers(Need need) {
    EntityName entity = placement.ownerOf(need.table());
    return grants.contains(need.kind())
        || grants.stream()
            .filter(grant -> grant.startsWith(need.kind() + ":"))
            .map(grant -> new Selector(grant.substring(need.kind().length() + 1)))
            .anyMatch(
                selector ->
                    selector.matches(entity)
                        || selector.matches(placement.entityNameOf(need.table()))
                        || selector.select(graph).contains(entity));
  }
}
