package dev.lakespec.program.names;

import dev.lakespec.program.Unstable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one environment names the schema of each layer.
 *
 * @param catalog null for the engine's default catalog
 */
@Unstable
public record Naming(@Nullable String catalog, String schemaPrefix) {
  public ObjectName schemaOf(String layer) {
    return new ObjectName(
        catalog == null ? List.of(schemaPrefix + layer) : List.of(catalog, schemaPrefix + layer));
  }

  public ObjectName nameOf(EntityName name) {
    return schemaOf(name.layer()).child(name.name());
  }

  /** The inverse of {@link #nameOf}. It also works for an entity that has left the spec. */
  public EntityName entityNameOf(ObjectName table) {
    String schema = table.parent().last();
    return new EntityName(
        schema.startsWith(schemaPrefix) ? schema.substring(schemaPrefix.length()) : schema,
        table.last());
  }
}
