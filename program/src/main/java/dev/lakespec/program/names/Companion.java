package dev.lakespec.program.names;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.source.Name;
import java.util.Arrays;
import java.util.Optional;

/** A table or view that an entity has beside its own, named with a suffix. */
@Unstable
public enum Companion {
  /** The quarantined rows. */
  ERROR,
  /** The incoming rows, before they are routed to the entity's table or to quarantine. */
  INPUT,
  /**
   * The events that a merge keeps, so that its result does not depend on the order in which events
   * arrive.
   */
  EVENTS;

  public String suffix() {
    return "_" + Name.key(name());
  }

  public EntityName of(EntityName entity) {
    return new EntityName(entity.layer(), entity.name() + suffix());
  }

  /** The entity that a table of this name would belong to. */
  public EntityName ownerOf(EntityName table) {
    return new EntityName(
        table.layer(), table.name().substring(0, table.name().length() - suffix().length()));
  }

  /** The kind of companion whose suffix this table name has, if any. */
  public static Optional<Companion> bySuffix(String table) {
    return Arrays.stream(values()).filter(each -> table.endsWith(each.suffix())).findFirst();
  }
}
