package dev.lakespec.compiler.internal.model;

/** {@code layer.name}, in lower case. */
public record EntityName(String layer, String name) implements Comparable<EntityName> {
  public static final String ERROR_SUFFIX = "_error";

  /** The name of the table that takes this entity's quarantined rows. */
  public EntityName errorTable() {
    return new EntityName(layer, name + ERROR_SUFFIX);
  }

  @Override
  public int compareTo(EntityName other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return layer + "." + name;
  }
}
