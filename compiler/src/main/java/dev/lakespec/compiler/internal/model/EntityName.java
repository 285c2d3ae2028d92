package dev.lakespec.compiler.internal.model;

/** {@code layer.name}, in lower case. */
public record EntityName(String layer, String name) implements Comparable<EntityName> {

  @Override
  public int compareTo(EntityName other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return layer + "." + name;
  }
}
